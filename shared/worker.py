"""What every service's `tasks.py` stands on: leases, job records, errors and metrics, written once."""

import contextlib
import dataclasses
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

import prometheus_client
from celery import signals
from redis.lock import Lock

from shared import broker
from shared.errors import InternalError, SixteenError
from shared.jobs import CANCELLED, DONE, FAILED, RUNNING, record_key
from shared.messages import Task
from shared.progress import Progress
from shared.settings import settings
from shared.store import Json

_MAX_STARTS = 4  # a task that keeps killing its worker must not do so for ever
_PROGRESS_EVERY = 0.2  # seconds
_SECONDS = prometheus_client.Histogram(
    "sixteen_task_seconds",
    "Time spent in tasks.",
    ["task", "outcome"],
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5, 30, 120, 600, 3600),
)
log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Next:
    """Returned by a handler to pass its job on to another service."""

    task: Task
    message: Json


Handler = Callable[[Json, Progress], Json | Next]


class _EndedError(Exception):
    """The job ended under a running task: it was cancelled."""


def _reporter(job: str) -> Progress:
    last = time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _PROGRESS_EVERY:
            with contextlib.suppress(*broker.BROKER_ERRORS):  # the work is still good while the broker restarts
                if not broker.jobs().update(job, progress={"share": round(share, 4), "doing": doing}):
                    raise _EndedError
            last = time.monotonic()

    return report


def _persist(action: Callable[[], object]) -> None:
    """Holds on to finished work until the broker is back to take it."""
    while True:
        with contextlib.suppress(*broker.BROKER_ERRORS):
            action()
            return
        time.sleep(0.5)


def _failure(job: str, error: Exception) -> SixteenError:
    if isinstance(error, SixteenError):
        return error
    log.error("Job %s failed", job, exc_info=error)
    if isinstance(error, OSError):
        return InternalError(f"The store could not be used: {error}. Check its disk and permissions, then try again.")
    return InternalError(
        f"Job {job} hit a fault in Sixteen ({type(error).__name__}). The service's log has the details."
    )


class Worker:
    """Celery delivers a task again after `broker.LEASE` seconds, finished or not. A lease stops it running twice."""

    def __init__(self, service: str, warm_up: Callable[[], object] = lambda: None) -> None:
        self.service, self.app, self._warm_up = service, broker.celery(), warm_up
        self._leases: set[Lock] = set()
        signals.worker_ready.connect(self._ready, weak=False)

    def _ready(self, **_: Any) -> None:
        threading.Thread(target=self._beat, daemon=True).start()
        self._warm_up()
        if port := settings().metrics_port:
            prometheus_client.start_http_server(port, "127.0.0.1")

    def _beat(self) -> None:
        while True:
            for renew in [lambda: broker.announce(self.service), *(lease.reacquire for lease in self._leases.copy())]:
                with contextlib.suppress(*broker.BROKER_ERRORS):
                    renew()
            time.sleep(1)

    def handles(self, task: Task) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            def receive(job: str, message: Json) -> None:
                _persist(lambda: self._receive(task, handler, job, message))

            self.app.task(name=task.name)(receive)
            return handler

        return register

    def _receive(self, task: Task, handler: Handler, job: str, message: Json) -> None:
        lease = broker.client().lock(f"sixteen:lease:{task.name}:{job}", timeout=broker.LEASE, thread_local=False)
        if not lease.acquire(blocking=False):
            # Its holder may yet die, so this copy stays in the queue until the task is seen to be over.
            self.app.send_task(task.name, (job, message), queue=task.service, countdown=2)
            return
        self._leases.add(lease)
        try:
            if not broker.client().hexists(record_key(job), f"passed:{task.name}"):
                self._run(task, handler, job, message)
        finally:
            self._leases.discard(lease)
            with contextlib.suppress(*broker.BROKER_ERRORS):
                lease.release()

    def _run(self, task: Task, handler: Handler, job: str, message: Json) -> None:
        jobs, started, status = broker.jobs(), time.monotonic(), DONE
        if not jobs.update(job, status=RUNNING, service=task.service):
            return
        starts = int(broker.client().hincrby(record_key(job), f"starts:{task.name}"))
        try:
            if starts > _MAX_STARTS:
                raise InternalError(
                    f"The {task.service} stopped {_MAX_STARTS} times on this job. Check its memory and log."
                )
            outcome = handler(task.message.load(message), _reporter(job))
        except _EndedError:
            status = CANCELLED
        except Exception as error:
            status, failure = FAILED, _failure(job, error)
            _persist(lambda: jobs.end(job, FAILED, error=failure.body()))
        else:
            _persist(lambda: self._deliver(task, job, outcome))
        _SECONDS.labels(task.name, status).observe(time.monotonic() - started)

    @staticmethod
    def _deliver(task: Task, job: str, outcome: Json | Next) -> None:
        if isinstance(outcome, Next):
            broker.send(outcome.task, job, outcome.message)
            broker.jobs().update(job, service=outcome.task.service, **{f"passed:{task.name}": True})
        else:
            broker.jobs().end(job, DONE, result=outcome)
