"""A request that waits for its job holds a thread, and must never hold the last one, nor hold up a stop."""

import threading

from flask import current_app

from shared import broker
from shared.settings import GATEWAY_THREADS
from shared.store import Json

RUNNING = "SIXTEEN_RUNNING"  # in the app's config: a function that is false once the server is stopping
_places = threading.Semaphore(GATEWAY_THREADS - 32)


def await_job(job: str, seconds: float) -> Json:
    """The job as it stands, which may be before it has ended."""
    if not _places.acquire(blocking=False):
        return broker.jobs().get(job)
    try:
        return broker.jobs().wait(job, seconds, current_app.config.get(RUNNING, lambda: True))
    finally:
        _places.release()
