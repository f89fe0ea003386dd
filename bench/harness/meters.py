"""Reads the clock and the memory."""

import contextlib
import multiprocessing
import resource
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
_SAMPLE_EVERY = 0.25  # seconds


def clock(action: Callable[[], object], times: int = 1) -> list[float]:
    """The seconds of each run. Where there are several, one more goes first, and is not timed."""
    seconds = []
    for _ in range(times + (times > 1)):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return seconds[-times:]


def resident_mb(processes: Iterable[psutil.Process]) -> float:
    """Pages that they share are counted once for each."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


@contextlib.contextmanager
def sampling(read: Callable[[], float]) -> Iterator[list[float]]:
    """Readings from the start to the end."""
    readings, done = [read()], threading.Event()

    def watch() -> None:
        while not done.wait(_SAMPLE_EVERY):
            readings.append(read())

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()
    readings.append(read())


def peak_mb() -> float:
    """Of this process so far."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """In a new process, whose `peak_mb` and threads are its own. One that was spawned would inherit our peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()
