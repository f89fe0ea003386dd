"""Lines as tokens, and which of them answer each other: all that the response models learn from."""

import dataclasses
import functools
from pathlib import Path

import numpy as np

from services.trainer.corpus import hold_out
from shared.arrays import Array
from shared.catalogues import Catalogues, Song
from shared.options import DISFLUENCIES, SELECTIONS
from shared.pairs import fluent, selected
from shared.store import Json
from shared.transduction.packing import PAD, extend
from shared.vocabulary import LINE, UNKNOWN, VERSE, Vocabulary, line_words

MAX_LINE = 40  # words. A pair with a longer line is not learned from
EMPTY = VERSE  # stands for ε, as no line has this mark in it
_FILE = "bitext.npz"


@dataclasses.dataclass(frozen=True)
class Bitext:
    tokens: Array  # of all the lines, end to end
    lengths: Array  # of each line; 0 where it was filtered out
    held: Array  # whether each line is of the development set
    pairs: Array  # [pairs, 2] numbers of lines. Each stands for both of its directions

    @classmethod
    def of(
        cls,
        catalogues: Catalogues,
        manifests: list[Json],
        vocabulary: Vocabulary,
        selection: str = SELECTIONS[0],
        disfluency: str = DISFLUENCIES[0],
    ) -> "Bitext":
        songs: list[Song] = []
        lines: list[str] = []
        pairs = []
        for manifest in manifests:
            own, chosen = selected(catalogues, manifest, selection)
            pairs.append(chosen + len(lines))
            songs += own
            lines += [line for song in own for verse in song.verses for line in verse]
        held = {line for song in hold_out(songs)[1] for verse in song.verses for line in verse}
        said = [fluent(line_words(line), disfluency) for line in lines]
        tokens = np.array([vocabulary.index.get(word, UNKNOWN) for line in said for word in line], np.uint16)
        lengths, every = np.array([len(line) for line in said]), np.concatenate(pairs)
        return cls(tokens, lengths, np.array([line in held for line in lines]), every[lengths[every].all(1)])

    @functools.cached_property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.lengths) - self.lengths
        return starts

    def __add__(self, other: "Bitext") -> "Bitext":
        moved = dataclasses.replace(other, pairs=other.pairs + len(self.lengths))
        return Bitext(*map(np.concatenate, zip(dataclasses.astuple(self), dataclasses.astuple(moved), strict=True)))

    def side(self, held: bool) -> "Bitext":
        """The development set, or the rest."""
        kept = self.held == held
        pairs = self.pairs[kept[self.pairs].all(1)]
        return Bitext(self.tokens[kept.repeat(self.lengths)], self.lengths * kept, self.held, pairs)

    def usable(self, most: int | None = None) -> "Bitext":
        """With the pairs that are short enough, or `most` of them at random. The longer line of each comes first."""
        pairs = self.pairs[self.lengths[self.pairs].max(1) <= MAX_LINE]
        pairs = pairs[np.random.default_rng(0).permutation(len(pairs))[:most]]
        first, second = self.lengths[pairs].T
        return dataclasses.replace(self, pairs=np.where((first < second)[:, None], pairs[:, ::-1], pairs))

    def line(self, number: int) -> list[int]:
        return [int(token) for token in self.tokens[self.starts[number] :][: self.lengths[number]]]

    def padded(self, lines: Array) -> Array:
        """[longest, lines], with PAD after the end of each."""
        places = np.arange(self.lengths[lines].max())[:, None]
        tokens = self.tokens.take(self.starts[lines] + places, mode="clip").astype(np.int64)
        return np.where(places < self.lengths[lines], tokens, PAD)

    def runs(self, longest: int) -> Array:
        """For each word and the LINE after the last, the packed run that it ends. VERSE is before a line's first."""
        lengths = self.lengths[self.lengths > 0]
        ends = lengths.cumsum()
        marks = np.stack([ends - lengths, ends], 1).ravel()
        tokens = np.insert(self.tokens.astype(np.int32), marks, np.tile([VERSE, LINE], len(ends)))
        depth = np.arange(len(tokens)) - np.flatnonzero(tokens == VERSE).repeat(lengths + 2)
        runs = np.zeros(len(tokens), np.uint64)
        for back in reversed(range(longest)):
            runs = extend(runs, np.where(depth >= back, np.roll(tokens, back), PAD))
        return runs[depth > 0]

    def endings(self) -> Array:
        """[pairs, 2]: the last word of each line."""
        last: Array = self.tokens[(self.starts + self.lengths - 1)[self.pairs]].astype(np.int64)
        return last

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, **dataclasses.asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Bitext":
        with np.load(folder / _FILE) as arrays:
            return cls(**arrays)
