"""A run of up to four tokens as one integer, so that tables of runs are sorted arrays.

Each token is stored plus one, the last in the lowest 16 bits. A shorter run has zeros above, and the empty run is 0.
"""

import numpy as np

from shared.arrays import Array

LONGEST = 4
PAD = -1  # no token
BITS = np.uint64(16)


def last(runs: Array, count: int) -> Array:
    return runs & np.uint64((1 << 16 * count) - 1)


def extend(runs: Array, tokens: Array) -> Array:
    """Each run with one more token, unless that is PAD. A run of four loses its first."""
    return np.where(tokens == PAD, runs, runs << BITS | (tokens + 1).astype(np.uint64))


def pack(tokens: Array) -> Array:
    """From [..., up to LONGEST]."""
    runs = np.zeros(tokens.shape[:-1], np.uint64)
    for place in range(tokens.shape[-1]):
        runs = extend(runs, tokens[..., place])
    return runs


def unpack(runs: Array) -> Array:
    """[..., LONGEST], with PAD before a shorter run."""
    shifts = BITS * np.arange(LONGEST, dtype=np.uint64)[::-1]
    return last(runs[..., None] >> shifts, 1).astype(np.int64) - 1
