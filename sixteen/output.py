"""Results go to stdout; progress and notices go to stderr."""

import contextlib
import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence

import click

from shared.progress import Curve, Progress
from shared.store import Json

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LOG_AFTER, _LOG_EVERY = 2, 10  # seconds

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def inert(text: str) -> str:
    """A title or a file's name must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def notice(text: str) -> None:
    click.echo(inert(text), err=True)


def show(result: Json, as_json: bool, describe: Callable[[Json], str]) -> None:
    click.echo(json.dumps(result, indent=2) if as_json else inert(describe(result)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [header, *(["-" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar in a terminal, and a line now and then in a log. Neither appears until there is progress to show."""
    with contextlib.ExitStack() as cleanup:
        yield _bar(title, cleanup) if sys.stderr.isatty() else _log_lines(title)


def _bar(title: str, cleanup: contextlib.ExitStack) -> Progress:
    from rich import console, progress

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn())
    text = progress.TextColumn("{task.description}", markup=False)
    bar = progress.Progress(title, *columns, text, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("", total=1)
    cleanup.callback(bar.stop)

    def update(share: float, doing: str, curve: Curve = ()) -> None:
        bar.update(task, completed=share, description=inert(doing))
        bar.start()

    return update


def _log_lines(title: str) -> Progress:
    due = time.monotonic() + _LOG_AFTER

    def update(share: float, doing: str, curve: Curve = ()) -> None:
        nonlocal due
        if time.monotonic() >= due:
            notice(f"{title} {share:.0%} {doing}")
            due = time.monotonic() + _LOG_EVERY

    return update
