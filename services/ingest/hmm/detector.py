"""Trains the HMM by EM on some verses' endings, and parses them."""

import itertools
import sys
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from services.ingest.hmm import classes, stanzas
from services.ingest.hmm.stanzas import LENGTHS, START, STATES, Verses
from shared.arrays import Array
from shared.text import words

Block = tuple[Array, Verses]

_PASSES = 1e-4, 3, 24  # for each token, and their bounds. A small text is soon overfitted
_PIECE = 32  # tokens. Longer verses are learned from in pieces
_BLOCK = 16_384  # tokens worked on at once
_MOST = 450_000  # tokens learned from, taken evenly through a larger text
_PHRASE = 3  # words. Fewer before a comma are a cry, not a short line
_ANY = 0.03  # the chance that a word comes from no class
_FLOOR = 1e-9

# Left to itself, EM calls a run of couplets AAAA: the bias that Wu et al. report in section 5.1. So this share of all
# transitions is drawn from a fixed distribution, in which a stanza is a third as likely for each line it has.
_FIXED = 0.95
_SHORT = 3.0**-LENGTHS / np.sum(3.0**-LENGTHS)
_FIRSTS = np.array([[state.find(letter) for letter in state.ljust(4, "A")] for state in STATES])


def _last_word(text: str) -> str:
    return sys.intern("".join(words(text[-40:])[-1:]))


def endings(line: str) -> list[str]:
    """The words before its commas, then its last."""
    before = line.rstrip(", ").split(",")[:-1]
    return [*(_last_word(part) for part in before if len(part.split()) >= _PHRASE), _last_word(line)]


def _normalised(counts: Array, axis: int) -> Array:
    shares: Array = (counts + _FLOOR) / (counts + _FLOOR).sum(axis, keepdims=True)
    return shares


class Detector:
    def __init__(self, training: list[list[str]], others: list[list[str]]) -> None:
        """Both hold the tokens of verses. It learns from the first, and can parse either."""
        training = training[:: 1 + sum(map(len, training)) // _MOST]
        self.codes = {word: code for code, word in enumerate(dict.fromkeys(itertools.chain(*training, *others)))}
        counts = np.bincount(self._coded(itertools.chain(*training)), minlength=len(self.codes)) + _FLOOR
        spread = np.bincount(self._coded(word for verse in training for word in set(verse)), minlength=len(counts))
        self._spellings = classes.spellings(list(self.codes), counts, spread, len(training))
        pieces = [verse[start : start + _PIECE] for verse in training for start in range(0, len(verse), _PIECE)]
        self._text = list(self._blocks(pieces))

        self._learned = np.tile(_SHORT, (START + 1, 1))
        seeds = classes.seeds(list(self.codes), counts)
        self.prior = _normalised(seeds.sum(0), 0)
        self._weights = _normalised((self._spellings > 0).T @ seeds, 0)  # [spellings, C]

    def _coded(self, tokens: Iterable[str]) -> Array:
        return np.fromiter(map(self.codes.__getitem__, tokens), np.int64)

    def _blocks(self, verses: list[list[str]]) -> Iterator[Block]:
        sizes = np.array([len(verse) for verse in verses])
        cuts = np.flatnonzero(np.diff(sizes.cumsum() // _BLOCK)) + 1
        tokens = np.split(self._coded(itertools.chain(*verses)), sizes.cumsum()[cuts - 1])
        return zip(tokens, map(Verses, np.split(sizes, cuts)), strict=True)

    @property
    def transitions(self) -> Array:
        mixed: Array = _FIXED * _SHORT + (1 - _FIXED) * self._learned
        return mixed

    def ratios(self) -> Array:
        """[words, C]: each word's chance in each class, over its chance out of context."""
        ratios: Array = (_ANY + (1 - _ANY) * (self._spellings @ self._weights)).astype(np.float32)
        return ratios

    def improve(self) -> float:
        """One pass of EM. Returns the log likelihood before it, less that of the same words out of context."""
        ratios, likelihood = self.ratios(), 0.0
        moves, rhymes, members = np.zeros_like(self._learned), np.zeros_like(self.prior), np.zeros_like(ratios)
        for tokens, verses in self._text:
            emitted, products = classes.emit(ratios, tokens, self.prior, verses)
            gained, found, moved = stanzas.expect(verses, emitted, self.transitions)
            of_token, drawn = classes.memberships(products, found)
            ones, places = np.ones(len(tokens), np.float32), np.arange(len(tokens) + 1)
            members += sparse.csc_array((ones, tokens, places), (len(ratios), len(tokens))) @ of_token
            likelihood, moves, rhymes = likelihood + gained, moves + moved, rhymes + drawn
        self._learned = _normalised(moves * self._learned / self.transitions, 1)
        self._weights = _normalised(self._weights * (self._spellings.T @ (members / ratios)), 0)
        self.prior = _normalised(rhymes, 0)
        return likelihood

    def fit(self) -> "Detector":
        for _ in range(int(np.clip(_PASSES[0] * sum(len(tokens) for tokens, _ in self._text), *_PASSES[1:]))):
            self.improve()
        return self

    def parse(self, verses: list[list[str]]) -> Array:
        """For each token, how far back the first token of its rhyme is."""
        ratios, distances = self.ratios(), []
        for tokens, block in self._blocks(verses):
            emitted, _ = classes.emit(ratios, tokens, self.prior, block)
            start, state = stanzas.viterbi(block, emitted, self.transitions).T
            place = np.arange(len(tokens)) - np.repeat(start, LENGTHS[state])
            distances.append(place - _FIRSTS[np.repeat(state, LENGTHS[state]), place])
        return np.concatenate(distances)


def _tokens(verses: list[list[str]]) -> tuple[list[list[str]], list[list[str]]]:
    """For each verse, the endings to learn from, and those of its lines."""
    learned, last = [], []
    for verse in verses:
        lines = list(map(endings, verse))
        learned.append([word for line in lines for word in line])
        last.append([line[-1] for line in lines])
    return learned, last


def parse_unseen(training: list[list[str]], verses: list[list[str]]) -> Array:
    """For each line of `verses` end to end, how far back the first line of its rhyme is. Both hold lines of text."""
    last = _tokens(verses)[1]
    return Detector(_tokens(training)[0], last).fit().parse(last)


def rhyme_starts(verses: list[list[str]]) -> Array:
    """For each line of the verses end to end, the first line of its rhyme.

    A model would find rhymes wherever it had learned them by chance, so each half is parsed by one fitted to the other.
    """
    half = np.repeat(np.arange(len(verses)) % 2, [len(verse) for verse in verses])
    starts, (learned, last) = np.arange(len(half)), _tokens(verses)
    for side in range(min(2, len(verses))):
        own = last[side::2]
        starts[half == side] -= Detector(learned[1 - side :: 2] or learned, own).fit().parse(own)
    return starts
