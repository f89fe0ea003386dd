"""What a section is given: lyrics, a stack with an artist, and a place for its measurements."""

import contextlib
import functools
import math
import os
import platform
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

from bench.harness import report
from bench.harness.lyrics import Lyrics
from bench.harness.meters import clock, resident_mb, sampling
from bench.harness.record import Measurement, Section, timing
from bench.rig import RefusedError, Rig, own_stack
from shared.store import Json

SETTLE = 5  # seconds, after which a stack counts as idle
_MINUTES = 0.5  # of training, for the artist that writes. The section `catalogues` times a whole one
_ROUNDS = 6  # requests. Idle generators take turns, and there are three at most


def _clock_past_refusals(action: Callable[[], object], times: int) -> tuple[list[float], list[RefusedError]]:
    """As `clock`. A draft or a challenge from real lyrics may be refused, so up to a quarter of the runs may be."""
    seconds: list[float] = []
    refusals = []
    while len(seconds) < times + (times > 1):
        try:
            seconds += clock(action)
        except RefusedError as error:
            refusals.append(error)
            if len(refusals) > times // 4:
                raise
    return seconds[-times:], refusals


class Bench:
    """The lyrics are read, the stack started and the artist trained when a section first needs them."""

    def __init__(self, lyrics: Lyrics, work: Path, rig: Rig) -> None:
        self.lyrics, self.work, self.rig = lyrics, work, rig
        self._rows: list[Measurement] = []

    def add(self, row: Measurement) -> None:
        self._rows.append(row)
        print(report.line(row), file=sys.stderr, flush=True)

    @contextlib.contextmanager
    def measuring(self, name: str, **fields: Any) -> Iterator[None]:
        """A failure within is recorded under this name, and the run goes on."""
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            self.add(Measurement(name, error=f"{type(error).__name__}: {error}"[:300], **fields))

    def section(self, name: str, run: Callable[["Bench"], None]) -> Section:
        self._rows, started = [], time.monotonic()
        print(f"## {name}", file=sys.stderr, flush=True)
        with self.measuring("The rest of this section"):
            run(self)
        machine = f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}"
        setting = f"{date.today()}, on the corpus `{self.lyrics.corpus.resolve().name}`, with {machine}"
        return Section(self._rows, round(time.monotonic() - started, 1), setting)

    def _memory(self) -> float:
        return resident_mb(self.rig.processes())

    def time(self, name: str, action: Callable[[], object], times: int = 1, **fields: Any) -> Measurement | None:
        """With the stack's peak memory meanwhile. `fields` are a `Measurement`'s. None if it failed."""
        with self.measuring(name, **fields):
            with sampling(self._memory) as memory:
                seconds, refusals = _clock_past_refusals(action, times)
            if refusals:
                fields["note"] = f"{len(refusals)} more refused, and not timed: {refusals[0]}"
            self.add(row := timing(name, seconds, peak_mb=max(memory), **fields))
            return row
        return None

    @functools.cached_property
    def artist(self) -> str:
        """Whose model serves."""
        self.rig.command("ingest", self.lyrics.own())
        self.rig.command("train", "--artist", self.lyrics.artist, "--minutes", _MINUTES)
        return self.lyrics.artist

    def ask(self, path: str, **body: Any) -> Json:
        """A job for that artist, through HTTP."""
        return self.rig.post(path, json={"artist": self.artist, **body})

    def command(self, verb: str, *arguments: object, text: str = "") -> str:
        """A command for that artist."""
        return self.rig.command(verb, "--artist", self.artist, *arguments, text=text)

    def serving(self) -> None:
        """Trains the artist, and has the generators load the model, so that the next measurement includes neither."""
        for _ in range(_ROUNDS):
            self.ask("/v1/verses", lines=2)


@contextlib.contextmanager
def opened(corpus: Path) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as work, own_stack(math.inf) as rig:
        yield Bench(Lyrics(corpus, Path(work)), Path(work), rig)
