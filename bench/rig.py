"""Drives and watches a local stack from outside, as a client that retries and an operator who reads logs would."""

import contextlib
import functools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import PIPE
from typing import Any, TypeVar

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from shared.catalogues import DEMO_ARTIST
from shared.errors import SixteenError
from shared.store import Json

T = TypeVar("T")
_LONGEST_WAIT = 600  # seconds, that the API allows


class FaultError(Exception):
    """A promise was broken."""


class RefusedError(FaultError):
    """A request could not be met, and Sixteen said why."""


def expect(held: object, promise: str) -> None:
    if not held:
        raise FaultError(f"It is not so that {promise}.")


class Rig:
    def __init__(self, environment: dict[str, str], seconds: float, artist: str) -> None:
        self.artist = artist
        self.home, self._environment = Path(environment["SIXTEEN_HOME"]), environment
        self.url = f"http://127.0.0.1:{environment['SIXTEEN_PORT']}"
        self._http = httpx.Client(base_url=self.url, trust_env=False)
        self._deadline = time.monotonic() + seconds
        self._read: Counter[Path] = Counter()
        self._events: Counter[tuple[str, str]] = Counter()
        self._held: dict[str, set[str]] = defaultdict(set)
        self._finished = 0
        self._command: int | None = None  # its pid

    def close(self) -> None:
        self._http.close()

    def until(self, condition: Callable[[], T | None], what: str) -> T:
        while not (value := condition()):
            if time.monotonic() > self._deadline:
                raise FaultError(f"The time ran out while waiting for {what}.")
            time.sleep(0.05)
        return value

    def command(self, *arguments: object, text: str = "") -> str:
        """What `sixteen` prints, given `text` to read."""
        command = [str(Path(sys.executable).with_name("sixteen")), *map(str, arguments)]
        with subprocess.Popen(command, env=self._environment, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as run:
            self._command = run.pid
            out, err = run.communicate(text)
            self._command = None
        expect(not run.returncode, f"`sixteen {arguments[0]}` worked ({err.strip()[-250:]})")
        return out

    def sixteen(self, *arguments: str) -> Json:
        return dict(json.loads(self.command(*arguments, "--json")))

    def get(self, path: str, **query: str) -> bytes:
        return self._http.get(path, params=query, timeout=_LONGEST_WAIT).raise_for_status().content

    def post(self, path: str, **options: Any) -> Json:
        """A job's result, by one request that waits for it and is not tried again."""
        response = self._http.post(path, params={"wait": _LONGEST_WAIT}, timeout=_LONGEST_WAIT + 10, **options)
        job = response.json()
        if job["error"] and job["error"]["code"] == SixteenError.code:
            raise RefusedError(job["error"]["message"])
        expect(job.get("status") == "done", f"POST {path} was done ({job['error']})")
        return dict(job["result"])

    def processes(self) -> set[psutil.Process]:
        """The supervisor, any command that is running, and all under them."""
        roots, found = [self._command], set()
        with contextlib.suppress(FileNotFoundError):
            roots.append(json.loads((self.home / "run" / "stack.json").read_bytes())["supervisor"])
        for pid in filter(None, roots):
            with contextlib.suppress(psutil.NoSuchProcess):
                found |= {root := psutil.Process(pid), *root.children(recursive=True)}
        return found

    def services(self) -> dict[str, Json]:
        return dict(self.sixteen("status")["services"])

    @functools.cached_property
    def _urls(self) -> dict[str, str]:
        return {name: service["metrics_url"] for name, service in self.services().items()}

    def pid(self, name: str) -> int:
        return int(self.until(lambda: self.services()[name]["pid"], f"the {name} to run"))

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = {"Idempotency-Key": uuid.uuid4().hex}

        def attempt() -> httpx.Response | None:
            with contextlib.suppress(httpx.TransportError):
                response = self._http.request(method, path, headers=headers, timeout=30, **options)
                return None if response.status_code == 503 else response
            return None

        return self.until(attempt, f"an answer to {method} {path}")

    def job(self, job: str, wait: float = 0) -> Json:
        response = self.request("GET", f"/v1/jobs/{job}", params={"wait": wait})
        expect(response.is_success, f"job {job} is still known ({response.text})")
        return dict(response.json())

    def ended(self, job: str) -> Json:
        return self.until(lambda: (record := self.job(job, 5))["ended"] and record, f"job {job} to end")

    def submit(self, path: str, **options: Any) -> str:
        response = self.request("POST", path, **options)
        expect(response.is_success, f"POST {path} was accepted ({response.text})")
        return str(response.json()["id"])

    def finish(self, path: str, **body: Any) -> Json:
        return self.ended(self.submit(path, json=body))

    def verse(self) -> Json:
        job = self.finish("/v1/verses", artist=self.artist, lines=4, seed=1)
        expect(job["result"], f"a verse was written ({job['error']})")
        return dict(job["result"]["verses"][0])

    def endings(self) -> int:
        """How many times the broker has ended a job."""

        def count() -> list[float] | None:
            with contextlib.suppress(httpx.TransportError):
                families = text_string_to_metric_families(self._http.get(self._urls["scheduler"]).text)
                return [
                    sample.value for family in families if family.name == "sixteen_jobs" for sample in family.samples
                ]
            return None

        return int(sum(self.until(count, "the scheduler's metrics")))

    @staticmethod
    def runs(pid: int) -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return False

    def is_back(self, name: str, old: int) -> bool:
        with contextlib.suppress(httpx.TransportError):
            answers = self._http.get(self._urls[name] or "/v1/jobs").is_success
            return answers and self.services()[name]["pid"] not in (old, None)
        return False

    def _catch_up(self) -> None:
        for file in self.home.glob("logs/*.log"):
            with file.open("rb") as lines:
                lines.seek(self._read[file])
                for line in (line for line in lines if line.endswith(b"\n")):
                    self._read[file] += len(line)
                    with contextlib.suppress(ValueError, KeyError, TypeError):
                        event = json.loads(line)
                        self._events[event["job"], event["message"]] += 1
                        self._finished += event["message"] == "Ended"
                        if event["message"] == "Started":
                            self._held[file.stem].add(event["job"])
                        elif event["message"] == "Ended":
                            self._held[file.stem].discard(event["job"])

    def held(self, name: str) -> set[str]:
        """The jobs that a worker has started and not ended."""
        self._catch_up()
        return set(self._held[name])

    def forget(self, name: str) -> None:
        self._held[name].clear()

    def starts(self, job: str) -> int:
        self._catch_up()
        return self._events[job, "Started"]

    def finished(self) -> int:
        """Tasks, in all."""
        self._catch_up()
        return self._finished


@contextlib.contextmanager
def own_stack(seconds: float, within: Path | None = None, **settings: str) -> Iterator[Rig]:
    """An empty home, with nothing of the user's own settings. Whatever is started there is stopped at the end."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(dir=within) as home:
        own = {"home": home, "port": str(port), "schedule": "off", **settings}
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SIXTEEN_")}
        environment |= {f"SIXTEEN_{name.upper()}": value for name, value in own.items()}
        with contextlib.closing(rig := Rig(environment, seconds, DEMO_ARTIST)):
            try:
                yield rig
            finally:
                rig.sixteen("down")
