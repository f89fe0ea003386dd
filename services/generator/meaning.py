"""Which words are close in meaning, by the table that `scripts/fit_meanings.py` makes."""

import functools
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from services.generator.compiled import compiled
from shared.arrays import Array, leading
from shared.rhyme.syllables import WEAK_WORDS
from shared.vocabulary import key

TABLE = Path(__file__).parent / "data" / "meanings.safetensors"
_NEIGHBOURS = 200
_FINEST = np.iinfo(np.int16).max
_FAR, _NEAR, _SAME = 0.35, 0.65, 0.8  # cosines. Past the last, two words are mostly forms of one
_NUMBER = re.compile(
    "one|two|three|(four|five|six|seven|eight|nine)(teen|ty)?|ten|eleven|twelve|(thir|fif|eigh)(teen|ty)|twenty|forty|hundred|thousand"
)


@functools.cache
def _table() -> tuple[dict[str, int], Array]:
    """Each word's row, from the commonest, and the vectors. One more row is zero, for all other words."""
    saved = load_file(TABLE)
    rows = {word: row for row, word in enumerate(saved["words"].tobytes().decode().split())}
    return rows, np.pad(saved["vectors"], ((0, 1), (0, 0)))


def _row(word: str) -> int:
    rows, stem = _table()[0], key(word).removesuffix("'s")
    forms = (f"{stem}g" * stem.endswith("in"), stem, stem[:-1] * stem.endswith(("s", "z")))
    return next((rows[form] for form in forms if form in rows), -1)


class Vectors(NamedTuple):
    """Kept as they are stored, in int8: a search reads every row, and takes as long as that reading."""

    rows: Array
    scales: Array  # that make unit vectors of them. A word whose meaning is not known stays zero

    @classmethod
    def of(cls, words: list[str]) -> "Vectors":
        rows = _table()[1][[_row(word) for word in words]]
        return cls(rows, 1 / (np.linalg.norm(rows.astype(np.float32), axis=1) + 1e-6))


def directions(words: list[str]) -> Array:
    """Unit vectors, or zero."""
    rows, scales = Vectors.of(words)
    unit: Array = rows * scales[:, None]
    return unit


def is_known(word: str) -> bool:
    return _row(word) >= 0


@functools.lru_cache(1 << 16)
def weight(word: str) -> float:
    """How much a word says about a subject, from 0 for "the" to 1 for any outside the commonest two thousand."""
    stem = key(word).partition("'")[0]
    if stem in WEAK_WORDS or _NUMBER.fullmatch(stem) or word.endswith("n't") or not any(map(str.isalpha, word)):
        return 0.0
    return min(1.0, math.log(2 + _row(word), 2000) ** 3) if is_known(word) else 1.0


@compiled
def _products(rows: Array, vector: Array) -> Array:
    """Of whole numbers. NumPy would first copy all the rows into a wider type."""
    sums = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.int32(0)
        for column in range(len(vector)):
            total = np.int32(total + rows[row, column] * vector[column])
        sums[row] = total
    return sums


class Meanings:
    def __init__(self, shared: Vectors, own: Vectors) -> None:
        """Of the base's words, which its artists share, and of one artist's own."""
        self._parts, self._size = (shared, own), len(shared.rows) + len(own.rows)
        self._neighbours = functools.lru_cache(4096)(self._find_neighbours)

    def cosines(self, direction: Array) -> Array:
        """[V], times the length of `direction`."""
        unit = (np.abs(direction).max() + 1e-6) / _FINEST
        whole = (direction / unit).round().astype(np.int16)
        return np.concatenate([_products(rows, whole) * scales * unit for rows, scales in self._parts])

    def _find_neighbours(self, word: str) -> tuple[Array, Array]:
        cosines = self.cosines(directions([word])[0])
        nearest = leading(cosines, _NEIGHBOURS, _FAR)
        return nearest, np.where(cosines[nearest] < _SAME, ((cosines[nearest] - _FAR) / (_NEAR - _FAR)).clip(0, 1), -1)

    def closeness(self, words: list[str]) -> Array:
        """[V]: from 0 to 1, how close each word is to the nearest of these. Most are 0, and so are they themselves."""
        closeness = np.zeros(self._size, np.float32)
        neighbours = [self._neighbours(word) for word in words]
        for nearest, values in neighbours:
            closeness[nearest] = np.maximum(closeness[nearest], values)
        for nearest, values in neighbours:
            closeness[nearest[values < 0]] = 0
        return closeness
