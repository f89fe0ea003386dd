"""Fingerprints of runs of words: enough to recognise a copied run, without keeping its text."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from shared.arrays import distinct
from shared.options import MAX_COPY

LENGTH = MAX_COPY + 1
"""Of the runs whose fingerprints a base keeps."""

Fingerprints = NDArray[np.uint32]


def fingerprints(words: Sequence[str], length: int) -> Fingerprints:
    """One for each run of `length` words. Apostrophes make no difference: "dont" copies "don't"."""
    count = len(words) - length + 1
    if count <= 0:
        return np.empty(0, np.uint32)
    codes = np.array([zlib.crc32(word.replace("'", "").encode()) for word in words], np.uint32)
    hashes = codes[:count]
    for offset in range(1, length):
        hashes = hashes * np.uint32(0x9E3779B1) + codes[offset : offset + count]
    return hashes


def collect(texts: Iterable[Sequence[str]], length: int = LENGTH) -> Fingerprints:
    """The sorted fingerprints of several texts."""
    return distinct(np.concatenate([np.empty(0, np.uint32), *(fingerprints(text, length) for text in texts)]))


def found(known: Fingerprints, sought: Fingerprints) -> NDArray[np.bool_]:
    """Which of `sought` are among the sorted `known`. A collision can only err towards "copied"."""
    if not len(known):
        return np.zeros(len(sought), np.bool_)
    hits: NDArray[np.bool_] = known.take(known.searchsorted(sought), mode="clip") == sought
    return hits
