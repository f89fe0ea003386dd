"""The phrase pairs of the phrase-based baseline."""

import dataclasses
from pathlib import Path

from safetensors.numpy import load_file, save_file

from shared.arrays import Array

_FILE = "phrases.safetensors"


@dataclasses.dataclass(frozen=True)
class PhraseTable:
    """One row for each pair, sorted by `source`."""

    source: Array  # packed
    target: Array
    scores: Array  # [pairs, 4], logs: p(target | source), p(source | target), and the lexical weight of each
    links: Array  # bit 4i + u is set where word i of the source is aligned with word u of the target

    def at(self, rows: Array) -> "PhraseTable":
        return PhraseTable(*(column[rows] for column in vars(self).values()))

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> "PhraseTable":
        return cls(**load_file(folder / _FILE))
