"""The rhyme-scheme HMM and the ways of selecting pairs, against verses that people have marked.

python -m bench.pairs GOLD_FOLDER RAP_CORPUS
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from experiments.wu.detector import agreement, hmm_agreement
from scripts.fitting.gold import Marked, read_gold
from services.ingest.pair_selection import select
from services.ingest.pipeline import read_folder
from shared.arrays import Array
from shared.phonetics.pronouncer import Pronouncer
from shared.text import Verse

_SMALL = 10  # songs


def _row(name: str, counts: Array) -> None:
    hits, found, marked = counts.tolist()
    print(f"{name:36} P {100 * hits / found:.1f}  R {100 * hits / marked:.1f}  F1 {200 * hits / (found + marked):.1f}")


def _selections(title: str, catalogues: list[list[Marked]], others: list[Verse]) -> None:
    totals: dict[str, Array] = defaultdict(lambda: np.zeros(3, int))
    for gold in catalogues:
        for name, pairs in select([verse.lines for verse in gold] + others, Pronouncer()).items():
            totals[name] += agreement(gold, pairs).sum(1)
    for name, counts in totals.items():
        _row(f"{title}: {name}", counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("rap", type=Path)
    arguments = parser.parse_args()
    gold = read_gold(arguments.gold)[0]
    verses = [verse for song in read_folder(arguments.rap) for verse in song.verses]

    _row("The HMM, trained on the corpus", hmm_agreement(verses, gold).sum(1))
    songs = list(dict.fromkeys(verse.song for verse in gold))
    tens = [songs[start : start + _SMALL] for start in range(0, len(songs), _SMALL)]
    _selections("Ten songs", [[verse for verse in gold if verse.song in ten] for ten in tens], [])
    _selections("With the corpus", [gold], verses)


if __name__ == "__main__":
    main()
