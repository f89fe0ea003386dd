"""What the two commands have in common: their arguments, their progress and their reports."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from experiments.work import Work
from shared.errors import SixteenError
from shared.progress import Progress
from shared.store import Json
from sixteen.output import notice, progress_bar

Experiment = Callable[[Work, argparse.Namespace, Progress], Json]


def at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def parser(description: str | None, artist: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lyrics", type=Path, help="a folder of .txt, .jsonl or .jsonl.gz files")
    parser.add_argument("work", type=Path, help="takes the results, and all that a later run can use again")
    parser.add_argument("--artist", help=f"{artist} (default: the one with most words)")
    parser.add_argument("--seed", type=at_least(0), default=0)
    return parser


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def run(experiment: Experiment, report: Callable[[Json, Path], str], arguments: argparse.Namespace) -> None:
    """Writes results.json and report.md into the work folder, and prints the report."""
    try:
        notice(f"Reading {arguments.lyrics}")
        work = Work(arguments.lyrics, arguments.work)
        with progress_bar("Experiment") as progress:
            results = experiment(work, arguments, progress)
    except SixteenError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command goes on from here.")
    (work.folder / "results.json").write_text(json.dumps(results, indent=1))
    (work.folder / "report.md").write_text((text := report(results, work.folder)) + "\n", encoding="utf-8")
    print(text)
