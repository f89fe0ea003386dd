"""Starts a worker that gives its memory back when idle, and keeps its pid: python -m shared.standby QUEUE

Most queues are seldom used. For those, this small process holds the worker's place until a job comes.
"""

import contextlib
import os
import sys
import time

from shared import broker, logs, process, serve
from shared.settings import PROMPT_QUEUES, settings

_WAY_BACK = "SIXTEEN_STANDBY"
_WAKING = 60  # seconds for which the queue still counts as served. A worker that cannot start is missed after that
_POLL = 0.1  # seconds
_PATIENCE = 15  # times SIXTEEN_IDLE_SECONDS, for a worker whose next job should not have to load its model again


def rest_if_idle(seconds: float, has_worked: bool) -> None:
    """Starts this process afresh, if it was started from here."""
    if queue := os.environ.get(_WAY_BACK):
        prompt = queue in PROMPT_QUEUES
        if seconds > settings().idle_seconds * (_PATIENCE if prompt else 1) and (has_worked or not prompt):
            os.execv(sys.executable, [sys.executable, "-m", "shared.standby", queue])


def _await_job(queue: str) -> None:
    logs.configure(queue)
    process.attend()
    due = 0.0
    while True:
        with contextlib.suppress(*broker.BROKER_ERRORS):
            if broker.jobs().count(queue):
                return
            if time.monotonic() > due:
                broker.announce(queue, _WAKING)
                due = time.monotonic() + 1
        time.sleep(_POLL)


def main(queue: str) -> None:
    if queue not in PROMPT_QUEUES:
        _await_job(queue)
    os.execve(sys.executable, serve.command(queue), os.environ | {_WAY_BACK: queue})


if __name__ == "__main__":
    main(sys.argv[1])
