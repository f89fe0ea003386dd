"""Celery's queues. A message is a task's name and a job's id; all else is in the job's record."""

import functools
import json
import logging
import math
from typing import Any, cast

import kombu.exceptions
from celery import Celery

from shared import broker
from shared.jobs import Step, Waiting
from shared.messages import Task
from shared.settings import long_queue
from shared.store import Json

_PREFIX = "sixteen:queue:"
_RESCUED, _NEW = 0, 1  # priorities. Each is a list in Redis, and the lower is served first
log = logging.getLogger(__name__)


@functools.cache
def celery() -> Celery:
    app = Celery("sixteen", broker=broker.url())
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,  # results are in the job records
        task_acks_late=True,  # with the next line: a busy worker takes no message that an idle one could
        worker_prefetch_multiplier=1,
        task_publish_retry_policy={"max_retries": 1},
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": _PREFIX,
            "ack_emulation": False,  # it can still lose a message, and it repeats long tasks. `Sweeper` does neither
            "priority_steps": [_RESCUED, _NEW],
            "sep": ":",
            "max_retries": 1,
            **broker.TIMEOUTS,
        },
    )
    return app


def step(task: Task, message: Json) -> Step:
    """Checks a message, and chooses its queue."""
    checked = task.message.load(message)
    return Step(task.name, long_queue(task.service) if task.is_long(checked) else task.service, checked)


def send(queue: str, waiting: Waiting, priority: int = _NEW) -> None:
    try:
        celery().send_task(
            waiting.task, (waiting.job,), queue=queue, priority=priority, headers={"ticket": waiting.ticket}
        )
    except (kombu.exceptions.OperationalError, *broker.BROKER_ERRORS):
        log.warning("The message was not sent, and is left to the sweeper", extra={"job": waiting.job})


def start(job: str, first: Step, **fields: Any) -> bool:
    """Records a job and queues it. False, with nothing changed, if the job exists."""
    if ticket := broker.jobs().create(job, first, **fields):
        log.info("Accepted", extra={"job": job, "task": first.task, "queue": first.queue})
        send(first.queue, Waiting(job, first.task, ticket))
    return bool(ticket)


def hand_back(job: str, owner: str) -> None:
    """To the front of its queue."""
    if released := broker.jobs().release(job, owner):
        send(*released, _RESCUED)


def _lists(queue: str) -> tuple[str, str]:
    return f"{_PREFIX}{queue}", f"{_PREFIX}{queue}:{_NEW}"


def depth(queue: str) -> int:
    return sum(broker.client().llen(name) for name in _lists(queue))


def front(queue: str) -> float:
    """The lowest ticket that is next in line, or infinity where nothing waits."""
    messages = (cast(str | None, broker.client().lindex(name, -1)) for name in _lists(queue))
    return min((json.loads(message)["headers"].get("ticket", 0) for message in messages if message), default=math.inf)


class Sweeper:
    """Queues again the jobs whose message or worker was lost: the queue has passed them, and nobody has their lease."""

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._suspects: set[Waiting] = set()

    def sweep(self) -> int:
        """A job must be found twice running, since any job is in that state for an instant. Returns how many were."""
        found = broker.jobs().unleased(self.queue, front(self.queue))
        lost = [waiting for waiting in found if waiting in self._suspects]
        self._suspects = set(found) - set(lost)
        for waiting in lost:
            log.warning("Rescued", extra={"job": waiting.job, "task": waiting.task, "queue": self.queue})
            send(self.queue, waiting, _RESCUED)
        return len(lost)
