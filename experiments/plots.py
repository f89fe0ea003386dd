"""Plots as small SVG files, the same each time."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure


@contextlib.contextmanager
def figure(path: Path, panels: int, inches: tuple[float, float], sharey: bool = False) -> Iterator[list[Axes]]:
    """Panels side by side, to be drawn in."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "sixteen", "font.size": 9}):
        whole = Figure(inches, layout="constrained")
        row = list(whole.subplots(1, panels, sharey=sharey, squeeze=False)[0])
        for axes in row:
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)
        yield row
        whole.savefig(path, metadata={"Date": None})
