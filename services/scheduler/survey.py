"""Metrics of the whole installation, read from the store and the broker, so that no restart resets them."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from shared import broker, queues, schedule
from shared.catalogues import ARTISTS
from shared.disk import free_bytes
from shared.errors import DamagedError
from shared.jobs import CANCELLED, DONE, FAILED, REFUSED
from shared.promotions import Promotions
from shared.settings import QUEUES, settings
from shared.store import Store, age

_MAX_ARTISTS = 1000  # with series of their own
_KINDS = ("write", "train", "retrain", "ingest", "analyze")  # counted from 0, so that their first failure is a rise

Rows = dict[tuple[str, ...], float]


def _gauge(name: str, text: str, labels: list[str], rows: Rows) -> Metric:
    family = GaugeMetricFamily(f"sixteen_{name}", text, labels=labels)
    for values, value in rows.items():
        family.add_metric(values, value)
    return family


def _of_models(store: Store) -> Iterator[Metric]:
    promotions = Promotions(store)
    ages: Rows = {}
    densities: Rows = {}
    novelties: Rows = {}
    held: Rows = {}
    for artist in store.names(ARTISTS):
        if len(ages) == _MAX_ARTISTS or not (version := promotions.models.promoted(artist)):
            continue
        with contextlib.suppress(DamagedError, FileNotFoundError):  # one artist must not hide the others
            model, verdict = promotions.models.manifest(artist, version), promotions.verdict(artist, version)
            ages[artist,], densities[artist,] = age(model), model["habits"]["density"]
            if verdict and verdict["own_novelty"] is not None:
                novelties[artist,] = verdict["own_novelty"]
            newest = promotions.verdict(artist, max(promotions.judged(artist), default=0))
            held[artist,] = bool(newest and not newest["passed"] and newest["model"] > version)
    yield _gauge("model_age_seconds", "Since the serving model was trained.", ["artist"], ages)
    yield _gauge("artist_rhyme_density", "The mean of the artist's own verses.", ["artist"], densities)
    yield _gauge("artist_novelty", "The mean of the artist's own verses, against their others.", ["artist"], novelties)
    yield _gauge("model_held", "1 if the gate held back the artist's newest model.", ["artist"], held)


def _of_schedule(store: Store) -> Iterator[Metric]:
    ended = [run for run in schedule.runs(store) if run["outcome"]]
    failed = bool(ended) and ended[0]["outcome"]["status"] == FAILED
    yield _gauge("retraining_failed", "1 if the last scheduled retraining failed.", [], {(): failed})
    started: Rows = {(): datetime.fromisoformat(ended[0]["started"]).timestamp()} if ended else {}
    yield _gauge("retraining_last_timestamp_seconds", "When that retraining began.", [], started)


def _of_broker() -> Iterator[Metric]:
    jobs, now = broker.jobs(), broker.jobs().clock()
    waits: Rows = {(queue,): max(0, now - queues.front(queue) / 1000) for queue in QUEUES}
    served: Rows = {(queue,): alive for queue, alive in broker.alive().items()}
    yield _gauge("queue_depth", "Jobs that wait.", ["queue"], {(queue,): queues.depth(queue) for queue in QUEUES})
    yield _gauge("queue_oldest_seconds", "How long the first in line has waited.", ["queue"], waits)
    yield _gauge("queue_served", "1 if the queue has a worker.", ["queue"], served)
    yield _gauge("broker_memory_bytes", "What the broker holds.", [], {(): broker.memory()})
    counts = Counter({(kind, outcome): 0 for kind in _KINDS for outcome in (DONE, FAILED, REFUSED, CANCELLED)})
    ended = CounterMetricFamily("sixteen_jobs", "Jobs that have ended.", labels=["kind", "outcome"])
    for labels, count in (dict(counts) | jobs.endings()).items():
        ended.add_metric(labels, count)
    yield ended


class Survey(Collector):
    """The broker is read at each scrape. The store, which may be slow, is read by `refresh`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: list[Metric] = []
        self._passed: dict[tuple[str, int], bool] = {}  # a verdict never changes, so each is read once

    def _of_verdicts(self) -> Metric:
        promotions, known = Promotions(self._store), self._passed
        judged = ((artist, model) for artist in self._store.names(ARTISTS) for model in promotions.judged(artist))
        self._passed = {
            key: known[key] if key in known else (promotions.verdict(*key) or {}).get("passed", False) for key in judged
        }
        passed = sum(self._passed.values())
        counts: Rows = {("passed",): passed, ("held",): len(self._passed) - passed}
        return _gauge("gate_verdicts", "The gate's verdicts so far.", ["verdict"], counts)

    def refresh(self) -> None:
        self._stored = [*_of_models(self._store), self._of_verdicts(), *_of_schedule(self._store)]

    def collect(self) -> Iterator[Metric]:
        yield from self._stored
        yield _gauge("disk_free_bytes", "On the scheduler's disk.", [], {(): free_bytes(settings().home)})
        live: list[Metric] = []
        with contextlib.suppress(*broker.BROKER_ERRORS):
            live = list(_of_broker())
        yield _gauge("broker_up", "1 if the broker answers.", [], {(): bool(live)})
        yield from live
