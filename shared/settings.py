"""Settings. Each is read from the environment variable `SIXTEEN_<NAME>`."""

import dataclasses
import functools
import os
from pathlib import Path

import platformdirs

from shared.errors import SixteenError

WORKERS = ("ingest", "trainer", "generator", "evaluator")
SERVICES = ("gateway", *WORKERS, "scheduler")


def long_queue(service: str) -> str:
    """Long jobs wait apart, for workers of their own, so that they hold up no short one. All training is long."""
    return service if service == "trainer" else f"{service}-long"


QUEUES = tuple(dict.fromkeys(queue for service in WORKERS for queue in (service, long_queue(service))))
PROMPT_QUEUES = ("generator", "evaluator")  # whose workers must answer at once
GATEWAY_THREADS = 256


@dataclasses.dataclass(frozen=True)
class Settings:
    home: Path = dataclasses.field(default_factory=lambda: platformdirs.user_data_path("sixteen"))
    url: str = ""
    port: int = 1616
    redis_url: str = ""
    metrics_port: int = 0
    metrics_bind: str = "127.0.0.1"
    device: str = "auto"  # where the trainer runs
    provider: str = "auto"  # where the generator runs
    services: tuple[str, ...] = SERVICES  # that `sixteen up` runs on this host
    generators: int = 0  # processes. Unless it is set, one for each core

    bind: str = "127.0.0.1"
    hosts: tuple[str, ...] = ()  # names that the gateway answers to, besides loopback's
    admin_tokens: tuple[str, ...] = ()
    write_tokens: tuple[str, ...] = ()
    token: str = ""  # that the command line sends

    store: str = ""  # s3://BUCKET/PREFIX. Unless it is set, a folder in the home
    s3_endpoint: str = ""
    s3_region: str = "us-east-1"
    s3_key: str = ""
    s3_secret: str = ""
    min_free_bytes: int = 256 * 1024**2

    schedule: str = "0 3 * * *"
    gate_verses: int = 16
    keep_models: int = 5
    checkpoint_seconds: int = 30
    idle_seconds: int = 2  # before a worker gives its memory back
    warm_seconds: int = 900  # before one that must answer at once drops its models and indexes too
    idle_bytes: int = 995 * 1000**2  # of a local stack's memory, past which it keeps only one generator awake
    chore_seconds: int = 60

    max_upload_bytes: int = 2 * 1024**3
    max_song_lines: int = 5_000
    max_line_chars: int = 2_000
    max_verse_lines: int = 128
    max_verses: int = 100
    max_challenges: int = 1_000
    max_analysis_lines: int = 100_000
    max_analysis_bytes: int = 32 * 1024**2
    max_queue: int = 10_000
    max_json_bytes: int = 4 * 1024**2
    max_broker_bytes: int = 2 * 1024**3
    max_jobs: int = 100_000
    job_days: int = 30
    wait_hours: int = 24


def _parse(name: str, text: str, default: object) -> object:
    if isinstance(default, Path):
        return Path(text).expanduser().resolve()
    if isinstance(default, tuple):
        items = tuple(text.replace(",", " ").split())
        if default and not (items and set(items) <= set(default)):
            raise SixteenError(f"{name} is {text!r}. Set it to some of {','.join(default)}.")
        return items
    if isinstance(default, int):
        ceiling = 65535 if name.endswith("PORT") else 10**18 - 1
        if not text.isdecimal() or not 0 < int(text) <= ceiling:
            most = f"to {ceiling}" if name.endswith("PORT") else "up, in at most 18 digits"
            raise SixteenError(f"{name} is {text!r}. Set it to a whole number from 1 {most}.")
        return int(text)
    if default == "auto" and text not in ("auto", "cpu", "cuda"):
        raise SixteenError(f"{name} is {text!r}. Set it to auto, cpu or cuda.")
    return text


@functools.cache
def settings() -> Settings:
    values = dataclasses.asdict(Settings())
    for field, default in values.items():
        name = f"SIXTEEN_{field.upper()}"
        if text := os.environ.get(name):
            values[field] = _parse(name, text, default)
    return Settings(**values)
