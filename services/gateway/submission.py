"""Turns a request into a job, and a job into a response."""

import functools
import hashlib
import json
import uuid
from collections.abc import Callable
from typing import Any

from flask import request
from flask_smorest import Blueprint
from marshmallow import Schema

from services.gateway import access, schemas, waiting
from shared import broker, queues
from shared.catalogues import Catalogues
from shared.errors import BusyError, ConflictError
from shared.jobs import ENDED, QUEUED
from shared.messages import Task
from shared.settings import settings
from shared.store import Json, Store, now

Reply = tuple[Json, int, dict[str, str]]

_LARGE = 100_000  # bytes
_LOCATION = {"Location": {"description": "Where the job is.", "schema": {"type": "string"}}}


def _forgetful(view: Callable[..., Reply]) -> Callable[..., Reply]:
    @functools.wraps(view)
    def answer(*arguments: Any, keep: bool, **options: Any) -> Reply:
        record, status, headers = view(*arguments, **options)
        if keep or record["status"] not in ENDED:
            return record, status, headers
        broker.jobs().drop(record["id"])
        return record, status, {}

    return answer


def makes(blueprint: Blueprint, job: type[Schema]) -> Callable[[Callable[..., Reply]], Any]:
    def decorate(view: Callable[..., Reply]) -> Any:
        view = blueprint.response(202, job, description="The job is under way.", headers=_LOCATION)(_forgetful(view))
        view = blueprint.alt_response(200, schema=job, description="The job has ended.", success=True)(view)
        return blueprint.arguments(schemas.JobQuery, location="query", as_kwargs=True)(view)

    return decorate


def with_artist(options: Json, needed: bool = False) -> Json:
    """With the artist's name as their catalogue has it. An unknown one is refused before any job is made."""
    if options["artist"] or needed:
        return options | {"artist": Catalogues(Store()).find(options["artist"])["artist"]}
    return options


def _check_memory() -> None:
    """A queue's limit counts jobs, so large ones could still outgrow the broker."""
    if (request.content_length or 0) > _LARGE and request.is_json and broker.memory() > settings().max_broker_bytes:
        raise BusyError(
            f"The broker holds over {settings().max_broker_bytes:,} bytes (SIXTEEN_MAX_BROKER_BYTES), so it takes no "
            "large request. Try again later, or send it in parts."
        )


def submit(task: Task, asked: object, message: Callable[[], Json], wait: float) -> Reply:
    """`asked` is what a retry with the same Idempotency-Key must repeat. Only a new job calls `message`."""
    jobs, key = broker.jobs(), request.headers.get("Idempotency-Key")
    job = hashlib.sha256(key.encode()).hexdigest()[:32] if key else uuid.uuid4().hex
    digest = hashlib.sha256(json.dumps([task.name, asked], sort_keys=True).encode()).hexdigest()

    if not (record := jobs.find(job) if key else {}):
        _check_memory()
        if not queues.start(job, queues.step(task, message()), digest=digest, admin=access.needs_admin()):
            record = jobs.get(job)  # another try with this key was quicker
    if record and record["digest"] != digest:
        raise ConflictError("This Idempotency-Key was used for a different request. Give each request its own.")

    try:
        record = waiting.await_job(job, wait)
    except broker.BROKER_ERRORS:  # the job is recorded, and its sender must learn its id
        accepted = {"id": job, "kind": task.verb, "service": task.service, "status": QUEUED, "created": now()}
        record = record or accepted | dict.fromkeys(("ended", "progress", "error", "result"))
    return record, 200 if record["status"] in ENDED else 202, {"Location": f"/v1/jobs/{job}"}
