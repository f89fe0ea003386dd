"""Runs the Celery worker of one queue, or the scheduler: python -m shared.serve NAME

Celery's own command line would do, but it imports a shell, which costs each process 12 MB and a fifth of a second.
"""

import importlib
import sys

from shared.errors import SixteenError
from shared.settings import QUEUES

SCHEDULER = "scheduler"
CANNOT_START = "It cannot start. "  # begins the last line of its log, if it knows why


def command(name: str) -> list[str]:
    return [sys.executable, "-m", "shared.serve", name]


def serve(name: str) -> int:
    """Returns the exit status."""
    app = importlib.import_module(f"services.{name.partition('-')[0]}.tasks").app
    if name == SCHEDULER:
        app.Beat(quiet=True).run()
        return 0
    worker = app.Worker(queues=[name], quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True)
    worker.start()
    return int(worker.exitcode or 0)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in (*QUEUES, SCHEDULER):
        sys.exit(f"Name {SCHEDULER}, or one queue of {', '.join(QUEUES)}.")
    try:
        sys.exit(serve(sys.argv[1]))
    except SixteenError as error:
        sys.exit(f"{CANNOT_START}{error}")
