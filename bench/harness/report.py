"""Results as Markdown."""

import itertools
from collections import Counter

from bench.harness.record import MEGABYTES, SECONDS, Measurement, Results, series

_HEAD = "| work | result | target | | peak memory | notes |\n|---|---|---|---|---|---|"
_LEGEND = (
    "A time with several runs is their median, after one that is not timed. A single run includes waking any worker "
    "that rests. Peak memory is the summed resident memory of the stack and the command, or of the one process where "
    "a section needs no stack."
)


def amount(value: float, unit: str) -> str:
    if unit == SECONDS and value < 1:
        value, unit = 1000 * value, "ms"
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


def verdict(row: Measurement) -> str:
    return "failed" if row.error else {None: "", True: "met", False: "missed"}[row.met]


def _growth(results: Results) -> dict[str, str]:
    """By the name of the larger."""
    return {
        large.name: f"{large.size / small.size:.3g} times the input took {large.value / small.value:.1f} times as long"
        for rows in series(results).values()
        for small, large in itertools.pairwise(rows)
        if small.value and large.value
    }


def line(row: Measurement, growth: str = "") -> str:
    bounds = {"at most": row.at_most, "at least": row.at_least}
    notes = [
        f"{row.runs} runs" * (row.runs > 1),
        f"p99 {amount(row.p99, row.unit)}" if row.p99 else "",
        *(f"{system}: {amount(seconds, SECONDS)}" for system, seconds in row.seconds.items()),
        growth,
        row.note,
        row.error,
    ]
    cells = [
        row.name,
        "" if row.value is None else amount(row.value, row.unit),
        "".join(f"{words} {amount(bound, row.unit)}" for words, bound in bounds.items() if bound is not None),
        verdict(row),
        amount(row.peak_mb, MEGABYTES) if row.peak_mb else "",
        "; ".join(filter(None, notes)),
    ]
    return f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |"


def markdown(results: Results) -> str:
    growth = _growth(results)
    counts = Counter(verdict(row) for section in results.values() for row in section.rows)
    parts = [f"Targets met: {counts['met']}. Missed: {counts['missed']}. Measurements that failed: {counts['failed']}."]
    for name, section in results.items():
        table = "\n".join([_HEAD, *(line(row, growth.get(row.name, "")) for row in section.rows)])
        parts += [f"## {name}", f"{section.setting}. It took {section.seconds:.0f} s.", table]
    return "\n\n".join([*parts, _LEGEND])
