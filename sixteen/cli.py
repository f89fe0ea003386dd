"""The `sixteen` command."""

import io
import sys

import click

from shared.errors import SixteenError
from sixteen.commands import (
    analysis,
    backup,
    catalogues,
    demo,
    jobs,
    lyrics,
    responding,
    serving,
    stack,
    training,
    writing,
)
from sixteen.output import notice


@click.group(
    commands=[
        analysis.analyze,
        analysis.profile,
        analysis.pronounce,
        analysis.rhymes,
        backup.backup,
        backup.restore,
        demo.demo,
        jobs.jobs,
        catalogues.artists,
        catalogues.songs,
        lyrics.export,
        lyrics.ingest,
        serving.schedule,
        stack.down,
        stack.status,
        stack.up,
        training.models,
        training.train,
        responding.battle,
        responding.respond,
        writing.next_line,
        writing.rewrite,
        writing.write,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sixteen-bars")
def cli() -> None:
    """Sixteen learns a voice from lyrics, and writes new verses in it. Start with `sixteen demo`."""


def main() -> None:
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
