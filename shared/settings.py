"""Settings. Each is read from the environment variable `SIXTEEN_<NAME>`."""

import dataclasses
import functools
import os
from pathlib import Path

import platformdirs

from shared.errors import SixteenError

WORKERS = ("ingest", "trainer", "generator", "evaluator")


@dataclasses.dataclass(frozen=True)
class Settings:
    home: Path = dataclasses.field(default_factory=lambda: platformdirs.user_data_path("sixteen"))
    url: str = ""
    port: int = 1616
    redis_url: str = ""
    metrics_port: int = 0
    device: str = "auto"  # where the trainer runs
    provider: str = "auto"  # where the generator runs

    max_upload_bytes: int = 2 * 1024**3
    max_song_lines: int = 5_000
    max_line_chars: int = 2_000
    max_verse_lines: int = 128
    max_verses: int = 100
    max_analysis_lines: int = 100_000
    max_analysis_bytes: int = 32 * 1024**2
    max_queue: int = 10_000
    job_days: int = 30


def _parse(name: str, text: str, default: object) -> object:
    if isinstance(default, Path):
        return Path(text).expanduser().resolve()
    if isinstance(default, int):
        ceiling = 65535 if name.endswith("PORT") else 2**63
        if not text.isdecimal() or not 0 < int(text) <= ceiling:
            raise SixteenError(f"{name} is {text!r}. Set it to a whole number from 1 to {ceiling}.")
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
