"""What supervisord runs."""

import os
import shlex
import sys

from shared import serve
from shared.settings import QUEUES, settings

_MAX_GENERATORS = 3  # by default. Each holds a base
# NumPy's products here are small. Its idle threads would spin on the cores that other requests need.
_ONE_THREAD = ",OPENBLAS_NUM_THREADS=1,OMP_NUM_THREADS=1"
# Memory that is freed in a thread's own arena, or in part of a huge page, does not go back to the system.
_THRIFTY = ",MALLOC_ARENA_MAX=1,NUMPY_MADVISE_HUGEPAGE=0"
_PYTHON = [sys.executable, "-m"]


def _worker(queue: str, *role: str) -> list[str]:
    return [*_PYTHON, "shared.standby", queue, *role]


def programs() -> dict[str, list[str]]:
    """This host's, by name."""
    generators = settings().generators or min(os.cpu_count() or 1, _MAX_GENERATORS)
    every = {
        "gateway": [*_PYTHON, "gunicorn", "--config=python:services.gateway.server"],
        **{queue: _worker(queue) for queue in QUEUES},
        **{f"generator-{number}": _worker("generator", "spare") for number in range(2, generators + 1)},
        "scheduler": serve.command(serve.SCHEDULER),
    }
    return {name: command for name, command in every.items() if name.partition("-")[0] in settings().services}


def _environment(name: str, port: int) -> str:
    return f"SIXTEEN_METRICS_PORT={port}" + (_ONE_THREAD + _THRIFTY) * (name != "trainer")


def _program(name: str, command: list[str], directory: str = "run", environment: str = "") -> str:
    # Paths start from the run folder, since a home's name may hold anything.
    return f"""
[program:{name}]
command = {shlex.join(command).replace("%", "%%")}
directory = ../{directory}
environment = {environment}
autorestart = true
startretries = 1000
stopwaitsecs = 10
killasgroup = true
redirect_stderr = true
stdout_logfile = ../logs/{name}.log
stdout_logfile_maxbytes = 10MB
stdout_logfile_backups = 2
"""


def supervisor_config(ports: dict[str, int], broker: str | None) -> str:
    """`broker` is the server to run, unless the user supplies one. It starts first and stops last."""
    sections = [
        _program(name, command, environment=_environment(name, ports[name])) for name, command in programs().items()
    ]
    if broker:
        sections.append(_program("broker", [broker, "../run/broker.conf"], "broker") + "priority = 1\n")
    return f"""\
[supervisord]
nodaemon = true
silent = true
umask = 077
logfile = ../logs/supervisor.log
logfile_maxbytes = 10MB
logfile_backups = 2

[group:services]
programs = {",".join(programs())}
{"".join(sections)}"""
