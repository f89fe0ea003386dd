"""The runs of words that a text shares with a catalogue."""

from typing import NamedTuple

import numpy as np

from services.evaluator.corpus import GAP, CodedVerses
from shared.arrays import Array

SEED = 3  # words. A shorter run is measured, but not located


class Run(NamedTuple):
    start: int
    length: int
    verse: int  # of the catalogue, the first that has it


class CopyIndex:
    """Exact. Runs cross line breaks, but not from one verse of the catalogue into the next."""

    def __init__(self, verses: CodedVerses) -> None:
        self._verses, self._base = verses, len(verses.codes) + 2
        keys = self._keys(verses.text)
        self._places = np.argsort(keys).astype(np.int32)
        self._sorted = keys[self._places]

    def _keys(self, codes: Array) -> Array:
        """The three words from each place on, as one number. They sort as the words do, so a prefix is a range."""
        padded = np.append(np.where(codes < GAP, self._base - 1, codes), [GAP, GAP]).astype(np.int64)
        keys: Array = (padded[:-2] * self._base + padded[1:-1]) * self._base + padded[2:]
        return keys

    def _ranges(self, keys: Array, words: int) -> Array:
        """[2, places]: where the catalogue has the first `words` of each key."""
        step = self._base ** (SEED - words)
        low = keys[: max(0, len(keys) - words + 1)] // step * step
        return self._sorted.searchsorted(np.stack([low, low + step]))

    def runs(self, words: list[str]) -> list[Run]:
        """Every run of three words or more that is no part of a longer one."""
        codes, text = self._verses.encode(words), self._verses.text
        low, high = self._ranges(self._keys(codes), SEED)
        found: list[Run] = []
        end = 0
        for seed in np.flatnonzero(high > low).tolist():
            if seed + SEED <= end:
                continue
            # The longest run that ends on this seed's last word, and then as far on as any of its sources goes.
            places, start, end = self._places[low[seed] : high[seed]], seed, seed + SEED
            while start and len(kept := places[text[places + (start - 1 - seed)] == codes[start - 1]]):
                places, start = kept, start - 1
            while end < len(codes) and len(kept := places[text[places + (end - seed)] == codes[end]]):
                places, end = kept, end + 1
            found.append(Run(start, end - start, int(self._verses.starts.searchsorted(places.min(), "right")) - 1))
        return found

    def longest(self, words: list[str], runs: list[Run]) -> int:
        if runs:
            return max(run.length for run in runs)
        keys = self._keys(self._verses.encode(words))
        return next((length for length in (2, 1) if np.diff(self._ranges(keys, length), axis=0).any()), 0)
