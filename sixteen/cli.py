"""The `sixteen` command."""

import atexit
import gc
import io
import pkgutil
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import cast

import click

from shared.errors import SixteenError
from sixteen.output import notice

# Each by its module in `sixteen.commands` and its function.
_COMMANDS = {
    "analyze": "analysis:analyze",
    "artists": "catalogues:artists",
    "backup": "backup:backup",
    "battle": "responding:battle",
    "demo": "demo:demo",
    "down": "stack:down",
    "export": "lyrics:export",
    "ingest": "lyrics:ingest",
    "jobs": "jobs:jobs",
    "models": "training:models",
    "next": "writing:next_line",
    "profile": "analysis:profile",
    "pronounce": "analysis:pronounce",
    "respond": "responding:respond",
    "restore": "backup:restore",
    "rewrite": "writing:rewrite",
    "rhymes": "analysis:rhymes",
    "schedule": "serving:schedule",
    "songs": "catalogues:songs",
    "status": "stack:status",
    "train": "training:train",
    "up": "stack:up",
    "write": "writing:write",
}


class _Commands(Mapping[str, click.Command]):
    """Imports only the one that is run."""

    def __getitem__(self, name: str) -> click.Command:
        return cast(click.Command, pkgutil.resolve_name(f"sixteen.commands.{_COMMANDS[name]}"))

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


@click.group(commands=_Commands(), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sixteen-bars")
def cli() -> None:
    """Sixteen learns a voice from lyrics, and writes new verses in it. Start with `sixteen demo`."""


def _hasten() -> None:
    """Most commands take less time than their imports do."""
    # httpx would load its own command line, with rich and pygments. It does without where that cannot be imported.
    sys.modules.setdefault("httpx._main", cast(ModuleType, None))
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # and the exit need not search them


def main() -> None:
    _hasten()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that cannot show every letter
    try:
        cli()
    except SixteenError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename or 'A file'} cannot be used: {error.strerror}."
    except UnicodeEncodeError:
        problem = "An option holds bytes that are not UTF-8 text. Type it again, or set the terminal to UTF-8."
    notice(f"Error: {problem}")
    raise SystemExit(1)
