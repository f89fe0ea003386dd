"""A worker's process, apart from its tasks: its start, its heartbeat, its rest and its stop."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from celery import Celery, signals
from prometheus_client import Counter

from shared import broker, logs, process, queues, standby

_RESCUED = Counter("sixteen_jobs_rescued", "Jobs queued again because their worker or message was lost.", ["queue"])


class Lifecycle:
    def __init__(self, service: str, app: Celery, warm_up: Callable[[], object]) -> None:
        self.stopping = self._has_worked = False
        self._app, self._warm_up = app, warm_up
        self._leases: dict[str, str] = {}  # jobs, by owner
        self._lock, self._last_busy = threading.Lock(), time.monotonic()
        for signal in (signals.celeryd_init, signals.setup_logging):  # the second keeps Celery from doing it too
            signal.connect(lambda **_: logs.configure(service), weak=False)
        signals.worker_ready.connect(self._start, weak=False)
        signals.worker_shutting_down.connect(self._stop, weak=False)

    @contextlib.contextmanager
    def leasing(self, job: str, owner: str) -> Iterator[None]:
        """Renews the job's lease meanwhile, if `owner` has it."""
        with self._lock:
            self._leases[owner] = job
        try:
            yield
        finally:
            with self._lock:
                del self._leases[owner]
                self._last_busy, self._has_worked = time.monotonic(), True

    def _start(self, **_: Any) -> None:
        self._warm_up()
        self._last_busy = time.monotonic()
        sweepers = [queues.Sweeper(queue) for queue in self._app.amqp.queues.consume_from]
        process.every(1, lambda: self._beat(sweepers))
        process.attend()

    def _stop(self, **_: Any) -> None:
        self.stopping = True

    def _beat(self, sweepers: list[queues.Sweeper]) -> None:
        with contextlib.suppress(*broker.BROKER_ERRORS):
            for owner, job in self._leases.copy().items():
                broker.jobs().renew(job, owner)
            for sweeper in sweepers:
                broker.announce(sweeper.queue)
                _RESCUED.labels(sweeper.queue).inc(sweeper.sweep())
        with self._lock:
            if not self._leases and not self.stopping:
                standby.rest_if_idle(time.monotonic() - self._last_busy, self._has_worked)
