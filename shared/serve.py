"""Starts the Celery worker of one queue: python -m shared.serve QUEUE"""

import os
import sys

from shared.settings import QUEUES


def command(queue: str) -> list[str]:
    worker = [sys.executable, "-m", "celery", "--quiet", f"--app=services.{queue.partition('-')[0]}.tasks", "worker"]
    return [*worker, f"--queues={queue}", "--without-gossip", "--without-mingle", "--without-heartbeat"]


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in QUEUES:
        sys.exit(f"Name one queue of {', '.join(QUEUES)}.")
    os.execv(sys.executable, command(sys.argv[1]))
