"""Songs as the model reads them: lines in their order, the words of each line reversed."""

import dataclasses
import math
import zlib
from collections.abc import Iterator

import numpy as np
import torch

from services.trainer.network import ANYONE, Batch
from shared.arrays import Array
from shared.catalogues import Song, artist_key
from shared.text import Verse
from shared.vocabulary import LINE, MAX_BUDGET, NO_BUDGET, UNKNOWN, VERSE, Vocabulary, key, split

_HELD_OUT = 20  # one song in this many
_FEW_SONGS = 5  # below this, whole songs are too much to hold out
_STANZA = 8  # the lines held out together then
_UNTOLD = 0.15  # the share of training lines whose budget is hidden, and of verses whose artist is


def _hash(song: Song) -> int:
    return zlib.crc32(f"{artist_key(song.artist)}/{song.title}".encode())


def hold_out(songs: list[Song]) -> tuple[list[Song], list[Song]]:
    """Training and validation songs, by a hash of artist and title so that a song keeps its side."""
    if len(songs) < _FEW_SONGS or len({_hash(song) for song in songs}) < _FEW_SONGS:
        songs = [
            Song(song.artist, f"{song.title} {s} {start}", [lines[start : start + _STANZA]])
            for s, song in enumerate(songs)
            for lines in [[line for verse in song.verses for line in verse]]
            for start in range(0, len(lines), _STANZA)
        ]
    ranks = [_hash(song) % 1000 for song in songs]
    bar = max(1000 // _HELD_OUT - 1, min(ranks))
    held = [song for song, rank in zip(songs, ranks, strict=True) if rank <= bar]
    return [song for song, rank in zip(songs, ranks, strict=True) if rank > bar] or held, held


def encode(verse: Verse, vocabulary: Vocabulary) -> list[int]:
    """<verse>, then for each line its words from last to first and <line>."""
    tokens, index = [VERSE], vocabulary.index
    for line in verse:
        tokens += [index.get(key(token), UNKNOWN) for token in reversed(split(line))]
        tokens.append(LINE)
    return tokens


def budgets(tokens: Array, vocabulary: Vocabulary) -> Array:
    """For each position, the syllables that come between it and the next mark."""
    sizes = np.where(tokens == UNKNOWN, 2, np.array(vocabulary.syllables)[tokens])
    written = np.cumsum(sizes)
    marks = np.flatnonzero((tokens == LINE) | (tokens == VERSE))
    following = marks.take(marks.searchsorted(np.arange(len(tokens)), "right"), mode="clip")
    left: Array = np.minimum(written[following] - written, MAX_BUDGET)
    # A verse's last mark gets no budget of zero: that would tell the model that the verse is over.
    return np.where(np.append(tokens[1:] == VERSE, True), NO_BUDGET, left)


@dataclasses.dataclass(frozen=True)
class Corpus:
    """Verses end to end. The arrays have one entry for each token."""

    tokens: Array
    budgets: Array
    styles: Array

    @classmethod
    def of(cls, songs: list[Song], vocabulary: Vocabulary, styles: dict[str, int]) -> "Corpus":
        verses = [
            (encode(verse, vocabulary), styles.get(song.artist, ANYONE)) for song in songs for verse in song.verses
        ]
        tokens = np.concatenate([verse for verse, _ in verses])
        owners = np.repeat([style for _, style in verses], [len(verse) for verse, _ in verses])
        return cls(tokens, budgets(tokens, vocabulary), owners)

    def __len__(self) -> int:
        return len(self.tokens)

    def __add__(self, other: "Corpus") -> "Corpus":
        return Corpus(*(np.concatenate(pair) for pair in zip(vars(self).values(), vars(other).values(), strict=True)))

    def shuffled(self, rng: np.random.Generator) -> "Corpus":
        """The verses in a new order, with some budgets and artists hidden so that the model can do without."""
        verse = np.cumsum(self.tokens == VERSE) - 1
        line = np.cumsum((self.tokens == VERSE) | (self.tokens == LINE)) - 1
        order = np.argsort(rng.permutation(verse[-1] + 1)[verse], kind="stable")
        told = np.where((rng.random(line[-1] + 1) < _UNTOLD)[line], NO_BUDGET, self.budgets)
        styles = np.where((rng.random(verse[-1] + 1) < _UNTOLD)[verse], ANYONE, self.styles)
        return Corpus(self.tokens[order], told[order], styles[order])

    def for_validation(self, limit: int) -> "Corpus":
        """Without budgets, which give away line lengths, and thinned evenly to about `limit` tokens."""
        verse = np.cumsum(self.tokens == VERSE) - 1
        keep = verse % math.ceil(len(self) / limit) == 0
        return Corpus(self.tokens[keep], np.full(keep.sum(), NO_BUDGET), self.styles[keep])

    def batches(self, rows: int, steps: int, device: torch.device) -> Iterator[Batch]:
        """Each row goes on where it stopped in the batch before. The text wraps round to fill the last."""
        length = math.ceil(len(self) / (rows * steps)) * steps
        places = (np.arange(length)[:, None] + np.arange(rows) * len(self) // rows) % len(self)
        columns = (self.tokens, self.budgets, self.styles, np.roll(self.tokens, -1))
        table = torch.from_numpy(np.stack([column[places] for column in columns])).to(device)
        return (Batch(*window) for window in table.split(steps, dim=1))

    def line_lengths(self) -> list[int]:
        """How many lines have each number of syllables."""
        lengths = self.budgets[((self.tokens == LINE) | (self.tokens == VERSE)) & (self.budgets < NO_BUDGET)]
        return [int(count) for count in np.bincount(lengths, minlength=MAX_BUDGET + 1)]
