"""Rhyme detection against verses marked by people, cross-validated by song, beside simple rules. Then its speed.

python -m bench.rhyme GOLD_FOLDER RAP_FOLDER
"""

import argparse
import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from scripts.fitting.gold import Marked, end_pairs, f1, read_gold
from scripts.fitting.judges import fit_judges
from services.ingest.pipeline import read_folder
from shared.notes import rapped
from shared.phonetics.dictionary import listed
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes, detect
from shared.rhyme.endings import shipped
from shared.rhyme.line_pairs import REACH
from shared.text import words

_FOLDS = 5


def _tails(line: str) -> set[str]:
    sounds = listed("".join(words(line)[-1:]))
    return {re.sub(r"\d", "", re.split(r" (?=\w\w[12][^12]*$)", " " + sound)[-1]) for sound in sounds}


def _by_rule(verse: Marked, key: Callable[[str], str]) -> set[tuple[int, int]]:
    keys = [set(map(key, _tails(line))) for line in verse.lines]
    return {(i, j) for j in range(len(keys)) for i in range(max(0, j - REACH), j) if keys[i] & keys[j]}


def cross_validate(rap: list[Marked], poetry: list[Marked]) -> list[list[Rhymes]]:
    """Each verse is judged by networks that saw no marks of its song. The ears never see any marks."""
    ears = {name: value for name, value in shipped().items() if name.startswith("ear.")}
    pronouncer = Pronouncer()
    folds = [
        fit_judges([v for v in rap if v.fold(_FOLDS) != k], [v for v in poetry if v.fold(_FOLDS) != k], ears)
        for k in range(_FOLDS)
    ]
    return [
        [next(detect([list(map(rapped, verse.lines))], pronouncer, folds[verse.fold(_FOLDS)])) for verse in verses]
        for verses in (rap, poetry)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("rap", type=Path, help="lyrics to time detection on")
    arguments = parser.parse_args()
    gold = read_gold(arguments.gold)
    rules: dict[str, Callable[[Marked], set[tuple[int, int]]]] = {
        "adjacent lines always rhyme": lambda verse: {(i, i + 1) for i in range(len(verse.lines) - 1)},
        "exact dictionary rhyme": lambda verse: _by_rule(verse, str),
        "same last stressed vowel": lambda verse: _by_rule(verse, lambda tail: tail[:2]),
    }
    print(f"{'':30}rap F1  poetry F1  density r")
    for name, rule in rules.items():
        print(f"{name:30}{f1(gold[0], list(map(rule, gold[0]))):6.1f}{f1(gold[1], list(map(rule, gold[1]))):11.1f}")
    found = cross_validate(*gold)
    rap, poetry = (f1(marked, list(map(end_pairs, ours))) for marked, ours in zip(gold, found, strict=True))
    densities = np.array([(ours.density, marked.density()) for ours, marked in zip(found[0], gold[0], strict=True)])
    print(f"{'Sixteen':30}{rap:6.1f}{poetry:11.1f}{np.corrcoef(densities.T)[0, 1]:11.2f}")
    print("Mean density: ours {:.3f}, marked {:.3f}".format(*densities.mean(0)))

    verses = [verse for song in read_folder(arguments.rap) for verse in song.verses]
    for name, batches in (("all at once", [verses]), ("a verse at a time", [[verse] for verse in verses])):
        pronouncer, started = Pronouncer(), time.perf_counter()  # with no word looked up yet
        with threadpool_limits(1):
            lines = sum(len(r.group) for batch in batches for r in detect(batch, pronouncer) if r.density >= 0)
        print(f"{lines:,} lines, {name}: {lines / (time.perf_counter() - started):,.0f} a second on one core")


if __name__ == "__main__":
    main()
