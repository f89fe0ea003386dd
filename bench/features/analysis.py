"""`analyze`, `profile` and `rhymes`."""

import functools

from bench.harness.bench import Bench

_VERSE = 16  # lines


def run(bench: Bench) -> None:
    def text(size: int) -> str:
        return "\n\n".join("\n".join(bench.lyrics.unseen(_VERSE)) for _ in range(size // _VERSE))

    def analyze(size: int) -> None:
        bench.ask("/v1/analyses", text=text(size))

    def command(size: int) -> None:
        bench.command("analyze", "-", text=text(size))

    def word() -> str:
        return next(word for word in reversed(bench.lyrics.unseen(1)[0].split()) if word[0].isalpha())

    bench.serving()
    for size, times in ((16, 100), (160, 10), (1_600, 3), (16_000, 1)):
        name = f"`POST /v1/analyses`, {size:,} lines"
        bench.time(name, functools.partial(analyze, size), times, series="analyze", size=size)
    for size, times in ((16, 10), (1_600, 2)):
        bench.time(f"`sixteen analyze`, {size:,} lines", functools.partial(command, size), times)
    bench.time("`POST /v1/profiles`", lambda: bench.ask("/v1/profiles"), 5)
    bench.time("`sixteen profile`", lambda: bench.command("profile"), 3)
    bench.time("`POST /v1/rhymes`", lambda: bench.ask("/v1/rhymes", phrase=word()), 100)
    bench.time("`sixteen rhymes`", lambda: bench.command("rhymes", word()), 10)
