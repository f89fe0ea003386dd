"""What every service's process does in the background."""

import ctypes
import gc
import logging
import threading
import time
from collections.abc import Callable

import prometheus_client

from shared.settings import settings
from shared.store import Store

log = logging.getLogger(__name__)


def attempt(action: Callable[[], object]) -> None:
    try:
        action()
    except Exception:
        log.exception("A background task failed, and will run again")


def every(seconds: float, action: Callable[[], object]) -> None:
    """Now, and then after each pause, on a thread that outlives any failure."""

    def repeat() -> None:
        while True:
            attempt(action)
            time.sleep(seconds)

    threading.Thread(target=repeat, daemon=True).start()


def shrink() -> None:
    """Hands freed memory back to the system, which glibc does only when asked."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def attend() -> None:
    """Serves this process's metrics, and clears its host of what the store no longer needs."""
    every(settings().chore_seconds, Store().tidy)
    if port := settings().metrics_port:
        prometheus_client.start_http_server(port, settings().metrics_bind)
