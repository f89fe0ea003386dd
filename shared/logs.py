"""Logs as JSON, one event a line. Each names its service and, during a job, that job."""

import contextlib
import logging
from collections.abc import Iterator
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

_job: ContextVar[str | None] = ContextVar("job", default=None)


def current_job() -> str | None:
    return _job.get()


@contextlib.contextmanager
def during(job: str) -> Iterator[None]:
    token = _job.set(job)
    try:
        yield
    finally:
        _job.reset(token)


def _name_job(record: logging.LogRecord) -> bool:
    if job := current_job():
        record.job = job
    return True


def configure(service: str) -> None:
    handler, names = logging.StreamHandler(), {"levelname": "level", "name": "logger"}
    handler.addFilter(_name_job)
    handler.setFormatter(
        JsonFormatter([*names, "message"], rename_fields=names, static_fields={"service": service}, timestamp="time")
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for package in ("services", "shared"):
        logging.getLogger(package).setLevel(logging.INFO)
