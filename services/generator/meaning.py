"""Which words are close in meaning, by the model's own embeddings."""

import functools

import numpy as np

from shared.coefficients import Array

_NEIGHBOURS = 200
_FAR, _NEAR = 0.2, 0.6  # cosines


def directions(embedding: Array, centre: Array) -> Array:
    centred = embedding.astype(np.float32) - centre
    unit: Array = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6)
    return unit


class Meanings:
    def __init__(self, shared: Array, own: Array) -> None:
        """The `directions` of the base's words, which its artists share, and of one artist's own."""
        self._shared, self._own = shared, own
        self._neighbours = functools.lru_cache(2048)(self._find_neighbours)

    def _find_neighbours(self, token: int) -> tuple[Array, Array]:
        word = self._shared[token] if token < len(self._shared) else self._own[token - len(self._shared)]
        cosines = np.concatenate([self._shared @ word, self._own @ word])
        nearest = np.argpartition(-cosines, min(_NEIGHBOURS, len(cosines) - 1))[:_NEIGHBOURS].copy()
        return nearest, cosines[nearest].clip(_FAR, _NEAR) - _FAR

    def closeness(self, tokens: list[int]) -> Array:
        """[V]: how close each word is to the nearest of `tokens`. Most are 0."""
        closeness = np.zeros(len(self._shared) + len(self._own), np.float32)
        for nearest, values in map(self._neighbours, tokens):
            closeness[nearest] = np.maximum(closeness[nearest], values)
        return closeness
