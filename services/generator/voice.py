"""An artist's model, loaded and ready to write."""

import contextlib
import dataclasses
import functools
import threading
from collections import defaultdict
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from services.generator import meaning, metrics, runtime
from services.generator.rhymes import RhymeIndex
from services.generator.transduction.engines import load_decoder
from services.generator.transduction.grammar import Grammar, load_grammar
from shared import language, runs
from shared.arrays import Array
from shared.catalogues import Catalogues
from shared.errors import UnavailableError
from shared.models import RUNS, WEIGHTS, Models, base_entry
from shared.phonetics import own
from shared.phonetics.pronouncer import Pronouncer
from shared.phrases import load_phrases
from shared.promotions import Promotions
from shared.settings import settings
from shared.step import Step
from shared.stock import load_stock
from shared.store import Json, Store, read_manifest
from shared.vocabulary import UNKNOWN, Vocabulary, held_words

# What a few songs teach about grammar is mostly noise. Those changes to the base count half at this many words.
_TRUSTED = 20_000
_UNKNOWN_SHARE = -4.0  # in nats: about one word in fifty is new to a model
_PRIOR = 3000  # words of the base's, with which an artist's counts are smoothed


@dataclasses.dataclass(frozen=True)
class LoadedBase:
    step: Step
    head: int  # the words that its graph holds
    embedding: Array
    runs: runs.Fingerprints
    counts: list[int]
    stock: Array
    phrases: Array
    meanings: meaning.Vectors


def load_base(folder: Path, device: str) -> LoadedBase:
    vocabulary = Vocabulary.load(folder)
    return LoadedBase(
        *runtime.open_step(folder, device),
        load_file(folder / WEIGHTS)["embedding"].astype(np.float32),
        np.asarray(np.load(folder / RUNS, mmap_mode="r")),
        vocabulary.counts,
        load_stock(folder),
        load_phrases(folder),
        meaning.Vectors.of(vocabulary.spellings),
    )


class Voice:
    """Its arrays have an entry for each word: the base's, then the artist's own, then one of padding."""

    def __init__(
        self, manifest: Json, base: LoadedBase, songs: list[list[str]], pronouncer: Pronouncer, models: Models
    ) -> None:
        """`songs` holds the words of each song that the model was adapted to."""
        self.manifest, self.base, self.models = manifest, base, models
        folder = models.folder(manifest["artist"], manifest["version"])
        self.decoder = functools.cache(functools.partial(load_decoder, models, manifest))
        self.vocabulary = Vocabulary.load(folder)
        self.adapter, spellings = load_file(folder / WEIGHTS), self.vocabulary.spellings
        self.pronouncer, self.size = pronouncer, len(self.adapter["bias"])
        self.hidden = self.adapter["out_down"].shape[0]
        self.levels = self.padded([language.level(spelling) for spelling in spellings])
        self.rhymes = RhymeIndex(self.vocabulary, self.size, pronouncer)
        self.meanings = meaning.Meanings(base.meanings, meaning.Vectors.of([*spellings[len(base.counts) :], ""]))
        self.own_runs = functools.lru_cache(4)(functools.partial(runs.collect, songs))

        counts, usual = self.padded(self.vocabulary.counts), self.padded(base.counts)
        self.unheard = (counts + usual == 0).astype(np.float32)
        usual = (usual + 1) / (usual + 1).sum()
        self.share = (counts + _PRIOR * usual) / (counts.sum() + _PRIOR)  # of the artist's words
        self.fondness = np.log(self.share / usual).clip(-2, 2).astype(np.float32)  # in nats, over the base's
        self.log_share = np.log((self.share + usual) / 2).astype(np.float32)
        self.rarity = (-self.log_share).clip(max=10) - 6  # 0 for a middling word
        self.telling = ((-self.log_share - 5) / 2).clip(0, 1)  # 0 for "the", 1 for "money" and all that are rarer
        self.log_share[UNKNOWN] = _UNKNOWN_SHARE
        self.phrases = base.phrases, load_phrases(folder)
        for name in ("gates_up", "out_up"):
            self.adapter[name] *= counts.sum() / (counts.sum() + _TRUSTED)

    def padded(self, values: list[int]) -> Array:
        return np.pad(values, (0, self.size - len(values)))

    def embeddings(self, tokens: Array) -> Array:
        """Of some tokens in their order."""
        own = tokens.searchsorted(shared := len(self.base.embedding))
        return np.concatenate([self.base.embedding[tokens[:own]], self.adapter["own_words"][tokens[own:] - shared]])

    @functools.cached_property
    def grammar(self) -> Grammar:
        return load_grammar(self.models, self.manifest)

    @functools.cached_property
    def holding(self) -> dict[str, list[int]]:
        """The tokens that have each word in them."""
        tokens = defaultdict(list)
        for token, spelling in enumerate(self.vocabulary.spellings):
            for word in held_words(spelling):
                tokens[word].append(token)
        return dict(tokens)


class Voices:
    """Loads models as they are asked for, and keeps those in recent use. Versions recur after a deletion."""

    def __init__(self, store: Store) -> None:
        self.models, self.catalogues = Models(store), Catalogues(store)
        self._base = functools.lru_cache(3)(self._load_base)
        self._voice = functools.lru_cache(32)(self._load_voice)
        self._loading = threading.Lock()  # or requests that arrive together would each load the base

    def _load_base(self, version: int, created: str) -> LoadedBase:
        self.models.store.verify(base_entry(version))
        return load_base(self.models.base_folder(version), settings().provider)

    def _load_voice(self, artist: str, version: int, created: str, pronouncer: Pronouncer) -> Voice:
        self.models.verify(artist, version)
        manifest = self.models.manifest(artist, version)
        songs = [song.words() for song in self.catalogues.songs(artist, manifest["catalogue"])]
        base = self._base(manifest["base"], read_manifest(self.models.base_folder(manifest["base"]))["created"])
        return Voice(manifest, base, songs, pronouncer, self.models)

    def version(self, artist: str, version: int) -> Voice:
        created = self.models.manifest(artist, version)["created"]
        pronouncer = own.pronouncer(self.models.store)
        with self._loading:
            return self._voice(artist, version, created, pronouncer)

    def promoted(self, artist: str) -> Voice:
        """The store is asked every time, so a promotion takes effect with the next request.

        A model that cannot be loaded gives way to the last that served before it.
        """
        version = self.models.serving(artist)
        try:
            voice = self.version(artist, version)
        except UnavailableError:  # the store or the GPU, and no fault of the model's
            raise
        except Exception as error:
            metrics.note_load(artist, error)
            for earlier in Promotions(self.models.store).earlier(artist, version):
                with contextlib.suppress(Exception):
                    return self.version(artist, earlier)
            raise
        metrics.note_load(artist, None)
        return voice
