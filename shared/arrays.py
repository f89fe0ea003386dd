"""The type of an array, and what NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes, and on millions of distinct integers is twenty times slower than a sort."""
    ordered = np.sort(values, axis=None)
    first = np.ones(len(ordered), np.bool_)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]


def leading(values: Array, count: int, floor: float) -> Array:
    """The places, in order, of at most `count` values that are above `floor` and above all the others."""
    places = np.flatnonzero(values > floor)
    if len(places) <= count:
        return places
    above = values[places]
    kept: Array = places[above > np.partition(above, -count - 1)[-count - 1]]
    return kept
