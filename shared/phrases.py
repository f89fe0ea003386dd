"""Which runs of two and three tokens a text has, as a table of bits. It errs only towards "has", one time in ten."""

from pathlib import Path

import numpy as np

from shared.arrays import Array, distinct

_FILE = "phrases.npy"
_BITS = 10  # for each run


def codes(before: Array, last: Array, token: Array) -> tuple[Array, Array]:
    """Of the pair that `token` ends, and of the triple."""
    pair = last * 1_000_003 + token
    return pair, pair + (before + 1) * 7_919_000_017


def save_phrases(tokens: Array, folder: Path) -> None:
    known = distinct(np.concatenate(codes(tokens[:-2], tokens[1:-1], tokens[2:])))
    bits = np.zeros(8 * (_BITS * len(known) // 8 + 1), np.bool_)
    bits[known % (len(bits) - 1)] = True
    np.save(folder / _FILE, np.packbits(bits, bitorder="little"))


def load_phrases(folder: Path) -> Array:
    table: Array = np.load(folder / _FILE)
    return table


def has(table: Array, code: Array) -> Array:
    """1 or 0."""
    place = code % (8 * len(table) - 1)
    bit: Array = table[place >> 3] >> (place & 7) & 1
    return bit
