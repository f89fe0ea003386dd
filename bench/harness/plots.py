"""Results as SVG files. A plot for which they hold nothing is left out."""

import itertools
from pathlib import Path

from matplotlib.ticker import FuncFormatter, NullFormatter

from bench.harness.record import SECONDS, Measurement, Results, series
from bench.harness.report import amount
from experiments.plots import figure

_OURS, _THEIRS = "#1f6fb4", "#9aa0a6"
_DURATION = FuncFormatter(lambda seconds, _: amount(seconds, SECONDS))


def _baselines(rows: list[Measurement], path: Path) -> None:
    """Each comparison has a scale of its own."""
    with figure(path, 1, (7, 0.2 + 0.9 * len(rows))) as [axes]:
        for place, row in enumerate(rows):
            longest, places = max(row.seconds.values()), [3.5 * place + 1, 3.5 * place + 2]
            bars = axes.barh(places, [seconds / longest for seconds in row.seconds.values()], color=[_OURS, _THEIRS])
            labels = [f"{system}, {amount(seconds, SECONDS)}" for system, seconds in row.seconds.items()]
            axes.bar_label(bars, labels, padding=4)
            axes.text(0, 3.5 * place, f"{row.name}: {amount(row.value or 0, row.unit)}", va="center", weight="bold")
        axes.set(xlim=(0, 1.6), ylim=(3.5 * len(rows) - 0.8, -0.6))
        axes.set_axis_off()


def _growth(lines: dict[str, list[Measurement]], path: Path) -> None:
    with figure(path, 1, (7, 4)) as [axes]:
        styles = itertools.cycle(itertools.product("os^", range(10)))
        for (name, rows), (marker, colour) in zip(lines.items(), styles, strict=False):
            sizes, seconds = [row.size for row in rows], [row.value or 0 for row in rows]
            axes.loglog(sizes, seconds, f"C{colour}{marker}-", markersize=4, linewidth=1.2, label=name)
        axes.axline((1e4, 1e-2), (1e5, 1e-1), color=_THEIRS, linestyle=":", label="in proportion")
        axes.set(xlabel="lines; for novelty, verses; for the ITG, pairs", ylabel="time")
        axes.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
        axes.yaxis.set(major_formatter=_DURATION, minor_formatter=NullFormatter())
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _training(rows: list[Measurement], path: Path) -> None:
    with figure(path, len(rows), (5.5 * len(rows), 3)) as panels:
        for axes, row in zip(panels, rows, strict=True):
            for system, points in row.curves.items():
                axes.plot(*zip(*points, strict=True), "o-", markersize=3, label=system)
            axes.set(xlabel="seconds", ylabel="validation loss, nats a token", title=row.name, xlim=(0, None))
            axes.legend(frameon=False)


def draw(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [row for section in results.values() for row in section.rows]
    if compared := [row for row in rows if row.seconds]:
        _baselines(compared, folder / "baselines.svg")
    if lines := {name: sizes for name, sizes in series(results).items() if len(sizes) > 1}:
        _growth(lines, folder / "growth.svg")
    if trained := [row for row in rows if row.curves]:
        _training(trained, folder / "training.svg")
