"""Turns a request into a job, and a job into a response."""

import hashlib
import json
import uuid
from collections.abc import Callable

from flask import request

from shared import broker
from shared.errors import BusyError, ConflictError
from shared.jobs import ENDED, QUEUED
from shared.messages import Task
from shared.settings import settings
from shared.store import Json

Reply = tuple[Json, int, dict[str, str]]


def submit(task: Task, asked: object, message: Callable[[], Json], wait: float) -> Reply:
    """`asked` is what a retry with the same Idempotency-Key must repeat. Only a new job calls `message`."""
    jobs, key = broker.jobs(), request.headers.get("Idempotency-Key")
    job = hashlib.sha256(key.encode()).hexdigest()[:32] if key else uuid.uuid4().hex
    digest = hashlib.sha256(json.dumps([task.name, asked], sort_keys=True).encode()).hexdigest()

    record = jobs.find(job) if key else {}
    if record and record["digest"] != digest:
        raise ConflictError("This Idempotency-Key was used for a different request. Give each request its own.")
    if not record:
        if broker.queue_length(task.service) >= settings().max_queue:
            raise BusyError(
                f"{settings().max_queue:,} jobs are waiting for the {task.service} (SIXTEEN_MAX_QUEUE). "
                "Try again later."
            )
        jobs.create(job, task, digest, message())
        record = jobs.get(job)
    if record["status"] == QUEUED:  # a retry sends again, in case the first try was cut off; the task still runs once
        broker.send(task, job, record["message"])

    record = jobs.wait(job, wait)
    return record, 200 if record["status"] in ENDED else 202, {"Location": f"/v1/jobs/{job}"}
