"""The arguments that the benchmarks of quality share. The referee is a module that has none of Sixteen's code."""

import argparse
import runpy
from pathlib import Path
from typing import Any

Referee = dict[str, Any]


def parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("rap", type=Path)
    parser.add_argument("referee", type=runpy.run_path)
    parser.add_argument("work", type=Path, help="Models are kept here, and used again.")
    parser.add_argument("--artist", default="Fabolous")
    parser.add_argument("--base-minutes", type=float, default=20)
    parser.add_argument("--minutes", type=float, default=0.6, help="for each artist")
    parser.add_argument("--only", choices=("artists", "writers"))
    return parser
