"""Ingest of one artist, up to the size of Wu et al.'s corpus: cleaning, the HMM and every selection, on one core."""

import tempfile
from pathlib import Path

from threadpoolctl import threadpool_limits

from bench.harness.bench import Bench
from bench.harness.meters import clock, isolated, peak_mb
from bench.harness.record import MEGABYTES, Measurement
from services.ingest.pipeline import ingest
from shared.catalogues import Catalogues
from shared.store import Store
from shared.uploads import save_upload

_PAPERS = 2_700_000  # lines


def measure(name: str, songs: Path, lines: int, at_most: float | None) -> Measurement:
    with tempfile.TemporaryDirectory() as folder, songs.open("rb") as stream, threadpool_limits(1):
        store = Store(Path(folder))
        [seconds] = clock(lambda: ingest(store, save_upload(store, [(songs.name, stream)])))
        note = f"{sum(row['lines'] for row in Catalogues(store).all()):,} lines kept"
    return Measurement(name, seconds, at_most=at_most, peak_mb=peak_mb(), series="ingest", size=lines, note=note)


def _ingest(bench: Bench, lines: int, at_most: float | None = None) -> Measurement | None:
    with bench.measuring(name := f"Ingest, {lines:,} lines", at_most=at_most):
        bench.add(row := isolated(measure, name, bench.lyrics.mixed("Everyone", lines), lines, at_most))
        return row
    return None


def run(bench: Bench) -> None:
    for lines in (_PAPERS // 100, _PAPERS // 10):
        _ingest(bench, lines)


def run_large(bench: Bench) -> None:
    if row := _ingest(bench, _PAPERS, at_most=300):
        bench.add(Measurement("Its peak memory", row.peak_mb, MEGABYTES, at_most=2000))
