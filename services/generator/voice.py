"""An artist's model, loaded and ready to write."""

import dataclasses
import functools
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from services.generator.meaning import Meanings, directions
from services.generator.rhymes import RhymeIndex
from shared import language, runs
from shared.catalogues import Catalogues
from shared.coefficients import Array
from shared.models import RUNS, WEIGHTS, Models
from shared.phonetics import own
from shared.phonetics.pronouncer import Pronouncer
from shared.phrases import load_phrases
from shared.settings import settings
from shared.step import OUTPUTS, Step, open_session
from shared.stock import load_stock
from shared.store import Json, Store, read_manifest
from shared.vocabulary import Vocabulary

# What a few songs teach about grammar is mostly noise. Those changes to the base count half at this many words.
_TRUSTED = 20_000
_PRIOR = 3000  # words of the base's, with which an artist's counts are smoothed


@dataclasses.dataclass(frozen=True)
class LoadedBase:
    step: Step
    runs: runs.Fingerprints
    counts: list[int]
    stock: Array
    phrases: Array
    centre: Array
    directions: Array


def load_base(folder: Path, device: str) -> LoadedBase:
    step = functools.partial(open_session(folder, device).run, OUTPUTS)
    fingerprints = np.asarray(np.load(folder / RUNS, mmap_mode="r"))
    embedding, counts = load_file(folder / WEIGHTS)["embedding"], Vocabulary.load(folder).counts
    centre = embedding.mean(0, np.float32)
    return LoadedBase(
        step, fingerprints, counts, load_stock(folder), load_phrases(folder), centre, directions(embedding, centre)
    )


class Voice:
    def __init__(
        self, manifest: Json, folder: Path, base: LoadedBase, songs: list[list[str]], pronouncer: Pronouncer
    ) -> None:
        """`songs` holds the words of each song that the model was adapted to."""
        self.manifest, self.base = manifest, base
        self.vocabulary = Vocabulary.load(folder)
        self.adapter = load_file(folder / WEIGHTS)
        self.pronouncer, self.size = pronouncer, len(self.adapter["bias"])
        self.hidden = self.adapter["out_down"].shape[0]
        self.syllables = self.padded(self.vocabulary.syllables)
        for word in pronouncer.own.keys() & self.vocabulary.index.keys():
            self.syllables[self.vocabulary.index[word]] = pronouncer.syllables(word)
        self.levels = self.padded([language.level(spelling) for spelling in self.vocabulary.spellings])
        self.rhymes = RhymeIndex(self.vocabulary, self.size, pronouncer)

        counts, usual = self.padded(self.vocabulary.counts), self.padded(base.counts)
        self.unheard = (counts + usual == 0).astype(np.float32)
        usual = (usual + 1) / (usual + 1).sum()
        self.share = (counts + _PRIOR * usual) / (counts.sum() + _PRIOR)  # of the artist's words
        self.fondness = np.log(self.share / usual).clip(-2, 2).astype(np.float32)  # in nats, over the base's
        surprise = -np.log((self.share + usual) / 2).astype(np.float32)
        self.rarity = surprise.clip(max=10) - 6  # 0 for a middling word
        self.telling = ((surprise - 5) / 2).clip(0, 1)  # 0 for "the", 1 for "money" and all that are rarer
        self.phrases = base.phrases, load_phrases(folder)
        for name in ("gates_up", "out_up"):
            self.adapter[name] *= counts.sum() / (counts.sum() + _TRUSTED)
        # New words start out alike. Until much text has parted them, each would seem to call for all the others.
        own_words = directions(self.adapter["own_words"], base.centre) * (counts.sum() >= _TRUSTED)
        self.meanings = Meanings(base.directions, own_words)
        self.own_runs = functools.lru_cache(4)(functools.partial(runs.collect, songs))

    def padded(self, values: list[int]) -> Array:
        return np.pad(values, (0, self.size - len(values)))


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
