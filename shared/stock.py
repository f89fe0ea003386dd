"""The commonest pairs of adjacent words in a base's text. Left alone, a model puts them in every verse."""

from pathlib import Path

import numpy as np

from shared.arrays import Array
from shared.vocabulary import MARKS

_FILE = "stock.npy"
_KEPT = 10_000
SLOTS = 1 << 18
_WINDOW = 2000  # words. A pair that comes once in so many is half worn out
_MILLION = 1_000_000


def save_stock(tokens: Array, folder: Path) -> None:
    """`tokens` are as the model reads them. Each row saved is the later word, the earlier, and uses in a million."""
    pairs = np.stack([tokens[:-1], tokens[1:]], 1)
    pairs, size = pairs[pairs.min(1) >= len(MARKS)], tokens.max() + 1
    codes, counts = np.unique(pairs @ [size, 1], return_counts=True)
    top = np.argsort(-counts, kind="stable")[: min(_KEPT, (counts > 1).sum())]
    rows = [*np.divmod(codes[top], size), counts[top] * _MILLION // len(tokens)]
    np.save(folder / _FILE, np.stack(rows, 1).astype(np.int32))


def slot(later: Array, earlier: Array) -> Array:
    """Where a pair is kept in the table."""
    place: Array = (later * 40_503 + earlier) % SLOTS
    return place


def load_stock(folder: Path) -> Array:
    """A table of how worn each pair is, from 0 to 1."""
    later, earlier, uses = np.load(folder / _FILE)[::-1].astype(np.int64).T
    table = np.zeros(SLOTS, np.float32)
    table[slot(later, earlier)] = uses / (uses + _MILLION / _WINDOW)
    return table
