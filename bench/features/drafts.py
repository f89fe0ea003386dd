"""`next` and `rewrite`."""

import functools

from bench.harness.bench import Bench


def run(bench: Bench) -> None:
    def draft(size: int) -> str:
        return "\n".join(bench.lyrics.unseen(size))

    def suggest(size: int, **options: str) -> None:
        bench.ask("/v1/lines", draft=draft(size), **options)

    def rewrite(size: int) -> None:
        bench.ask("/v1/rewrites", draft=draft(size), line=list(range(2, size + 1, 4)))

    bench.serving()
    for size in (1, 12, 120):
        name = f"`POST /v1/lines`, five after a draft of {size}"
        bench.time(name, functools.partial(suggest, size), 30, series="next", size=size)
    bench.time("`POST /v1/lines`, finishing a line", lambda: suggest(3, begin="And then I"), 20)
    bench.time("`sixteen next`", lambda: bench.command("next", "-", text=draft(12)), 5)
    for size in (12, 120):
        name = f"`POST /v1/rewrites`, {size // 4} lines of {size}"
        bench.time(name, functools.partial(rewrite, size), 8, series="rewrite", size=size)
    bench.time("`sixteen rewrite`", lambda: bench.command("rewrite", "-", "--line", "2,6,10", text=draft(12)), 5)
