"""The demo, starting and stopping, and the memory of an idle stack."""

import functools
import time

from bench.features.clients import together
from bench.harness.bench import SETTLE, Bench
from bench.harness.meters import resident_mb
from bench.harness.record import MEGABYTES, Measurement

_USES = 200  # of each kind


def _idle(bench: Bench, when: str) -> None:
    with bench.measuring(name := f"Memory, {SETTLE} s after {when}"):
        time.sleep(SETTLE)
        processes = bench.rig.processes()
        shares = [getattr(process.memory_full_info(), "pss", 0) for process in processes]  # only Linux has it
        note = f"the summed RSS of {len(processes)} processes" + f"; PSS {sum(shares) / 1e6:.0f} MB" * all(shares)
        bench.add(Measurement(name, resident_mb(processes), MEGABYTES, at_most=1000, note=note))


def _use(bench: Bench) -> None:
    bench.serving()
    lines = bench.lyrics.unseen(_USES + 16)
    together(lambda _: bench.ask("/v1/verses"), _USES)
    together(lambda n: bench.ask("/v1/responses", challenge=lines[n]), _USES)
    together(lambda n: bench.ask("/v1/analyses", text="\n".join(lines[n : n + 16])), _USES)
    together(lambda n: bench.ask("/v1/rhymes", phrase=lines[n]), _USES)


def run(bench: Bench) -> None:
    sixteen = bench.rig.command
    bench.time("`sixteen demo`, from an empty home", lambda: sixteen("demo"), at_most=30)
    _idle(bench, "the demo")
    _use(bench)
    _idle(bench, f"an ingest, a training, and {_USES} each of verses, responses, analyses and rhymes")
    write = functools.partial(bench.ask, "/v1/verses")
    bench.time("`POST /v1/verses`, after that pause", write)
    bench.time("`sixteen status`", lambda: sixteen("status"), 5)
    bench.time("`sixteen down`", lambda: sixteen("down"))
    bench.time("`sixteen up`", lambda: sixteen("up"))
    _idle(bench, "a start")
    bench.time("`POST /v1/verses`, the first after a start", write)
    bench.time("`POST /v1/rhymes`, the first after a start", lambda: bench.ask("/v1/rhymes", phrase="paper"))
