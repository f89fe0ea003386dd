"""A catalogue as one array of word codes, from which both originality indexes are built."""

import array
import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from shared.arrays import Array

GAP = 0  # follows every verse
UNSEEN = -1


@dataclasses.dataclass(frozen=True)
class CodedVerses:
    codes: dict[str, int]
    text: Array
    starts: Array  # [verses + 1]

    @classmethod
    def of(cls, verses: Iterable[list[str]]) -> "CodedVerses":
        codes: dict[str, int] = defaultdict(itertools.count(GAP + 1).__next__)
        text, starts = array.array("i"), [0]
        for verse in verses:
            text.extend(map(codes.__getitem__, verse))
            text.append(GAP)
            starts.append(len(text))
        return cls(dict(codes), np.frombuffer(text, np.int32), np.array(starts))

    def encode(self, words: list[str]) -> Array:
        return np.array([self.codes.get(word, UNSEEN) for word in words], np.int64)
