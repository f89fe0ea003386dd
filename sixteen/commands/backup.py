"""backup and restore. They use the store itself, so they work while the services do not."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import click

from shared.errors import SixteenError
from shared.settings import settings
from shared.store import Json, Store
from sixteen.output import json_option, notice, show

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


def _store() -> Store:
    if settings().url and not settings().store:
        raise SixteenError("SIXTEEN_URL is set, but this command needs the store itself. Run it on the store's host.")
    return Store()


def _warn(result: Json) -> None:
    for entry in result["damaged"]:
        notice(f"{entry} was already damaged when it was backed up.")


@click.command()
@click.argument("file", type=_FILE)
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Save every catalogue, model and promotion in one zip FILE.

    With -, it goes to standard output.
    """
    from sixteen.backup import back_up  # late, so that no other command waits for its imports

    if str(file) == "-":
        _warn(back_up(_store(), sys.stdout.buffer))
        return
    if not file.parent.is_dir():
        raise SixteenError(f"There is no folder {file.parent}. Make it, or name another.")
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:  # a failure leaves an earlier backup as it was
        with (draft := Path(folder, "backup")).open("wb") as target:
            result = back_up(_store(), target)
            target.flush()
            os.fsync(target.fileno())
        draft.chmod(0o600)
        draft.replace(file)
    show(result, as_json, lambda _: f"{result['entries']:,} entries were saved in {file}.")
    _warn(result)


@click.command()
@click.argument("file", type=_FILE)
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Fill an empty store from a backup FILE, or from stdin with -."""
    from sixteen import backup

    settings().home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile() if str(file) == "-" else file.open("rb") as source:
        if str(file) == "-":
            shutil.copyfileobj(sys.stdin.buffer, source)
        result = backup.restore(_store(), source)
    show(result, as_json, lambda _: f"{result['entries']:,} entries were restored.")
    _warn(result)
