"""The 4-gram language model that both decoders use. A line starts after VERSE and ends with LINE."""

import dataclasses
import functools
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from shared.arrays import Array
from shared.transduction.packing import BITS, PAD, extend, last, pack
from shared.vocabulary import VERSE

ORDER = 4
START = pack(np.array([VERSE]))  # the context of a line's first word
_FILE = "ngrams.safetensors"


@dataclasses.dataclass(frozen=True)
class NGrams:
    """p(word | context) = share(context, word) + backoff(context) p(word | the context less its first word)."""

    runs: Array  # packed and sorted. Every word of the vocabulary is one, with its whole probability as its share
    shares: Array
    backoffs: Array

    def _find(self, values: Array, runs: Array, absent: float) -> Array:
        places = self.runs.searchsorted(runs).clip(max=len(self.runs) - 1)
        return np.where(self.runs[places] == runs, values[places], absent)

    def chances(self, runs: Array) -> Array:
        """Of each run's last word after the rest of it."""
        chance = self._find(self.shares, last(runs, 1), 0)
        for order in range(2, ORDER + 1):
            run = last(runs, order)
            longer = self._find(self.shares, run, 0) + self._find(self.backoffs, run >> BITS, 1) * chance
            chance = np.where(run == last(runs, order - 1), chance, longer)
        return chance

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> "NGrams":
        return cls(**load_file(folder / _FILE))


class LanguageModel:
    """A weighted sum of models over `words` words: a base's, which may know fewer, and an artist's."""

    def __init__(self, models: list[tuple[float, NGrams]], words: int) -> None:
        self._models, self.words = models, words

    def _logs(self, runs: Array) -> Array:
        distinct, places = np.unique(runs, return_inverse=True)
        logs: Array = np.log(sum(weight * model.chances(distinct) for weight, model in self._models))
        return logs[places]

    @functools.cached_property
    def unigrams(self) -> Array:
        return self._logs(pack(np.arange(self.words)[:, None]))

    def follow(self, contexts: Array, phrases: Array) -> tuple[Array, Array]:
        """The log probability of each token of `phrases`, 0 for PAD, and the contexts that they leave."""
        runs = np.empty(phrases.shape, np.uint64)
        for place in range(phrases.shape[-1]):
            runs[..., place] = contexts = extend(contexts, phrases[..., place])
        logs, real = np.zeros(phrases.shape), phrases != PAD
        logs[real] = self._logs(runs[real])
        return logs, last(contexts, ORDER - 1)
