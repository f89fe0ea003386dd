"""Loops that NumPy would spend most of its time starting. Numba compiles them when first used, and keeps the result.

It notices changes only to the file of the function that is called, so settings reach such a function as arguments.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

_Arguments, _Result = ParamSpec("_Arguments"), TypeVar("_Result")


def compiled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    return cast(Callable[_Arguments, _Result], numba.njit(cache=True, nogil=True)(function))
