"""A noisy beam of partial lines grows in two ways: by a word of the model's choice, or of the user's.

Shapes: K lines in the beam, L words on the palette.
"""

import numpy as np

from services.generator.lstm.brief import Brief
from services.generator.lstm.growth import Beam, Terms, grow
from services.generator.lstm.palette import Palette
from services.generator.lstm.taste import TASTE
from services.generator.passage import Spoken
from services.generator.voice import Voice
from shared.arrays import Array
from shared.step import MASKED, OUTPUTS, STATE
from shared.vocabulary import LINE

_LUCK = 2.0  # what noise of scale 1 adds to a chosen word, which must not favour lines of many words
_GUMBEL = np.random.default_rng(0).gumbel(-_LUCK, size=1 << 18).astype(np.float32)
_MASKED = np.float32(MASKED)


def gumbel(rng: np.random.Generator, size: int) -> Array:
    """A stretch of one table, from a random place: drawing afresh would cost as much as the model."""
    start = int(rng.random() * (len(_GUMBEL) - size))
    return _GUMBEL[start : start + size]


def stacked(beams: list[Beam]) -> Beam:
    steps = max(beam.columns.shape[1] for beam in beams)
    padded = (
        b._replace(columns=np.hstack([np.full((len(b.left), steps - b.columns.shape[1]), LINE), b.columns]))
        for b in beams
    )
    return Beam(*map(np.concatenate, zip(*padded, strict=True)))


class Grower:
    def __init__(self, voice: Voice, brief: Brief, palette: Palette, rng: np.random.Generator) -> None:
        self.voice, self.brief, self.palette, self.rng = voice, brief, palette, rng
        tokens, syllables = palette.tokens, palette.syllables
        wishes, self.echo = brief.wishes.take(tokens, 1), brief.echo.take(tokens, 1)
        wished = wishes.max(0)  # as if none were granted yet, so that such words reach the shortlist
        self.steer, self.ending = brief.steer.take(tokens) + wished, brief.ending.take(tokens)
        self.terms = Terms(
            tokens,
            syllables,
            voice.rhymes.sounds.take(tokens),
            TASTE.pace * syllables + TASTE.word * (syllables > 0) - wished,
            wishes,
            self.echo,
            voice.phrases,
            voice.base.stock,
            brief.used_pairs,
            brief.kinds,
            brief.width,
            brief.for_depth,
            brief.for_rhyme,
            TASTE.known_pair,
            TASTE.known_triple,
            TASTE.stock,
            TASTE.used_pair,
            TASTE.again,
        )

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

    def choose(
        self, beam: Beam, room: Array, joins: Array | None = None, chances: bool = False
    ) -> tuple[Beam, list[Array]]:
        """Adds a word of at most `room` [K] syllables. `joins` [L] is for one that fills it.

        If asked, it also gives the model's `chances` [K, L] of every word, which are slow to fetch from a GPU.
        """
        palette, noise = self.palette, self.brief.noise * gumbel(self.rng, len(self.steer))
        steer = self._steered(beam, noise, min(beam.written.tolist()))
        if joins is not None:
            steer = steer + joins * (palette.syllables == room[:, None])
        outputs = OUTPUTS if chances else OUTPUTS[:-1]
        words, likelihood, h, c, *rest = palette.step(outputs, beam.columns[:, -1], beam.left, beam.h, beam.c, steer)
        return grow(beam._replace(h=h, c=c), room, words, likelihood, steer, noise, self.terms), rest

    def say(self, beam: Beam, word: Spoken, heed: float) -> Beam:
        """Adds a word of the user's, and `heed` times what the model thinks of it there."""
        column = self.palette.column(word.token)
        h, c, chances = self.palette.step(
            (*STATE, "distribution"), beam.columns[:, -1], np.maximum(beam.left, 0), beam.h, beam.c
        )
        return beam._replace(
            columns=np.column_stack([beam.columns, np.full_like(beam.left, column)]),
            score=beam.score + heed * (chances[:, column] - self.voice.log_share[word.token]),
            left=beam.left - len(word.vowels),
            written=beam.written + len(word.vowels),
            h=h,
            c=c,
        )
