"""An artist's model, loaded and ready to write."""

import dataclasses
import functools
import itertools
import math
from collections import Counter
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from services.generator.rhymes import RhymeIndex
from shared import language, runs
from shared.catalogues import Catalogues
from shared.coefficients import Array
from shared.models import RUNS, WEIGHTS, Models
from shared.phonetics import own
from shared.phonetics.pronouncer import Pronouncer
from shared.settings import settings
from shared.step import MASKED, OUTPUTS, Step, open_session
from shared.store import Json, Store, read_manifest
from shared.vocabulary import UNKNOWN, VERSE, Vocabulary

_WORN = 1500  # a pair is worn if the artist uses it about once in this many words


@dataclasses.dataclass(frozen=True)
class LoadedBase:
    step: Step
    runs: runs.Fingerprints


def load_base(folder: Path, device: str) -> LoadedBase:
    session = open_session(folder, device)
    fingerprints = np.asarray(np.load(folder / RUNS, mmap_mode="r"))
    return LoadedBase(functools.partial(session.run, OUTPUTS), fingerprints)


def _stock_pairs(songs: list[list[str]], vocabulary: Vocabulary) -> dict[tuple[int, int], float]:
    """How worn each of the artist's commoner pairs of words is, from 0 to 1: "in the" and "I don't" are near 1."""
    index = vocabulary.index
    counts = Counter(pair for song in songs for pair in itertools.pairwise(index.get(word, UNKNOWN) for word in song))
    share = _WORN / max(1, counts.total())
    return {pair: 1 - math.exp(-share * (count - 1)) for pair, count in counts.items() if count > 2}


class Voice:
    def __init__(
        self, manifest: Json, folder: Path, base: LoadedBase, songs: list[list[str]], pronouncer: Pronouncer
    ) -> None:
        """`songs` holds the words of each song that the model was adapted to."""
        self.manifest, self.base = manifest, base
        self.vocabulary = Vocabulary.load(folder)
        self.adapter = load_file(folder / WEIGHTS)
        self.bias = self.adapter.pop("bias")
        self.bias[[UNKNOWN, VERSE]] = MASKED
        self.hidden = self.adapter["out_down"].shape[0]
        self.syllables = self.padded(self.vocabulary.syllables)
        for word in pronouncer.own.keys() & self.vocabulary.index.keys():
            self.syllables[self.vocabulary.index[word]] = pronouncer.syllables(word)
        self.levels = self.padded([language.level(spelling) for spelling in self.vocabulary.spellings])
        counts = self.padded(self.vocabulary.counts)
        self.surprise = -np.log((counts + 0.5) / counts.sum())  # of each word out of context, in nats
        self.stock_pairs = _stock_pairs(songs, self.vocabulary)
        self.rhymes = RhymeIndex(self.vocabulary, len(self.bias), pronouncer)
        self.own_runs = functools.lru_cache(4)(functools.partial(runs.collect, songs))

    def padded(self, values: list[int]) -> Array:
        return np.pad(values, (0, len(self.bias) - len(values)))


class Voices:
    """Loads models as they are asked for, and keeps those in recent use. Versions recur after a deletion."""

    def __init__(self, store: Store) -> None:
        self.models, self.catalogues = Models(store), Catalogues(store)
        self._base = functools.lru_cache(3)(self._load_base)
        self._voice = functools.lru_cache(32)(self._load_voice)

    def _load_base(self, version: int, created: str) -> LoadedBase:
        return load_base(self.models.base_folder(version), settings().provider)

    def _load_voice(self, artist: str, version: int, created: str, pronouncer: Pronouncer) -> Voice:
        manifest = self.models.manifest(artist, version)
        songs = [song.words() for song in self.catalogues.songs(artist, manifest["catalogue"])]
        base = self._base(manifest["base"], read_manifest(self.models.base_folder(manifest["base"]))["created"])
        return Voice(manifest, self.models.folder(artist, version), base, songs, pronouncer)

    def promoted(self, artist: str) -> Voice:
        """The store is asked every time, so a promotion takes effect with the next request."""
        version = self.models.serving(artist)
        return self._voice(
            artist, version, self.models.manifest(artist, version)["created"], own.pronouncer(self.models.store)
        )
