"""`write`, with each engine and the main controls."""

import functools

from bench.harness.bench import Bench
from bench.harness.record import Measurement
from shared.options import UNCONSTRAINED_ENGINES
from shared.store import Json

_CONTROLS: list[Json] = [
    {"scheme": "ABAB"},
    {"syllables": 10},
    {"rhyme_depth": 4},
    {"topic": "leaving home"},
    {"first_line": "I left my keys on the table by the door"},
    {"include": "city lights"},
    {"end_word": "rain"},
    {"ban": "money,night"},
    {"structure": "verse,hook,verse,hook"},
]
_ENGINE_MINUTES = 0.15  # enough for a model of the full size, which is what decides the time that it takes to write


def run(bench: Bench) -> None:
    bench.serving()
    write = functools.partial(bench.ask, "/v1/verses")
    if usual := bench.time("`POST /v1/verses`, 16 lines, scored", write, 200, at_most=0.15, series="write", size=16):
        bench.add(Measurement("The same, p99", usual.p99, at_most=0.4))
    bench.time("`sixteen write`, the whole process", lambda: bench.command("write"), 15, at_most=0.5)
    bench.time("`POST /v1/verses`, 2 lines", lambda: write(lines=2), 20, series="write", size=2)
    bench.time("`POST /v1/verses`, 10 verses", lambda: write(count=10), 3, series="write", size=160)
    bench.time("`POST /v1/verses`, 128 lines", lambda: write(lines=128), 3)
    bench.time(
        "`POST /v1/verses`, 100 verses, waking the long worker", lambda: write(count=100), series="write", size=1600
    )
    for control in _CONTROLS:
        [(field, value)] = control.items()
        bench.time(f"`POST /v1/verses`, `{field}` {value}", functools.partial(write, **control), 10)
    for engine in UNCONSTRAINED_ENGINES:
        train = functools.partial(bench.command, "train", "--engine", engine, "--minutes", _ENGINE_MINUTES)
        if bench.time(f"`sixteen train --engine {engine} --minutes {_ENGINE_MINUTES}`", train):
            bench.time(f"`POST /v1/verses`, `{engine}`", functools.partial(write, engine=engine), 10)
            command = functools.partial(bench.command, "write", "--engine", engine)
            bench.time(f"`sixteen write --engine {engine}`", command, 3)
