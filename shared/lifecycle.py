"""A worker's process, apart from its tasks: its start, its heartbeat, its rest and its stop."""

import contextlib
import gc
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from celery import Celery, signals
from prometheus_client import Counter

from shared import broker, logs, process, queues, standby
from shared.settings import PROMPT_QUEUES, long_queue, settings

_NICE = 5  # for long jobs, so that short ones get the cores first
_LOOK_EVERY = 10  # heartbeats, at the size of the stack
_RESCUED = Counter("sixteen_jobs_rescued", "Jobs queued again because their worker or message was lost.", ["queue"])


class Lifecycle:
    def __init__(self, service: str, app: Celery, warm_up: Callable[[], object]) -> None:
        self.stopping = self._has_worked = False
        self._idle_beats = 0  # since it has been idle for long enough
        self._service, self._app, self._warm_up = service, app, warm_up
        self._leases: dict[str, str] = {}  # jobs, by owner
        self._lock, self._last_busy = threading.Lock(), math.inf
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
                self._last_busy, self._has_worked, self._idle_beats = time.monotonic(), True, 0

    def _start(self, **_: Any) -> None:
        served = list(self._app.amqp.queues.consume_from)
        sweepers = list(map(queues.Sweeper, served))
        process.every(1, lambda: self._beat(sweepers))
        if set(served) & set(PROMPT_QUEUES):  # any other is started for a job, which loads only what it needs
            self._warm_up()
        gc.freeze()  # collections then pass over the modules and dictionaries, which are most of the objects
        process.attend()
        self._last_busy = time.monotonic()
        if served == [long_queue(self._service)]:  # only now, so that neither the start nor the heartbeat is slowed
            os.setpriority(os.PRIO_PROCESS, 0, max(_NICE, os.getpriority(os.PRIO_PROCESS, 0)))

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
                    self._idle(time.monotonic() - self._last_busy)

    def _idle(self, seconds: float) -> None:
        standby.rest_if_idle(seconds, self._has_worked)
        self._idle_beats += seconds > settings().idle_seconds
        if self._idle_beats == 1:
            process.shrink()
        elif self._idle_beats % _LOOK_EVERY == 2:  # by now the other workers have shrunk too
            standby.rest_if_spare()
