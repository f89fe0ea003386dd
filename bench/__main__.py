"""Times every feature on a stack of its own, beside the baselines and the targets. Needs `pip install .[dev,bench]`.

The report goes to stdout, as Markdown. The exit status is 1 if a measurement failed; a missed target is only reported.
"""

import argparse
import functools
import pkgutil
import sys
from pathlib import Path

from bench.harness import report
from bench.harness.bench import Bench, opened
from bench.harness.record import load, save
from bench.sections import SECTIONS
from sixteen.commands.demo import SAMPLE


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__, epilog=f"Sections: {', '.join(SECTIONS)}")
    parser.add_argument("rap", nargs="?", type=Path, default=SAMPLE, metavar="RAP_CORPUS", help="else the sample")
    parser.add_argument("--only", nargs="*", choices=SECTIONS, default=SECTIONS, metavar="SECTION", help="even none")
    parser.add_argument("--skip", nargs="+", choices=SECTIONS, default=(), metavar="SECTION")
    parser.add_argument("--json", type=Path, metavar="FILE", help="for the results; its other sections are kept")
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="for SVG files")
    arguments = parser.parse_args()
    if not arguments.rap.is_dir():
        parser.error(f"There is no folder {arguments.rap}.")
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"There is no folder {arguments.json.parent}.")
    return arguments


def _run(function: str, bench: Bench) -> None:
    """Imported only now, so that a missing package fails no other section."""
    pkgutil.resolve_name(function)(bench)


def main() -> None:
    arguments = _arguments()
    results = load(arguments.json) if arguments.json and arguments.json.exists() else {}
    chosen = [name for name in SECTIONS if name in arguments.only and name not in arguments.skip]
    with opened(arguments.rap) as bench:
        for name in chosen:
            results[name] = bench.section(name, functools.partial(_run, SECTIONS[name]))
            results = {name: results[name] for name in SECTIONS if name in results}
            if arguments.json:  # after each, so that an interrupt loses one at most
                save(results, arguments.json)
    print(report.markdown(results))
    if arguments.plots:
        from bench.harness import plots  # only they need matplotlib

        plots.draw(results, arguments.plots)
    sys.exit(any(row.error for name in chosen for row in results[name].rows))


if __name__ == "__main__":
    main()
