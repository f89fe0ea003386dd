"""Many clients at once."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import httpx

from bench.harness.bench import SETTLE, Bench
from bench.harness.record import Measurement
from bench.rig import FaultError
from shared.store import Json

T = TypeVar("T")
_CLIENTS = 16
_VERSES, _BURST, _CHECKED = 320, 80, 64


def together(request: Callable[[int], T], count: int) -> list[T]:
    """Each client sends its next request as soon as it has an answer."""
    with ThreadPoolExecutor(_CLIENTS) as pool:
        return list(pool.map(request, range(count)))


def run(bench: Bench) -> None:
    def write(seed: int) -> Json | None:
        try:
            return bench.ask("/v1/verses", seed=seed)
        except (FaultError, httpx.HTTPError, ValueError):
            return None

    def load(name: str, seeds: range, at_least: float | None = None) -> list[Json | None]:
        started = time.perf_counter()
        results = together(lambda number: write(seeds[number]), len(seeds))
        rate = (len(seeds) - results.count(None)) / (time.perf_counter() - started)
        bench.add(Measurement(name, rate, "verses a second", at_least=at_least))
        return results

    bench.serving()
    name = f"{_CLIENTS} clients"
    time.sleep(SETTLE)
    results = load(f"{name}, the first {_BURST} verses after a pause", range(_BURST))
    results += load(f"{name}, the next {_VERSES - _BURST}", range(_BURST, _VERSES), at_least=15)
    bench.add(Measurement(f"{name}: errors, in {_VERSES} requests", results.count(None), "", at_most=0))
    seeds = range(0, _VERSES, _VERSES // _CHECKED)
    changed = sum(results[seed] != bench.ask("/v1/verses", seed=seed) for seed in seeds)
    bench.add(Measurement(f"{name}: verses unlike the same seed's alone, of {len(seeds)}", changed, "", at_most=0))
