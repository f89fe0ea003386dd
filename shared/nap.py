"""What a resting worker's process runs: it holds the worker's pid and port until the broker says that a job has come.

Five of these run on one machine, so it is started as a bare script, and uses only the standard library's smallest
parts. That takes 10 MB, where a client for Redis and a server for Prometheus take 36. `standby` prepares all it needs.
"""

import contextlib
import json
import os
import select
import socket
import sys
import time

METRICS = "SIXTEEN_LAST_METRICS"  # an environment variable: the text to answer Prometheus with
_HEAD = b"HTTP/1.0 200 OK\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n\r\n"


def _answer(server: socket.socket, metrics: bytes) -> None:
    with contextlib.suppress(OSError), server.accept()[0] as scraper:
        scraper.settimeout(1)
        if scraper.recv(1 << 16):
            scraper.sendall(_HEAD + metrics)


def _is_called(bell: socket.socket, servers: list[socket.socket], metrics: bytes, seconds: float) -> bool:
    """False if the time runs out or the broker hangs up."""
    deadline = time.monotonic() + seconds
    while ready := select.select([bell, *servers], [], [], max(0, deadline - time.monotonic()))[0]:
        if bell in ready:
            with contextlib.suppress(OSError):
                return bool(bell.recv(1))
            return False
        _answer(ready[0], metrics)
    return False


def nap(bell: int, host: str, port: int, seconds: float, work: list[str], again: list[str]) -> None:
    """`bell` is a subscribed connection. It ends by running the command `work`, or `again`."""
    metrics = os.environ.pop(METRICS, "").encode()
    with socket.socket(fileno=bell) as connection, contextlib.ExitStack() as held:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        servers = [held.enter_context(socket.create_server((host, port), family=family))] if port else []
        command = work if _is_called(connection, servers, metrics, seconds) else again
    os.execv(command[0], command)


if __name__ == "__main__":
    nap(**json.loads(sys.argv[1]))
