"""`ingest`, `train`, `export`, the listings and `backup`, for a few songs, a writer's own, and ten times that."""

import functools
import math
from pathlib import Path

from bench.harness.bench import Bench
from bench.rig import own_stack

_FEW, _USUAL, _LARGE = 100, 1_000, 10_000  # lines. The usual are about 10,000 words


def _upload(bench: Bench, file: Path) -> None:
    bench.rig.post("/v1/uploads", files={"files": (file.name, file.read_bytes())})


def _catalogue(bench: Bench, size: int) -> None:
    """One artist for the command line, and one for HTTP. Each ingest is of new lines."""
    rig, lines = bench.rig, f"{size:,} lines"
    typed, posted = f"Typed {size}", f"Posted {size}"
    files = [bench.lyrics.mixed(artist, size) for artist in (typed, posted)]
    bench.time(f"`sixteen ingest`, {lines}", lambda: rig.command("ingest", files[0]))
    bench.time(f"`POST /v1/uploads`, {lines}, awake", lambda: _upload(bench, files[1]), series="upload", size=size)
    bench.time(f"`sixteen export`, {lines}", lambda: rig.command("export", "--artist", typed), 3)
    bench.time(f"`GET /v1/songs`, {lines}", lambda: rig.get("/v1/songs", artist=typed), 10, series="export", size=size)


def _training(bench: Bench) -> None:
    for size, target in ((_USUAL, 60), (_LARGE, None)):
        train = functools.partial(bench.rig.command, "train", "--artist", f"Typed {size}")
        bench.time(f"`sixteen train`, {size:,} lines, with the gate", train, at_most=target, series="train", size=size)
    request = functools.partial(bench.rig.post, "/v1/trainings", json={"artist": f"Posted {_USUAL}"})
    bench.time(f"`POST /v1/trainings`, {_USUAL:,} lines, with the gate", request, at_most=60)


def _backup(bench: Bench) -> None:
    file = bench.work / "backup.zip"
    stored = sum(path.stat().st_size for path in (bench.rig.home / "store").rglob("*") if path.is_file())
    note = f"a store of {stored / 1e6:.0f} MB"
    if bench.time("`sixteen backup`", lambda: bench.rig.command("backup", file), note=note):
        with own_stack(math.inf) as empty:
            bench.time("`sixteen restore`", lambda: empty.command("restore", file), note=note)


def run(bench: Bench) -> None:
    bench.rig.command("up")
    for size in (_FEW, _USUAL, _LARGE):
        _catalogue(bench, size)
    _training(bench)
    for listing in ("artists", "models", "jobs"):
        bench.time(f"`GET /v1/{listing}`", functools.partial(bench.rig.get, f"/v1/{listing}"), 20)
        bench.time(f"`sixteen {listing}`", functools.partial(bench.rig.command, listing), 3)
    _backup(bench)
