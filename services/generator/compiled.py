"""Loops that NumPy would spend most of its time starting. Numba compiles them when first used, and keeps the result.

It notices changes only to the file of the function that is called, so settings reach such a function as arguments.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(cache=True, nogil=True)(function))
