"""What NumPy lacks."""

import numpy as np

from shared.coefficients import Array


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes, and on millions of distinct integers is twenty times slower than a sort."""
    ordered = np.sort(values, axis=None)
    first = np.ones(len(ordered), np.bool_)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]
