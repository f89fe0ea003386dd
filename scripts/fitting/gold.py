"""The verses that people have marked for rhyme, and how far a detector agrees with them."""

import dataclasses
import gzip
import json
import zlib
from pathlib import Path

import numpy as np

from shared.rhyme.detection import Rhymes
from shared.rhyme.line_pairs import REACH


@dataclasses.dataclass(frozen=True)
class Marked:
    song: str
    lines: list[str]
    scheme: list[int]
    words: list[list[tuple[str, int, int]]] | None = None  # rap only: each with its syllables, and those that rhyme

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.song.encode()) % folds

    def part(self, start: int, stop: int) -> "Marked":
        return Marked(self.song, self.lines[start:stop], self.scheme[start:stop])

    def end_rhymes(self) -> set[tuple[int, int]]:
        labels = self.scheme
        return {(i, j) for j in range(len(labels)) for i in range(max(0, j - REACH), j) if labels[i] == labels[j]}

    def density(self) -> float:
        counts = np.array([word[1:] for line in self.words or [] for word in line]).sum(0)
        return float(counts[1] / counts[0])


def read_gold(folder: Path) -> tuple[list[Marked], list[Marked]]:
    """MCFlow's rap, then the Chicago corpus's poetry. A stanza's id does not name its poem, so it goes by its poet."""
    sets = []
    for name in ("mcflow", "chicago"):
        with gzip.open(folder / f"{name}.jsonl.gz") as file:
            rows = list(map(json.loads, file))
        sets.append(
            [Marked(row["id"].partition("#")[0], row["lines"], row["scheme"], row.get("words")) for row in rows]
        )
    return sets[0], sets[1]


def f1(gold: list[Marked], found: list[set[tuple[int, int]]]) -> float:
    """Over pairs of line endings at most REACH lines apart, as a percentage."""
    true = [verse.end_rhymes() for verse in gold]
    hits = sum(len(ours & theirs) for ours, theirs in zip(found, true, strict=True))
    return 200 * hits / sum(map(len, [*found, *true]))


def end_pairs(rhymes: Rhymes) -> set[tuple[int, int]]:
    return {(i, j) for i, j in rhymes.end_rhymes.tolist()}
