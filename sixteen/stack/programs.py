"""What supervisord runs."""

import shlex
import sys

from shared.settings import WORKERS

_THREADS = {"ingest": 1, "trainer": 1, "generator": 4, "evaluator": 2}
# NumPy's products here are small. Its idle threads would spin on the cores that other requests need.
_ONE_THREAD = ",OPENBLAS_NUM_THREADS=1,OMP_NUM_THREADS=1"
_GATEWAY_THREADS = 256  # each client that waits for a job holds one


def _program(name: str, command: list[str], directory: str = "run", environment: str = "") -> str:
    # Paths start from the run folder, since a home's name may hold anything.
    return f"""
[program:{name}]
command = {shlex.join(command).replace("%", "%%")}
directory = ../{directory}
environment = {environment}
autorestart = true
startretries = 1000
stopwaitsecs = 5
killasgroup = true
redirect_stderr = true
stdout_logfile = ../logs/{name}.log
stdout_logfile_maxbytes = 10MB
stdout_logfile_backups = 2
"""


def supervisor_config(ports: dict[str, int], broker: str | None) -> str:
    """`broker` is the server to run, unless the user supplies one. It starts first and stops last."""
    python = [sys.executable, "-m"]
    gateway = [*python, "gunicorn", "services.gateway.app:create_app()", f"--bind=127.0.0.1:{ports['gateway']}"]
    gateway += [f"--threads={_GATEWAY_THREADS}", "--graceful-timeout=2", "--no-control-socket"]
    sections = [_program("gateway", gateway)]
    for service in WORKERS:
        worker = [*python, "celery", "--quiet", f"--app=services.{service}.tasks", "worker", f"--queues={service}"]
        worker += [f"--hostname={service}", "--pool=threads", f"--concurrency={_THREADS[service]}"]
        worker += ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        environment = f"SIXTEEN_METRICS_PORT={ports[service]}" + _ONE_THREAD * (service != "trainer")
        sections.append(_program(service, worker, environment=environment))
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
programs = gateway,{",".join(WORKERS)}
{"".join(sections)}"""
