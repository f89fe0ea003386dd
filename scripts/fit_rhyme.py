"""Fits the rhyme scorer, and writes shared/data/rhyme.safetensors.

python -m scripts.fit_rhyme GOLD_FOLDER RAP_FOLDER VERSE_FOLDER
"""

import argparse
from pathlib import Path

from scripts.fitting.ears import fit_ears
from scripts.fitting.gold import read_gold
from scripts.fitting.judges import fit_judges
from scripts.fitting.networks import save
from services.ingest.pipeline import read_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gold", "rap", "verse"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    rap, poems = read_folder(arguments.rap), read_folder(arguments.verse)
    save(fit_judges(*read_gold(arguments.gold), fit_ears(rap, poems)), "rhyme")


if __name__ == "__main__":
    main()
