"""What a benchmark finds, and its form as JSON."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

SECONDS, MEGABYTES, TIMES = "s", "MB", "×"
_FOR_P99 = 100  # runs


@dataclasses.dataclass(frozen=True)
class Measurement:
    name: str
    value: float | None = None  # None where it failed
    unit: str = SECONDS
    at_most: float | None = None  # its target, in the same unit
    at_least: float | None = None
    runs: int = 1  # of which a time is the median
    p99: float | None = None
    peak_mb: float | None = None
    series: str = ""  # shared by the same work at several sizes
    size: int = 0  # of its input
    seconds: dict[str, float] = dataclasses.field(default_factory=dict)  # of a comparison: Sixteen's, then the other's
    curves: dict[str, list[list[float]]] = dataclasses.field(default_factory=dict)  # by system: [seconds, loss]
    note: str = ""
    error: str = ""

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        if self.at_most is not None:
            return self.value is not None and self.value <= self.at_most
        if self.at_least is not None:
            return self.value is not None and self.value >= self.at_least
        return None


def timing(name: str, seconds: Sequence[float], **fields: Any) -> Measurement:
    median, p99 = np.percentile(seconds, [50, 99]).tolist()
    return Measurement(name, median, runs=len(seconds), p99=p99 if len(seconds) >= _FOR_P99 else None, **fields)


def comparison(name: str, ours: float, baseline: str, theirs: float, **fields: Any) -> Measurement:
    """How many times faster Sixteen is, from the seconds that each took."""
    return Measurement(name, theirs / ours, TIMES, seconds={"Sixteen": ours, baseline: theirs}, **fields)


@dataclasses.dataclass(frozen=True)
class Section:
    """Each says where it was measured, since one file may hold sections of several runs."""

    rows: list[Measurement]
    seconds: float
    setting: str


Results = dict[str, Section]


def save(results: Results, file: Path) -> None:
    sections = {name: dataclasses.asdict(section) for name, section in results.items()}
    unset = dataclasses.asdict(Measurement(""))
    for section in sections.values():
        section["rows"] = [{key: value for key, value in row.items() if value != unset[key]} for row in section["rows"]]
    file.write_text(json.dumps(sections, indent=1) + "\n")


def load(file: Path) -> Results:
    return {
        name: Section(**section | {"rows": [Measurement(**row) for row in section["rows"]]})
        for name, section in json.loads(file.read_bytes()).items()
    }


def series(results: Results) -> dict[str, list[Measurement]]:
    """The same work at several sizes, from the smallest."""
    rows = [row for section in results.values() for row in section.rows if row.series and row.value]
    return {
        name: sorted((row for row in rows if row.series == name), key=lambda row: row.size)
        for name in dict.fromkeys(row.series for row in rows)
    }
