"""Starts, stops and inspects the local stack."""

import contextlib
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator

import httpx
import psutil

from shared.errors import ConflictError, UnavailableError
from shared.settings import WORKERS, settings
from shared.store import Json
from sixteen.output import notice
from sixteen.stack import broker_server, state
from sixteen.stack.programs import supervisor_config

_START_TIMEOUT, _STOP_TIMEOUT = 90, 15  # seconds


@contextlib.contextmanager
def _exclusive() -> Iterator[None]:
    """One `up` or `down` at a time in each home."""
    from filelock import FileLock  # slow to import, and of no use once the stack is up

    for name in ("", "run", "logs", "broker", "store"):
        (settings().home / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(state.run_folder() / "lock"):
        yield


def _claim_ports(services: list[str]) -> dict[str, int]:
    with contextlib.ExitStack() as sockets:
        try:
            sockets.enter_context(socket.create_server(("127.0.0.1", port := settings().port)))
        except OSError as error:
            raise ConflictError(
                f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). "
                "Stop the program that has it, or choose another with SIXTEEN_PORT."
            ) from error
        free = [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in services]
        return {"gateway": port, **dict(zip(services, free, strict=True))}


def _launch() -> state.Running:
    folder, redis_url, server = state.run_folder(), settings().redis_url, None
    ports = _claim_ports([*WORKERS] if redis_url else [*WORKERS, "broker"])
    if redis_url:
        broker_server.check_reachable(redis_url)
    else:
        server, password = broker_server.find_server(), secrets.token_hex(24)
        state.write_private(folder / "broker.conf", broker_server.server_config(ports["broker"], password))
        redis_url = f"redis://:{password}@127.0.0.1:{ports['broker']}"
    state.write_private(folder / "supervisord.conf", supervisor_config(ports, server))
    home = str(settings().home)
    with state.log_file(state.SUPERVISOR).open("ab") as log:
        supervisor = subprocess.Popen(
            [sys.executable, "-m", "supervisor.supervisord", "--configuration=supervisord.conf"],
            cwd=folder,
            env=os.environ | {state.MARKER: home, "SIXTEEN_HOME": home, "SIXTEEN_REDIS_URL": redis_url},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    return state.Running(supervisor.pid, ports)


def _listening(port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


def _problem(stack: state.Running) -> str | None:
    """Why the stack is not ready, if it is not."""
    for service, port in reversed(stack.ports.items()):  # the broker first: the others wait for it
        if not _listening(port):
            return f"The {service} is not running. Its log is {state.log_file(service)}."
    try:
        response = httpx.get(f"{stack.url}/readyz", timeout=10, trust_env=False, verify=False)
    except httpx.TransportError:
        return f"The gateway does not answer. Its log is {state.log_file('gateway')}."
    return None if response.is_success else str(response.json()["error"]["message"])


def _await_ready(stack: state.Running) -> None:
    """Gives up early if the supervisor is gone, or has had to start some service three times."""
    deadline = time.monotonic() + _START_TIMEOUT
    seen: dict[str, set[int]] = {}
    while problem := _problem(stack):
        found = state.processes()
        for service, members in found.items():
            seen.setdefault(service, set()).add(members[0].pid)
        if state.SUPERVISOR not in found:
            raise UnavailableError(f"The supervisor stopped. Its log is {state.log_file(state.SUPERVISOR)}.")
        if failing := [service for service, pids in seen.items() if len(pids) >= 3]:
            raise UnavailableError(f"The {failing[0]} keeps stopping. Its log is {state.log_file(failing[0])}.")
        if time.monotonic() > deadline:
            raise UnavailableError(f"The stack was not ready after {_START_TIMEOUT} seconds. {problem}")
        time.sleep(0.1)


def _stop() -> bool:
    """Asks the supervisor, or its orphans, to stop. Whatever is left after a while is killed."""
    found = state.processes()
    anything, deadline = bool(found), time.monotonic() + _STOP_TIMEOUT
    for process in found.get(state.SUPERVISOR) or [process for members in found.values() for process in members]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
    while found := state.processes():
        if time.monotonic() > deadline:
            for process in (process for members in found.values() for process in members):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        time.sleep(0.05)
    return anything


def up() -> state.Running:
    """Returns once the stack is ready. A start that fails leaves nothing running."""
    with _exclusive():
        if stack := state.running():
            _await_ready(stack)
            return stack
        _stop()
        notice(f"Starting the local stack in {settings().home}. `sixteen down` stops it.")
        try:
            _await_ready(stack := _launch())
        except BaseException:
            _stop()
            raise
        stack.save()
        return stack


def down() -> bool:
    """Whether anything was running."""
    if not state.run_folder().exists():
        return False
    with _exclusive():
        return _stop()


def status() -> Json:
    stack, found = state.running(), state.processes()
    ports = stack.ports if stack else {}
    services = {
        service: {
            "pid": found[service][0].pid if service in found else None,
            "metrics_url": f"http://127.0.0.1:{ports[service]}/metrics" if stack and service != "broker" else None,
            "log": str(state.log_file(service)),
        }
        for service in ("broker", "gateway", *WORKERS)
    }
    problem = _problem(stack) if stack else "The local stack is not running. `sixteen up` starts it."
    summary = {"running": bool(stack), "ready": not problem, "problem": problem, "url": stack and stack.url}
    return summary | {"home": str(settings().home), "services": services}
