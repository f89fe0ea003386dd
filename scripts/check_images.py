"""Runs what the containers would, without a container engine: python -m scripts.check_images

Each image's install commands, as the Dockerfile has them, fill a clean environment. Each service is then started
there by its command in docker-compose.yml, on loopback and not as root, must pass its health check, and does its part
of the main job. It needs docker-compose and a redis-server, which scripts/test installs.
"""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shared.store import Json

_ROOT = Path(__file__).parents[1]
_TOOLS = Path(sys.prefix, "bin")
_USER: dict[str, Any] = {"user": 10001, "group": 10001, "extra_groups": []} if os.geteuid() == 0 else {}
_SAMPLE = _ROOT / "sixteen" / "sample" / "trap"


def _context(folder: Path) -> dict[str, Json]:
    """Copies what .dockerignore lets through, and returns the services."""
    kept = re.findall(r"^!(.*)", (_ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for name in [*kept, "docker-compose.yml", "deploy/make-secrets"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (_ROOT / name).is_dir() else shutil.copy)(_ROOT / name, folder / name)
    subprocess.run(folder / "deploy" / "make-secrets", check=True, capture_output=True)
    config = subprocess.check_output([_TOOLS / "docker-compose", "config", "--format=json"], cwd=folder, env={})
    return dict(json.loads(config.replace(b"$$", b"$"))["services"])


def _install(context: Path, service: str, target: Path) -> None:
    for command in re.findall(r"^RUN (deploy/install .*)", (_ROOT / "deploy" / "Dockerfile").read_text(), re.MULTILINE):
        arguments = os.environ | {"SERVICE": service, "HARDWARE": "cpu"}
        subprocess.run(command.replace("/opt/sixteen", str(target)), shell=True, cwd=context, env=arguments, check=True)
    size = sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    print(f"{service:16} installed, {size / 1e6:,.0f} MB", flush=True)


def _free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


@contextlib.contextmanager
def _started(name: str, command: list[str], check: list[str], **options: Any) -> Iterator[None]:
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log, **options) as process:
        try:
            deadline = time.monotonic() + 120
            while subprocess.run(check, capture_output=True, **options).returncode:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The {name} did not become healthy.")
                time.sleep(0.5)
            print(f"{name:16} healthy", flush=True)
            yield
        except BaseException:
            log.seek(0)
            print(f"--- {name}\n{log.read().decode()[-3000:]}", file=sys.stderr)
            raise
        finally:
            process.terminate()
        if process.wait(15):
            raise RuntimeError(f"The {name} did not stop cleanly.")


def _use(url: str, token: str, home: Path) -> None:
    song = str(min(_SAMPLE.iterdir()))
    environment = {"SIXTEEN_URL": url, "SIXTEEN_TOKEN": token, "SIXTEEN_HOME": str(home)}
    train = ["train", "--artist", "trap", "--minutes", "0.05"]
    for arguments in (
        ["ingest", str(_SAMPLE)],
        train,
        train,  # which has a rival at the gate
        [*train, "--engine", "itg"],
        ["write", "--topic", "rain"],
        ["respond", "I keep my money in a coffee can"],
        ["respond", "I keep my money in a coffee can", "--engine", "itg"],
        ["analyze", song, "--artist", "trap"],
        ["rhymes", "paper"],
        ["export", "--pairs"],
        ["schedule"],
    ):
        subprocess.run([_TOOLS / "sixteen", *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)
        print(f"sixteen {arguments[0]:8} worked", flush=True)


def check(work: Path, running: contextlib.ExitStack) -> None:
    services = _context(context := work / "context")
    redis, gateway, broker_port, gateway_port = services["redis"], services["gateway"], _free_port(), _free_port()
    built = {name: service for name, service in services.items() if "build" in service}
    for image in dict.fromkeys(service["build"]["args"]["SERVICE"] for service in built.values()):
        _install(context, image, work / image)
    work.chmod(0o755)
    (data := work / "data").mkdir(mode=0o700)
    if _USER:
        os.chown(data, _USER["user"], _USER["group"])

    environment = redis["environment"] | {"PATH": f"{_TOOLS.parent}/tools/conda/bin:{os.environ['PATH']}"}
    command = [*redis["command"], "--bind", "127.0.0.1", "--port", broker_port]
    ping = ["sh", "-c", redis["healthcheck"]["test"][1].replace("redis-cli", f"redis-cli -p {broker_port}")]
    running.enter_context(_started("redis", command, ping, env=environment, cwd=work))
    environments = {}
    for name, service in built.items():
        environments[name] = environment = {
            **{key: value.replace("0.0.0.0", "127.0.0.1") for key, value in service["environment"].items()},
            "SIXTEEN_REDIS_URL": service["environment"]["SIXTEEN_REDIS_URL"].replace(
                "redis:6379", f"127.0.0.1:{broker_port}"
            ),
            "SIXTEEN_PORT": gateway_port,
            "SIXTEEN_METRICS_PORT": _free_port(),
            "SIXTEEN_HOME": str(data),
            "HOME": str(data),
            "PATH": f"{work / service['build']['args']['SERVICE'] / 'bin'}:{os.defpath}",
        }
        health = service["healthcheck"]["test"][1:]
        running.enter_context(_started(name, service["command"], health, env=environment, cwd=data, **_USER))

    _use(f"http://127.0.0.1:{gateway_port}", gateway["environment"]["SIXTEEN_ADMIN_TOKENS"], work / "client")
    inside = {"env": environments["gateway"], "cwd": data, **_USER}
    backup = subprocess.check_output(["sixteen", "backup", "-"], **inside)
    subprocess.run(["sixteen", "restore", "-"], input=backup, check=True, **inside)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as processes:
        check(Path(folder), processes)
    print("Every image's commands ran.")
