"""Loops that NumPy would spend most of its time starting. Numba compiles them when first used, and keeps the result.

It notices changes only to the file of the function that is called, so settings reach such a function as arguments.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba
import numpy as np

from shared.coefficients import Array

_Arguments, _Result = ParamSpec("_Arguments"), TypeVar("_Result")


def compiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    return cast(Callable[_Arguments, _Result], numba.njit(cache=True, nogil=True)(function))


@compiled
def products(rows: Array, vector: Array) -> Array:
    """Of int8 rows with a vector of whole numbers. NumPy would first copy the rows into a wider type."""
    sums = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.int32(0)
        for column in range(len(vector)):
            total = np.int32(total + np.int32(rows[row, column]) * np.int32(vector[column]))
        sums[row] = total
    return sums
