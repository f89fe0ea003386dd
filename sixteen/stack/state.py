"""What is known of a running stack: where it listens, and which processes are its own."""

import contextlib
import dataclasses
import json
import os
from pathlib import Path

import psutil

from shared.exposure import address
from shared.settings import settings

MARKER = "SIXTEEN_STACK"
"""An environment variable that holds the home's path in every process of its stack, and in no other."""

SUPERVISOR = "supervisor"


def run_folder() -> Path:
    return settings().home / "run"


def log_file(service: str) -> Path:
    return settings().home / "logs" / f"{service}.log"


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and for the owner's eyes only: the broker's password is in these files."""
    draft = path.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
    draft.replace(path)


def _service_of(process: psutil.Process) -> str | None:
    with contextlib.suppress(psutil.Error):
        environment = process.environ()
        if environment.get(MARKER) == str(settings().home):
            return environment.get("SUPERVISOR_PROCESS_NAME", SUPERVISOR)
    return None


def processes() -> dict[str, list[psutil.Process]]:
    """This home's processes by service, eldest first. It finds those that a killed supervisor left, too."""
    found: dict[str, list[psutil.Process]] = {}
    for process in sorted(psutil.process_iter(["create_time"]), key=lambda process: process.info["create_time"] or 0):
        if service := _service_of(process):
            found.setdefault(service, []).append(process)
    return found


@dataclasses.dataclass(frozen=True)
class Running:
    supervisor: int  # its pid
    ports: dict[str, int]  # by program: the gateway's own, the broker's own, each other's for metrics
    hosts: dict[str, str] = dataclasses.field(default_factory=dict)  # of those that are not on 127.0.0.1

    def place(self, program: str) -> tuple[str, int]:
        """Where this machine reaches it."""
        host = self.hosts.get(program, "127.0.0.1")
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), self.ports[program]

    @property
    def url(self) -> str | None:
        return f"http://{address(*self.place('gateway'))}" if "gateway" in self.ports else None

    def save(self) -> None:
        write_private(run_folder() / "stack.json", json.dumps(dataclasses.asdict(self)))
        targets = [
            {"targets": [address(*self.place(program))], "labels": {"service": program.rstrip("-0123456789")}}
            for program in self.ports
            if program != "broker"
        ]
        write_private(run_folder() / "targets.json", json.dumps(targets))  # for Prometheus


def running() -> Running | None:
    """The stack, if it once became ready and its supervisor still lives."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError, psutil.Error):
        stack = Running(**json.loads((run_folder() / "stack.json").read_bytes()))
        if _service_of(psutil.Process(stack.supervisor)) == SUPERVISOR:
            return stack
    return None
