"""Real stacks, each in a home of its own, driven through the installed command."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
import servers

COMMAND = Path(sys.executable).with_name("sixteen")


class Home:
    def __init__(self, folder, **settings):
        self._held = contextlib.ExitStack()
        self.folder, self.port = folder, self._held.enter_context(servers.ports())
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SIXTEEN_")}
        self.set(home=folder, port=self.port, metrics_port=self.port + 1, generators=1, gate_verses=2)
        self.set(schedule="off", idle_seconds=3600, warm_seconds=3600)  # nothing happens by the clock unless asked
        self.set(**settings)
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=150, trust_env=False)

    def set(self, **settings):
        self.env |= {f"SIXTEEN_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder.parent} | options
        return subprocess.Popen([COMMAND, *map(str, arguments)], env=self.env, text=True, **options)

    def _finish(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            try:
                out, err = process.communicate(timeout=150)
            finally:
                process.kill()
        return process.returncode, out, err

    def run(self, *arguments, **options):
        code, out, err = self._finish(*arguments, **options)
        assert code == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def refusal(self, *arguments):
        """The one message of a command that must fail."""
        code, out, err = self._finish(*arguments)
        assert (code, out) == (1, ""), err
        assert "Traceback" not in err
        [message] = [line for line in err.splitlines() if line.startswith("Error: ")]
        return message

    def pids(self):
        return {name: service["pid"] for name, service in self.json("status")["services"].items()}

    def await_event(self, program, **fields):
        """In the log of any of a service's processes."""

        def logged():
            logs = [*self.folder.glob(f"logs/{program}.log"), *self.folder.glob(f"logs/{program}-[0-9].log")]
            lines = (line for log in logs for line in log.read_text().splitlines(keepends=True))
            events = (json.loads(line) for line in lines if line.startswith("{") and line.endswith("}\n"))
            return any(fields.items() <= event.items() for event in events)

        servers.until(logged)

    def await_job(self, job, condition=lambda record: record["ended"]):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            response = self.http.get(f"/v1/jobs/{job}", params={"wait": 0.2})
            if response.is_success and condition(response.json()):
                return response.json()
            time.sleep(0.05)
        raise AssertionError(response.text)

    def close(self):
        with self._held, contextlib.closing(self.http):
            self.run("down")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """After `sixteen demo`. The home's name is one that a configuration file could trip on."""
    home = Home(tmp_path_factory.mktemp("stack") / "it's 100% my; hömé", generators=2, chore_seconds=1)
    try:
        home.demo = home.json("demo")
        yield home
    finally:
        home.close()


@pytest.fixture(scope="session")
def new_home():
    return Home


@pytest.fixture
def homes(tmp_path):
    """Makes homes in which nothing is running yet."""
    with contextlib.ExitStack() as made:
        yield lambda name, **settings: made.enter_context(contextlib.closing(Home(tmp_path / name, **settings)))


@pytest.fixture
def fresh(homes):
    return homes("home")


@pytest.fixture
def loaded(fresh, trained_copy):
    """Nothing is running here yet, but the artist `trap` has a model."""
    fresh.folder.mkdir()
    trained_copy.root.rename(fresh.folder / "store")
    return fresh
