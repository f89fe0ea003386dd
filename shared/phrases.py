"""Which runs of two and three tokens a text has, as a table of bits. It errs only towards "has", one time in ten."""

from pathlib import Path

import numpy as np

from shared.coefficients import Array

_FILE = "phrases.npy"
_BITS = 10  # for each run


def _codes(before: Array, last: Array, token: Array) -> Array:
    """[2, ...]: of the pair that `token` ends, and of the triple."""
    pair = last * 1_000_003 + token
    return np.stack([pair, pair + (before + 1) * 7_919_000_017])


def save_phrases(tokens: Array, folder: Path) -> None:
    codes = np.unique(_codes(tokens[:-2], tokens[1:-1], tokens[2:]))
    bits = np.zeros(8 * (_BITS * len(codes) // 8 + 1), np.bool_)
    bits[codes % (len(bits) - 1)] = True
    np.save(folder / _FILE, np.packbits(bits, bitorder="little"))


def load_phrases(folder: Path) -> Array:
    table: Array = np.load(folder / _FILE)
    return table


def attested(tables: tuple[Array, ...], before: Array, last: Array, token: Array) -> Array:
    """[2, ...]: 1 where any of the tables has the pair that `token` ends, and the triple."""
    codes, found = _codes(before, last, token), np.zeros(1, np.int64)
    for table in tables:
        place = codes % (8 * len(table) - 1)
        found = found | table[place >> 3] >> (place & 7)
    return found & 1
