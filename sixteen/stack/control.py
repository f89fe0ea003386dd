"""Starts, stops and inspects the local stack."""

import contextlib
import itertools
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Container, Iterator
from datetime import UTC, datetime

import httpx
import psutil

from shared.errors import ConflictError, SixteenError, UnavailableError
from shared.exposure import address, check_exposure
from shared.schedule import next_run
from shared.serve import CANNOT_START
from shared.settings import PROMPT_QUEUES, SERVICES, settings
from shared.store import Json, Store
from sixteen.output import notice
from sixteen.stack import broker_server, state
from sixteen.stack.programs import programs, supervisor_config

_START_TIMEOUT, _STOP_TIMEOUT = 90, 25  # seconds


@contextlib.contextmanager
def _exclusive() -> Iterator[None]:
    """One `up` or `down` at a time in each home."""
    from filelock import FileLock  # slow to import, and of no use once the stack is up

    for name in ("", "run", "logs", "broker", "store"):
        (settings().home / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(state.run_folder() / "lock"):
        yield


def _claim_ports(hosts: dict[str, str]) -> dict[str, int]:
    """All but the gateway's are any free ports, or else those from SIXTEEN_METRICS_PORT up."""
    first = settings().metrics_port
    others = itertools.count(first) if first else itertools.repeat(0)
    ports = {}
    with contextlib.ExitStack() as sockets:
        for program, host in hosts.items():
            port = settings().port if program == "gateway" else next(others)
            try:
                family = socket.AF_INET6 if ":" in host else socket.AF_INET
                ports[program] = sockets.enter_context(socket.create_server((host, port), family=family)).getsockname()[
                    1
                ]
            except OSError as error:
                prefix = "SIXTEEN_" if program == "gateway" else "SIXTEEN_METRICS_"
                raise ConflictError(
                    f"Port {port} cannot be used on {host} ({os.strerror(error.errno or 0)}). "
                    f"Stop the program that has it, or choose another with {prefix}PORT or {prefix}BIND."
                ) from error
    return ports


def _check_settings() -> None:
    """Here, where the user sees the message, and not in a service's log."""
    chosen = settings()
    if set(chosen.services) != set(SERVICES) and not chosen.redis_url:
        raise SixteenError(
            "SIXTEEN_SERVICES leaves some services to other hosts. Set SIXTEEN_REDIS_URL to their broker."
        )
    if "gateway" in chosen.services:
        check_exposure([chosen.bind])
    next_run(chosen.schedule, datetime.now(UTC))
    Store().latest("bases")


def _launch() -> state.Running:
    folder, redis_url, server = state.run_folder(), settings().redis_url, None
    hosts = {name: settings().bind if name == "gateway" else settings().metrics_bind for name in programs()}
    ports = _claim_ports(hosts if redis_url else hosts | {"broker": "127.0.0.1"})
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
    return state.Running(supervisor.pid, ports, hosts)


def _listening(place: tuple[str, int]) -> bool:
    with contextlib.suppress(OSError), socket.create_connection(place, 1):
        return True
    return False


def _silent(stack: state.Running, excused: Container[str] = ()) -> str | None:
    for service in reversed(stack.ports):  # the broker first: the others wait for it
        if service not in excused and not _listening(stack.place(service)):
            return f"The {service} is not running. Its log is {state.log_file(service)}."
    return None


def _problem(stack: state.Running, excused: Container[str] = ()) -> str | None:
    """Why the stack is not ready, if it is not. A worker does not listen while it comes off standby."""
    if (silent := _silent(stack, excused)) or not stack.url:
        return silent
    try:
        response = httpx.get(f"{stack.url}/readyz", timeout=10, trust_env=False, verify=False)
    except httpx.TransportError:
        return f"The gateway does not answer. Its log is {state.log_file('gateway')}."
    return None if response.is_success else str(response.json()["error"]["message"])


def _lives(pid: int) -> bool:
    """By its pid: a process that is just starting does not yet show the stack's marker."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _why_stopping(service: str) -> str:
    log = state.log_file(service)
    reasons = [line for line in log.read_text(errors="replace").splitlines()[-5:] if line.startswith(CANNOT_START)]
    reason = reasons[-1].removeprefix(CANNOT_START) if reasons else f"Its log is {log}."
    return f"The {service} keeps stopping. {reason}"


def _await_ready(stack: state.Running) -> None:
    """Gives up early if the supervisor is gone, or has had to start some service three times."""
    deadline = time.monotonic() + _START_TIMEOUT
    seen: dict[str, set[int]] = {}
    whole = set(stack.ports) >= set(SERVICES)  # else /readyz waits for other hosts, which may be started later
    while problem := _problem(stack) if whole else _silent(stack):
        for service, members in state.processes().items():
            seen.setdefault(service, set()).add(members[0].pid)
        if not _lives(stack.supervisor):
            raise UnavailableError(f"The supervisor stopped. Its log is {state.log_file(state.SUPERVISOR)}.")
        if failing := [service for service, pids in seen.items() if len(pids) >= 3]:
            raise UnavailableError(_why_stopping(failing[0]))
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
        _check_settings()
        _stop()
        notice(f"Starting the local stack in {settings().home}. `sixteen down` stops it.")
        try:
            _await_ready(stack := _launch())
        except BaseException:
            _stop()
            raise
        stack.save()
        return stack


def refuse_other_settings() -> None:
    """Or else `up` would call a stack ready that lacks, say, the tokens that were set since it started."""
    if stack := state.running():
        given = psutil.Process(stack.supervisor).environ()
        names = {f"SIXTEEN_{field.upper()}" for field in vars(settings()).keys() - {"home", "url", "token"}}
        if changed := sorted(name for name in names if os.environ.get(name) not in (None, "", given.get(name))):
            raise ConflictError(
                f"The stack is running without your {' and '.join(changed)}. Run `sixteen down`, then `sixteen up`."
            )


def down() -> bool:
    """Whether anything was running."""
    if not state.run_folder().exists():  # the home may have been deleted under its stack
        return _stop()
    with _exclusive():
        return _stop()


def status() -> Json:
    stack, found = state.running(), state.processes()
    ports = stack.ports if stack else {}
    services = {
        service: {
            "pid": found[service][0].pid if service in found else None,
            "metrics_url": f"http://{address(*stack.place(service))}/metrics"
            if stack and service != "broker"
            else None,
            "log": str(state.log_file(service)),
        }
        for service in dict.fromkeys(["broker", *(ports or programs())])
    }
    problem = (
        _problem(stack, found.keys() - {"broker", "gateway", "scheduler", *PROMPT_QUEUES})
        if stack
        else "The local stack is not running. `sixteen up` starts it."
    )
    summary = {"running": bool(stack), "ready": not problem, "problem": problem, "url": stack and stack.url}
    return summary | {"home": str(settings().home), "services": services}
