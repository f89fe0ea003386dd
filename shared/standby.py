"""Starts a worker that gives its memory back when idle, and keeps its pid: python -m shared.standby QUEUE [spare]

Most queues are seldom used, and their workers are large. Between jobs, such a worker's process runs `nap` instead.
A spare is a further worker for a queue that must answer at once. It naps only where the idle stack would be too large,
and until a job has to wait.
"""

import contextlib
import json
import os
import sys
import time

from prometheus_client import REGISTRY, generate_latest

from shared import broker, logs, nap, process, serve
from shared.jobs import WAKING
from shared.settings import PROMPT_QUEUES, settings
from shared.store import Store

_WAY_BACK = "SIXTEEN_STANDBY"
_SPARE = "SIXTEEN_SPARE"
_RETRY = 0.1  # seconds
_LONGEST_NAP = 3600  # seconds
_MOST_METRICS = 120_000  # bytes, that an environment variable can hold


def _last_metrics() -> str:
    """The worker's counts stay on show, so that Prometheus sees its last task. Its gauges would go stale."""
    families = [family for family in REGISTRY.collect() if family.name.startswith("sixteen_")]
    counts = [sample.name for family in families if family.type != "gauge" for sample in family.samples]
    text = generate_latest(REGISTRY.restricted_registry([*counts, "process_start_time_seconds"]))
    return text.decode() if len(text) < _MOST_METRICS else ""


def _nap(queue: str) -> None:
    """Returns only if the queue has a job."""
    chosen = settings()
    with broker.subscription(queue, backlog=_SPARE in os.environ) as bell:
        plan = {
            "bell": bell,
            "host": chosen.metrics_bind,
            "port": chosen.metrics_port,
            "seconds": chosen.chore_seconds if chosen.store else _LONGEST_NAP,  # copies of deleted lyrics must go soon
            "work": serve.command(queue),
            "again": [sys.executable, "-m", "shared.standby", queue],
        }
        environment = os.environ | {nap.METRICS: _last_metrics()}
        if not broker.jobs().count(queue):  # any later job rings the bell
            os.set_inheritable(bell, True)
            os.execve(sys.executable, [sys.executable, "-I", "-S", nap.__file__, json.dumps(plan)], environment)


def _stack_bytes() -> int:
    """Resident, in the supervisor and all under it."""
    import psutil  # only a spare needs it

    total, supervisor = 0, psutil.Process(os.getppid())
    for member in (supervisor, *supervisor.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += member.memory_info().rss
    return total


def rest_if_spare() -> None:
    if _SPARE in os.environ and _stack_bytes() > settings().idle_bytes:
        _nap(os.environ[_WAY_BACK])


def rest_if_idle(seconds: float, has_worked: bool) -> None:
    """If this process was started from here. A worker that must answer at once only starts afresh, and much later."""
    if not (queue := os.environ.get(_WAY_BACK)):
        return
    if queue in PROMPT_QUEUES:
        if has_worked and seconds > settings().warm_seconds:
            os.execv(sys.executable, serve.command(queue))
    elif seconds > settings().idle_seconds and not broker.jobs().count(queue):
        _nap(queue)


def _await_job(queue: str) -> None:
    logs.configure(queue)
    process.attempt(Store().tidy)
    while True:
        with contextlib.suppress(*broker.BROKER_ERRORS):
            if _SPARE not in os.environ:
                broker.announce(queue, WAKING)
            return _nap(queue)
        time.sleep(_RETRY)


def main(queue: str, spare: str = "") -> None:
    was_napping = _WAY_BACK in os.environ
    os.environ.update({_WAY_BACK: queue} | ({_SPARE: spare} if spare else {}))
    if was_napping or queue not in PROMPT_QUEUES:
        _await_job(queue)
    os.execv(sys.executable, serve.command(queue))


if __name__ == "__main__":
    main(*sys.argv[1:])
