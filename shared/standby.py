"""Holds a seldom used worker's place, in a fraction of its memory: python -m shared.standby QUEUE

When a job comes, this process becomes the worker. Once idle, the worker becomes this again, with the same pid.
"""

import contextlib
import os
import sys
import time

from shared import broker, logs, process, serve

_WAY_BACK = "SIXTEEN_STANDBY"
_WAKING = 60  # seconds for which the queue still counts as served. A worker that cannot start is missed after that
_POLL = 0.1  # seconds


def rest() -> None:
    """Returns only in a worker that was not started from here."""
    if queue := os.environ.get(_WAY_BACK):
        os.execv(sys.executable, [sys.executable, "-m", "shared.standby", queue])


def _await_job(queue: str) -> None:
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
    logs.configure(queue)
    process.attend()
    _await_job(queue)
    os.execve(sys.executable, serve.command(queue), os.environ | {_WAY_BACK: queue})


if __name__ == "__main__":
    main(sys.argv[1])
