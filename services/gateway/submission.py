"""Turns a request into a job, and a job into a response."""

import hashlib
import json
import uuid
from collections.abc import Callable
from typing import Any

from flask import request
from flask_smorest import Blueprint
from marshmallow import Schema

from services.gateway import schemas
from shared import broker
from shared.catalogues import Catalogues
from shared.errors import BusyError, ConflictError
from shared.jobs import ENDED, QUEUED
from shared.messages import Task
from shared.settings import settings
from shared.store import Json, Store

Reply = tuple[Json, int, dict[str, str]]

_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string"},
    "description": "A retry with the same key and request returns the first job.",
}
_LOCATION = {"Location": {"description": "Where the job is.", "schema": {"type": "string"}}}


def makes(blueprint: Blueprint, job: type[Schema]) -> Callable[[Callable[..., Reply]], Any]:
    def decorate(view: Callable[..., Reply]) -> Any:
        view = blueprint.response(202, job, description="The job is under way.", headers=_LOCATION)(view)
        view = blueprint.alt_response(200, schema=job, description="The job has ended.", success=True)(view)
        view = blueprint.arguments(schemas.WaitQuery, location="query", as_kwargs=True)(view)
        return blueprint.doc(parameters=[_IDEMPOTENCY_KEY])(view)

    return decorate


def with_artist(options: Json, needed: bool = False) -> Json:
    """With the artist's name as their catalogue has it. An unknown one is refused before any job is made."""
    if options["artist"] or needed:
        return options | {"artist": Catalogues(Store()).find(options["artist"])["artist"]}
    return options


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
