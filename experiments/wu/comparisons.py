"""The conclusions of sections 5.2 to 5.4, each as a mean difference between systems that differ in one way."""

import functools

import numpy as np

from experiments.bootstrap import Interval, interval, ratio
from experiments.wu.systems import ADJACENT, CORRECTION, FILTERING, RHYME_SCHEME, SYSTEMS
from shared.arrays import Array
from shared.transduction.parts import ITG, PBSMT

FUSED = "`fused`"


def _pairs(field: str, old: str, new: str, engine: str | None = None) -> list[tuple[str, str]]:
    chosen = [system for system in SYSTEMS if getattr(system, field) == old and engine in (None, system.engine)]
    return [(str(system._replace(**{field: new})), str(system)) for system in chosen]


COMPARISONS = {
    "ITG over PBSMT": _pairs("engine", PBSMT, ITG),
    "RS over adjacent lines, ITG": _pairs("selection", ADJACENT, RHYME_SCHEME, ITG),
    "RS over adjacent lines, PBSMT": _pairs("selection", ADJACENT, RHYME_SCHEME, PBSMT),
    "Correction over filtering, ITG": _pairs("disfluency", FILTERING, CORRECTION, ITG),
    "Correction over filtering, PBSMT": _pairs("disfluency", FILTERING, CORRECTION, PBSMT),
    f"{FUSED} over {SYSTEMS[-1]}": [(FUSED, str(SYSTEMS[-1]))],
}


def _gain(pairs: list[tuple[Array, Array]], drawn: Array) -> Array:
    return np.asarray(np.mean([ratio(new, drawn) - ratio(old, drawn) for new, old in pairs], 0))


def compare(measured: dict[str, dict[str, Array]], seed: int) -> dict[str, dict[str, Interval]]:
    """Challenges are resampled, the same ones for both sides."""
    return {
        title: {
            name: interval(
                functools.partial(_gain, [(measured[new][name], measured[old][name]) for new, old in pairs]),
                parts.shape[1],
                seed,
            )
            for name, parts in measured[FUSED].items()
        }
        for title, pairs in COMPARISONS.items()
    }
