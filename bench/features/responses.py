"""`respond`, with each engine, and `battle`."""

import functools

from bench.harness.bench import Bench
from shared.options import RESPONSE_ENGINES


def run(bench: Bench) -> None:
    def respond(count: int, engine: str = RESPONSE_ENGINES[0]) -> None:
        bench.ask("/v1/responses", challenge=bench.lyrics.unseen(count), engine=engine)

    def command(verb: str, count: int, *options: str) -> None:
        bench.command(verb, *options, text="\n".join(bench.lyrics.unseen(count)))

    bench.serving()
    for engine in RESPONSE_ENGINES:
        if engine != RESPONSE_ENGINES[0]:
            train = functools.partial(bench.command, "train", "--engine", engine)
            bench.time(f"`sixteen train --engine {engine}`", train)
        bench.time(f"`POST /v1/responses`, `{engine}`", functools.partial(respond, 1, engine), 100, at_most=0.05)
        answer = functools.partial(command, "respond", 1, "--file", "-", "--engine", engine)
        bench.time(f"`sixteen respond --engine {engine}`", answer, 5)
    for count, times in ((10, 5), (100, 2), (1000, 1)):
        name = f"`POST /v1/responses`, {count:,} challenges"
        bench.time(name, functools.partial(respond, count), times, series="respond", size=count)
    for count, times in ((10, 3), (100, 1)):
        name = f"`sixteen battle`, {count} turns"
        bench.time(name, functools.partial(command, "battle", count), times, series="battle", size=count)
