"""A noisy beam of partial lines, and the two ways in which it grows: by a word of the model's choice, or of the user's.

Shapes: K lines in the beam, M words on each one's shortlist, L words on the palette.
"""

from typing import NamedTuple

import numpy as np

from services.generator.lstm.brief import Brief
from services.generator.lstm.palette import Palette
from services.generator.lstm.taste import TASTE
from services.generator.passage import Spoken
from services.generator.voice import Voice
from shared.coefficients import Array
from shared.phrases import attested
from shared.step import MASKED
from shared.stock import slot
from shared.vocabulary import LINE

_LUCK = 2.0  # what noise of scale 1 adds to a chosen word, which must not favour lines of many words
_GUMBEL = np.random.default_rng(0).gumbel(-_LUCK, size=1 << 18).astype(np.float32)
_MASKED = np.float32(MASKED)


def gumbel(rng: np.random.Generator, size: int) -> Array:
    """A stretch of one table, from a random place: drawing afresh would cost as much as the model."""
    start = rng.integers(len(_GUMBEL) - size)
    return _GUMBEL[start : start + size]


class Beam(NamedTuple):
    columns: Array  # [K, steps], last word first, after at least two marks. The model has yet to read the newest
    score: Array
    luck: Array  # the part of the score that is noise
    left: Array  # syllables
    written: Array
    echoing: Array  # whether every syllable so far is an echo
    granted: Array  # [K, wishes]
    kind: Array  # the first word that the model chose, or -1
    origin: Array  # for the caller to follow a line by
    h: Array
    c: Array

    def rows(self, rows: Array) -> "Beam":
        return Beam(*(values[rows] for values in self))


def stacked(beams: list[Beam]) -> Beam:
    steps = max(beam.columns.shape[1] for beam in beams)
    padded = (
        b._replace(columns=np.hstack([np.full((len(b.left), steps - b.columns.shape[1]), LINE), b.columns]))
        for b in beams
    )
    return Beam(*map(np.concatenate, zip(*padded, strict=True)))


def best(scores: Array, kinds: Array, brief: Brief) -> Array:
    """The places of those that stay in the beam. One kind cannot crowd out the others."""
    order = (-scores).argsort()
    if brief.kinds > 1:
        grouped = kinds[order].argsort(kind="stable")
        sorted_kinds = kinds[order[grouped]]
        order = order[np.sort(grouped[np.arange(len(order)) - sorted_kinds.searchsorted(sorted_kinds) < brief.width])]
    order = order[: brief.kinds * brief.width]
    kept: Array = order[scores[order] > MASKED / 2]
    return kept


