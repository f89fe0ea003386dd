"""Times the product as it is used, through the command line and HTTP, on a stack of its own. Needs `.[dev]`.

python -m bench.speed [LYRICS_FOLDER --artist NAME]
"""

import argparse
import functools
import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from bench.pad import time_highlights

_CLIENTS = 16
_OTHERS = Path(__file__).parents[1] / "sixteen" / "sample" / "boom-bap"  # for drafts and challenges


def sixteen(*arguments: str, text: str = "") -> str:
    command = [str(Path(sys.executable).with_name("sixteen")), *arguments]
    finished = subprocess.run(command, input=text, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    return finished.stdout


def timed(name: str, action: Callable[[], object], times: int = 1) -> None:
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    median, worst = np.percentile(seconds, [50, 99])
    print(f"{name:46} {median:8.3f} s" + (f"  (median of {times}; p99 {worst:.3f} s)" if times > 1 else ""), flush=True)


def memory(name: str) -> None:
    """Resident memory. Pages that processes share are counted once for each."""
    supervisor = psutil.Process(json.loads(sixteen("status", "--json"))["services"]["gateway"]["pid"]).parents()[0]
    total = sum(process.memory_info().rss for process in [supervisor, *supervisor.children(recursive=True)])
    print(f"{name:46} {total / 1e6:8.0f} MB", flush=True)


def measure(lyrics: Path, artist: str, http: httpx.Client) -> None:
    def ask(path: str, **options: object) -> None:
        job = http.post(f"{path}?wait=120", json={"artist": artist, **options}).raise_for_status().json()
        if job["status"] != "done":
            sys.exit(f"A request failed: {job}")

    write = functools.partial(ask, "/v1/verses")
    timed("sixteen demo, from an empty home", lambda: sixteen("demo"))
    timed(f"sixteen ingest {lyrics.name}", lambda: sixteen("ingest", str(lyrics)))
    timed("sixteen train --artist", lambda: sixteen("train", "--artist", artist))
    memory("the stack, just after training")
    timed("POST /v1/verses, a model's first", write)
    timed("POST /v1/verses", write, 200)
    timed("POST /v1/verses, 2 lines", lambda: write(lines=2), 50)
    timed("POST /v1/verses, 128 lines", lambda: write(lines=128), 5)
    timed("POST /v1/verses, 100 verses", lambda: write(count=100))
    timed("sixteen write", lambda: sixteen("write", "--artist", artist), 20)
    timed("sixteen export", lambda: sixteen("export", "--artist", artist), 5)
    lines = [
        line
        for row in sixteen("export", "--artist", artist).splitlines()
        for verse in json.loads(row)["verses"]
        for line in verse
    ]
    unseen = itertools.cycle(
        line
        for song in sorted(_OTHERS.glob("*.txt"))
        for line in song.read_text().splitlines()
        if len(line.split()) > 4
    )

    def draft(size: int) -> str:
        return "\n".join(itertools.islice(unseen, size))

    timed("POST /v1/verses, on a topic", lambda: write(topic=next(unseen)), 30)
    timed("POST /v1/verses, a song of 40 lines", lambda: write(structure="verse,hook,verse,hook"), 10)
    for size in (3, 63):
        timed(f"POST /v1/lines, five after {size} lines", lambda: ask("/v1/lines", draft=draft(size)), 100)  # noqa: B023
    timed(
        "POST /v1/lines, finishing one",
        lambda: ask("/v1/lines", draft=draft(3), begin=" ".join(next(unseen).split()[:3])),
        30,
    )
    timed("POST /v1/rewrites, 4 lines of 16", lambda: ask("/v1/rewrites", draft=draft(16), line=[2, 3, 9, 16]), 30)
    timed("sixteen next", lambda: sixteen("next", "-", "--artist", artist, text=draft(3)), 10)
    for engine in ("fused", "itg", "pbsmt"):
        sixteen("train", "--artist", artist, "--engine", engine)
        timed(f"POST /v1/responses, {engine}", lambda: ask("/v1/responses", challenge=next(unseen), engine=engine), 100)  # noqa: B023
    timed("POST /v1/responses, 1,000 challenges", lambda: ask("/v1/responses", challenge=draft(1000).split("\n")))
    timed("sixteen respond", lambda: sixteen("respond", "--artist", artist, "--", next(unseen)), 10)
    time_highlights(str(http.base_url), artist, draft(64).split("\n"))
    for size, times in ((16, 50), (1000, 3)):
        text = "\n".join(lines[:size])
        ask("/v1/analyses", text=text)
        timed(f"POST /v1/analyses, {size:,} lines", functools.partial(ask, "/v1/analyses", text=text), times)
    timed(
        "sixteen analyze, 16 lines", lambda: sixteen("analyze", "-", "--artist", artist, text="\n".join(lines[:16])), 10
    )
    timed("POST /v1/rhymes, the first", lambda: ask("/v1/rhymes", phrase="paper"))
    ends = iter(lines)
    timed("POST /v1/rhymes, other words", lambda: ask("/v1/rhymes", phrase=next(ends).split()[-1]), 100)
    timed("sixteen rhymes", lambda: sixteen("rhymes", "paper"), 10)
    with ThreadPoolExecutor(_CLIENTS) as pool:
        started = time.perf_counter()
        count = len(list(pool.map(lambda _: write(), range(20 * _CLIENTS))))
        print(f"{f'{_CLIENTS} clients':46} {count / (time.perf_counter() - started):8.1f} verses a second")
    timed("sixteen down", lambda: sixteen("down"))
    timed("sixteen up", lambda: sixteen("up"))
    memory("the stack, just started")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lyrics", nargs="?", type=Path, default=Path("sixteen/sample"))
    parser.add_argument("--artist", default="battle")
    arguments = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        # Never the user's own gateway or broker.
        os.environ.update(SIXTEEN_HOME=home, SIXTEEN_PORT=str(port), SIXTEEN_URL="", SIXTEEN_REDIS_URL="")
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=150, trust_env=False) as http:
                measure(arguments.lyrics, arguments.artist, http)
        finally:
            sixteen("down")


if __name__ == "__main__":
    main()
