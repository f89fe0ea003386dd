"""Kills each service and the broker in turn under a load of jobs, on a stack of its own, and accounts for every job.

python -m bench.faults [--jobs 1000] [--disk FOLDER]

FOLDER must be the root of a small file system of its own, such as a tmpfs of 1 GB. The run puts the stack's home there
and fills it to the last byte.
"""

import argparse
import contextlib
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bench.load import Load
from bench.rig import FaultError, Rig, expect, own_stack
from shared.models import WEIGHTS, model_entry

_RESUME = 15  # seconds
_SMALL_DISK = 4 * 1024**3


def _caught_at_work(load: Load, victim: str, pid: int) -> set[str]:
    """Freezes a worker while it has a job, so that the kill is sure to interrupt one. Returns its jobs."""

    def busy() -> set[str]:
        load.occupy(victim)
        return load.rig.held(victim)

    while True:
        load.rig.until(busy, f"the {victim} to have a job")
        os.kill(pid, signal.SIGSTOP)
        time.sleep(0.1)  # for its log to be written
        if held := load.rig.held(victim):
            return held
        os.kill(pid, signal.SIGCONT)


def kill(load: Load, victim: str, jobs: int) -> Callable[[], bool]:
    """Returns a test of whether it is back, and the work that it had has been taken up."""
    rig = load.rig
    pid = rig.pid(victim)
    load.top_up(jobs)
    held = set() if victim in ("broker", "gateway", "scheduler") else _caught_at_work(load, victim, pid)
    starts = {job: rig.starts(job) for job in held}
    os.kill(pid, signal.SIGKILL)
    rig.forget(victim)
    rig.until(lambda: not rig.runs(pid), f"the {victim} to die")
    before = rig.finished()

    def resumed() -> bool:
        taken_up = all(rig.starts(job) > count or rig.job(job)["ended"] for job, count in starts.items())
        return taken_up and rig.is_back(victim, pid) and (victim != "broker" or rig.finished() > before)

    return resumed


def kill_each(load: Load, jobs: int, timed: bool = True) -> dict[str, float]:
    """With `jobs` in flight at each kill. The seconds until work resumed, unless it goes on without waiting."""
    seconds = {}
    for victim in sorted(load.rig.services(), key=lambda name: name == "broker"):
        resumed, killed = kill(load, victim, jobs), time.monotonic()
        if timed:
            load.rig.until(resumed, f"work to resume after the {victim} was killed")
            seconds[victim] = time.monotonic() - killed
            print(
                f"{victim:16} work resumed after {seconds[victim]:5.1f} s, with {load.in_flight():,} jobs open",
                flush=True,
            )
    return seconds


def corrupt_model(rig: Rig) -> None:
    """A damaged model is never chosen, and one that is damaged while it serves gives way to the one before."""
    history = rig.sixteen("models", "history", "--artist", rig.artist)
    weights = rig.home / "store" / model_entry(rig.artist, history["model"]) / WEIGHTS
    whole, before = weights.read_bytes(), rig.verse()
    weights.write_bytes(whole[:-4096] + bytes(4096))
    expect(rig.verse()["lines"], "a generator that had the model loaded went on writing")
    generators = {name: service["pid"] for name, service in rig.services().items() if name.startswith("generator")}
    for pid in generators.values():
        os.kill(pid, signal.SIGKILL)
    rig.until(lambda: all(rig.is_back(*generator) for generator in generators.items()), "the generators")
    expect(rig.verse()["model"].endswith(f"/{history['previous']}"), "the model before the damaged one served")
    refused = rig.request("PUT", "/v1/serving", json={"artist": rig.artist, "model": history["model"]})
    expect(refused.status_code == 409, "the damaged model could not be promoted")
    weights.write_bytes(whole)
    rig.until(lambda: rig.verse() == before, "the repaired model to serve")


def full_disk(rig: Rig) -> None:
    before = rig.verse()
    with (rig.home / "filler").open("wb", buffering=0) as filler, contextlib.suppress(OSError):
        while True:
            filler.write(bytes(1 << 20))
    try:
        expect(all(rig.verse() == before for _ in range(20)), "the promoted model wrote on a full disk")
        training = rig.finish("/v1/trainings", artist=rig.artist, minutes=0.02)
        expect((training["error"] or {}).get("code") == "disk_full", f"training said the disk was full: {training}")
        expect(rig.verse() == before, "the promoted model wrote after the training failed")
    finally:
        (rig.home / "filler").unlink()
    expect(rig.finish("/v1/trainings", artist=rig.artist, minutes=0.02)["result"], "training worked again")


def run(rig: Rig, jobs: int, disk: bool) -> None:
    rig.sixteen("demo")
    load = Load(rig)
    seconds = kill_each(load, jobs)
    print(f"{load.settle():,} jobs were accepted. Each ended once, done, with the result that it should have.")
    newest = rig.sixteen("models", "--artist", rig.artist)["models"][-1]["version"]
    rig.sixteen("models", "promote", str(newest), "--artist", rig.artist)  # whatever the gate said
    corrupt_model(rig)
    print("A corrupt model: writing went on.")
    if disk:
        full_disk(rig)
    print("A full disk: writing went on." if disk else "A full disk was not tried. --disk does that.")
    expect(max(seconds.values()) <= _RESUME, f"work resumed within {_RESUME} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000, help="in flight at each kill")
    parser.add_argument("--minutes", type=float, default=15, help="after which the run fails")
    parser.add_argument("--disk", type=Path)
    arguments = parser.parse_args()
    if arguments.disk and not (arguments.disk.is_mount() and shutil.disk_usage(arguments.disk).total <= _SMALL_DISK):
        parser.error("--disk will be filled, so it must be the root of a file system of at most 4 GiB.")
    with own_stack(60 * arguments.minutes, arguments.disk, checkpoint_seconds="1", gate_verses="4") as rig:
        try:
            run(rig, arguments.jobs, bool(arguments.disk))
        except FaultError as error:
            sys.exit(f"FAILED: {error}")


if __name__ == "__main__":
    main()