class Grower:
    """Holds a brief in terms of a palette."""

    def __init__(self, voice: Voice, brief: Brief, palette: Palette, rng: np.random.Generator) -> None:
        self.voice, self.brief, self.palette, self.rng = voice, brief, palette, rng
        self.wishes, self.echo = brief.wishes.take(palette.tokens, 1), brief.echo.take(palette.tokens, 1)
        self.wished = self.wishes.max(0)
        self.steer, self.ending = brief.steer[palette.tokens] + self.wished, brief.ending[palette.tokens]
        self.worth = (TASTE.pace * palette.syllables + TASTE.word * (palette.syllables > 0)).astype(np.float32)

    def _steered(self, beam: Beam, noise: Array, least: int) -> Array:
        """[1 or K, L]. The noise comes before the shortlist is made, or only the commonest words would be on it."""
        steer: Array = noise[None] + self.steer
        if not least:
            steer += self.ending
        if least >= (depth := self.brief.depth):
            return steer
        return np.where(
            self.echo[np.minimum(beam.written, depth - 1)] | (beam.written >= depth)[:, None], steer, _MASKED
        )

    def _within_line(self, beam: Beam, words: Array) -> Array:
        """[K, M]. What each word adds to the line so far: a rhyme, a known phrase, or a repetition."""
        columns, tokens, sounds = beam.columns, self.palette.tokens, self.palette.sounds
        same, sound = columns.T[..., None] == words, sounds[words]
        again = same.any(0)
        rhymes = (sounds[columns].T[..., None] == sound).any(0) & (sound > 0) & ~again
        # A stutter, with or without a comma in it, or a pair of words that the line already has.
        loops = same[-1] | same[-2] | (same[1:] & (columns[:, :-1] == columns[:, -1:]).T[..., None]).any(0)
        last, words = tokens[columns[:, -1:]], tokens[words]
        pair, triple = attested(self.voice.phrases, tokens[columns[:, -2:-1]], last, words)
        place = slot(last, words)
        worn = TASTE.stock * self.voice.base.stock[place] + TASTE.used_pair * self.brief.used_pairs[place]
        known = TASTE.known_pair * pair + TASTE.known_triple * triple
        reward: Array = self.brief.for_rhyme * rhymes - TASTE.again * again + MASKED * loops + known - worn
        return reward

    def choose(self, beam: Beam, room: Array, joins: Array | None = None) -> tuple[Beam, Array]:
        """Adds a word of at most `room` [K] syllables. `joins` [L] is for one that fills it.

        Also gives the model's chances [K, L] of every word.
        """
        brief, palette, least = self.brief, self.palette, int(beam.written.min())
        noise = brief.noise * gumbel(self.rng, len(self.steer))
        steer = self._steered(beam, noise, least)
        if joins is not None:
            steer = steer + joins * (palette.syllables == room[:, None])
        words, likelihood, h, c, chances = palette.step(beam.columns[:, -1], beam.left, beam.h, beam.c, steer)

        sizes = palette.syllables[words]
        gain = steer[np.arange(len(steer))[:, None], words] + likelihood + self.worth[words]
        gain[np.maximum(sizes, 1) > room[:, None]] = MASKED
        if least:
            gain += self._within_line(beam, words)
        surplus = np.maximum(self.wishes.take(words, 1) - beam.granted.T[..., None], 0)  # [wishes, K, M]
        gain += surplus.max(0) - self.wished[words]
        echoing = np.zeros(words.shape, np.bool_)
        if least < len(self.echo) and (live := beam.echoing & (beam.written < len(self.echo))).any():
            echoing = live[:, None] & self.echo[np.minimum(beam.written, len(self.echo) - 1)[:, None], words]
            gain += brief.for_depth * echoing * (sizes - (not least))

        scores, kinds = (
            (gain + beam.score[:, None]).ravel(),
            np.where(beam.kind[:, None] < 0, words, beam.kind[:, None]).ravel(),
        )
        kept = best(scores, kinds, brief)
        rows, chosen, sizes = kept // words.shape[1], words.take(kept), sizes.take(kept)
        granted, surplus = beam.granted[rows], surplus.reshape(len(surplus), -1).take(kept, 1)
        granted[np.arange(len(kept)), surplus.argmax(0)] += surplus.max(0)
        grown = Beam(
            np.concatenate([beam.columns[rows], chosen[:, None]], 1),
            scores[kept],
            beam.luck[rows] + noise[chosen],
            beam.left[rows] - sizes,
            beam.written[rows] + sizes,
            echoing.take(kept),
            granted,
            kinds[kept],
            beam.origin[rows],
            h[rows],
            c[rows],
        )
        return grown, chances

    def say(self, beam: Beam, word: Spoken, heed: float) -> Beam:
        """Adds a word of the user's, and `heed` times what the model thinks of it there."""
        column = self.palette.column(word.token)
        _, _, h, c, chances = self.palette.step(beam.columns[:, -1], np.maximum(beam.left, 0), beam.h, beam.c)
        return beam._replace(
            columns=np.column_stack([beam.columns, np.full_like(beam.left, column)]),
            score=beam.score + heed * (chances[:, column] - self.voice.log_share[word.token]),
            left=beam.left - len(word.vowels),
            written=beam.written + len(word.vowels),
            h=h,
            c=c,
        )
