"""Bootstrap intervals."""

from collections.abc import Callable

import numpy as np

from shared.arrays import Array

RESAMPLES = 2000

Interval = tuple[float, float, float]
"""An estimate, and the ends of its 95% percentile interval."""


def interval(statistic: Callable[[Array], Array], size: int, seed: int) -> Interval:
    """`statistic` takes the numbers of the items drawn, on the last axis. One seed draws alike, so systems are paired.

    A resample in which it has no value is left out.
    """
    drawn = np.random.default_rng(seed).integers(size, size=(RESAMPLES, size))
    with np.errstate(divide="ignore", invalid="ignore"):
        estimate, values = float(statistic(np.arange(size))), statistic(drawn)
    finite = values[np.isfinite(values)]
    low, high = np.percentile(finite, [2.5, 97.5]).tolist() if len(finite) else (np.nan, np.nan)
    return estimate, low, high


def ratio(parts: Array, drawn: Array) -> Array:
    """`parts` is [2, items]: what each adds above the line, and below it."""
    above, below = parts[:, drawn].sum(-1)
    return np.asarray(above / below)


def shown(figure: Interval, style: str, scale: float = 1) -> str:
    estimate, low, high = (format(scale * value, style) for value in figure)
    return f"{estimate} ({low}, {high})" if np.isfinite(figure[0]) else "none"
