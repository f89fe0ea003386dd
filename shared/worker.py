"""What every service's `tasks.py` stands on: a task's lease, record, errors, log and metrics, written once."""

import contextlib
import dataclasses
import logging
import time
import uuid
from collections.abc import Callable

from prometheus_client import Gauge, Histogram

from shared import broker, logs, queues
from shared.errors import InternalError, explained
from shared.jobs import CANCELLED, DONE, Claim, Step, Waiting, outcome_of
from shared.lifecycle import Lifecycle
from shared.messages import Task
from shared.progress import Curve, PausedError, Progress, StopError
from shared.store import Json

_MAX_STARTS = 4  # a task that keeps killing its worker must not do so for ever
_PROGRESS_EVERY = 0.2  # seconds
_BRIEF = 2  # seconds. A stopping worker goes on with a task until it has run this long
_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30, 120, 600, 3600)
_SECONDS = Histogram("sixteen_task_seconds", "Time spent in tasks.", ["task", "outcome"], buckets=_BUCKETS)
_WAITED = Histogram("sixteen_task_wait_seconds", "Time that tasks waited in a queue.", ["task"], buckets=_BUCKETS)
_PROGRESS = Gauge("sixteen_task_progress", "The share done of the running task, or else 0.", ["task"])
log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Next:
    """Returned by a handler to pass its job on to another service."""

    task: Task
    message: Json


Handler = Callable[[Json, Progress], Json | Next]


class _EndedError(StopError):
    """The job was cancelled under a running task, or given to another worker."""


def _persist(action: Callable[[], object]) -> None:
    """Holds on to finished work until the broker is back to take it."""
    while True:
        with contextlib.suppress(*broker.BROKER_ERRORS):
            action()
            return
        time.sleep(0.5)


def _deliver(task: Task, job: str, result: Json | Step) -> None:
    if not isinstance(result, Step):
        broker.jobs().finish(job, task.name, result)
    elif ticket := broker.jobs().advance(job, task.name, result):
        queues.send(result.queue, Waiting(job, result.task, ticket))


class Worker:
    """A task may be delivered twice, or run again after a kill. Its lease stops it from running twice at once."""

    def __init__(self, service: str, warm_up: Callable[[], object] = lambda: None, threads: int = 1) -> None:
        self.service, self.app = service, queues.celery()
        self.app.conf.update(worker_pool="solo" if threads == 1 else "threads", worker_concurrency=threads)
        self._life = Lifecycle(service, self.app, warm_up)

    def handles(self, task: Task) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            def receive(job: str) -> None:
                owner = uuid.uuid4().hex
                with logs.during(job), self._life.leasing(job, owner):
                    _persist(lambda: self._receive(task, handler, job, owner))

            self.app.task(name=task.name)(receive)
            _PROGRESS.labels(task.name).set(0)
            return handler

        return register

    def _reporter(self, task: Task, job: str, owner: str) -> Progress:
        started = last = time.monotonic()

        def report(share: float, doing: str, curve: Curve = ()) -> None:
            nonlocal last
            if time.monotonic() - last < _PROGRESS_EVERY:
                return
            if self._life.stopping and time.monotonic() - started > _BRIEF:
                raise PausedError
            _PROGRESS.labels(task.name).set(share)
            with contextlib.suppress(*broker.BROKER_ERRORS):  # the work is still good while the broker restarts
                if not broker.jobs().report(job, owner, {"share": round(share, 4), "doing": doing, "curve": curve}):
                    raise _EndedError
            last = time.monotonic()

        return report

    def _receive(self, task: Task, handler: Handler, job: str, owner: str) -> None:
        if self._life.stopping or not (claim := broker.jobs().claim(job, task.name, owner)):
            return
        started = time.monotonic()
        log.info("Started", extra={"task": task.name, "attempt": claim.starts})
        if claim.starts == 1:
            _WAITED.labels(task.name).observe(claim.waited)
        outcome = self._run(task, handler, job, owner, claim)
        _PROGRESS.labels(task.name).set(0)
        _SECONDS.labels(task.name, outcome).observe(seconds := time.monotonic() - started)
        log.info("Ended", extra={"task": task.name, "outcome": outcome, "seconds": round(seconds, 3)})

    def _run(self, task: Task, handler: Handler, job: str, owner: str, claim: Claim) -> str:
        try:
            if claim.starts > _MAX_STARTS:
                raise InternalError(
                    f"The {task.service} stopped {_MAX_STARTS} times on this job. Check its memory and log."
                )
            given = handler(task.message.load(claim.message), self._reporter(task, job, owner))
            result = queues.step(given.task, given.message) if isinstance(given, Next) else given
            _persist(lambda: _deliver(task, job, result))
        except _EndedError:
            return CANCELLED
        except PausedError:
            _persist(lambda: queues.hand_back(job, owner))
            return "paused"
        except Exception as error:
            failure = explained(error)
            if failure.status >= InternalError.status:  # the other messages may quote lyrics
                log.error("%s", failure)
            _persist(lambda: broker.jobs().fail(job, task.name, failure))
            return outcome_of(failure)
        return DONE
