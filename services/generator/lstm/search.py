"""The search for one line, from its last word to its first. The model fills the gaps around the user's words."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from services.generator.lstm.beam import Grower, gumbel, stacked
from services.generator.lstm.brief import Brief
from services.generator.lstm.context import Context
from services.generator.lstm.growth import Beam, best
from services.generator.lstm.palette import Palette
from services.generator.lstm.taste import TASTE
from services.generator.passage import Line, Passage, spell
from services.generator.voice import Voice
from shared.arrays import Array, leading
from shared.phrases import codes, has
from shared.step import MASKED
from shared.stock import slot
from shared.vocabulary import COMMA, LINE

_INSIDE, _ENDS = 320, 96  # rarer words on a palette, for the inside of a line and for its end
_HEARD = 8  # words of a begun line that are weighed against what follows them

_Parts = tuple[Passage | Array, ...]  # in reading order: the user's words, and the columns of the model's


@dataclasses.dataclass(frozen=True)
class Found:
    line: Line
    merit: float  # in nats, without the noise
    context: Context  # for the line after it


def _palette(voice: Voice, context: Context, brief: Brief, rng: np.random.Generator) -> Palette:
    """The rarer words are drawn by how likely they would be in any line with this brief."""
    head = min(voice.base.head, voice.size - 1)
    promise = brief.steer[head:] + voice.log_share[head:] + brief.wishes[:, head:].max(0)
    promise += gumbel(rng, len(promise))
    inside = promise + TASTE.word * brief.echo[1 : brief.depth, head:].any(0) if brief.depth else promise
    given = (token for passage in brief.given for token in passage.tokens)
    wanted = [np.array([voice.size - 1, *given, *(token for token, _ in context.unread)])]
    for scores, count in ((inside, _INSIDE), (promise + brief.ending[head:], _ENDS)):
        wanted.append(head + leading(scores, count, MASKED / 2))
    return Palette(voice, np.concatenate(wanted))


class _Search:
    def __init__(self, voice: Voice, context: Context, brief: Brief, rng: np.random.Generator) -> None:
        self.voice, self.brief, self.palette = voice, brief, _palette(voice, context, brief, rng)
        self.grower = Grower(voice, brief, self.palette, rng)
        self.parts: list[_Parts] = [()]  # by `Beam.origin`

    def start(self, context: Context) -> Beam:
        lengths = np.array(self.brief.lengths)
        zeros = np.zeros_like(lengths)
        h, c = (np.repeat(state, len(lengths), 0) for state in context.state(self.palette))
        marks, granted = (
            np.tile([LINE, context.mark], (len(lengths), 1)),
            np.zeros((len(lengths), len(self.brief.wishes))),
        )
        return Beam(
            marks, -TASTE.pace * lengths, 0.0 * zeros, lengths, zeros, zeros == 0, granted, zeros - 1, zeros, h, c
        )

    def _noted(self, beam: Beam, fresh: int) -> Beam:
        """Puts each line's newest `fresh` words among its parts."""
        first = len(self.parts)
        for origin, columns in zip(beam.origin, beam.columns, strict=True):
            self.parts.append((columns[: -fresh - 1 : -1], *self.parts[origin]))
        return beam._replace(origin=np.arange(first, len(self.parts)))

    def say(self, beam: Beam, passage: Passage, heed: float, most: int | None = None) -> Beam:
        for word in passage.spoken[::-1][:most]:
            beam = self.grower.say(beam, word, heed)
        for origin in set(beam.origin.tolist()):
            self.parts[origin] = (passage, *self.parts[origin])
        return beam

    def _joins(self, begin: Passage) -> Array:
        """[L]. The model reads backwards, so only the record of phrases can say in time what may follow `begin`."""
        before, last = np.array([LINE, *begin.tokens])[-2:, None]
        pair, triple = (
            np.any([has(table, code) for table in self.voice.phrases], 0)
            for code in (codes(before, self.palette.tokens, last)[0], codes(self.palette.tokens, last, before)[1])
        )
        common = self.voice.base.stock[slot(self.palette.tokens, last)] > 0
        joins: Array = (TASTE.joins * (pair * (1 + triple + common) - 1)).astype(np.float32)
        return joins

    def fill_to(self, beam: Beam, passage: Passage, reserved: int) -> Beam | None:
        """Adds words until `passage` can come before them. The user's words still to come have `reserved` syllables."""
        begins, column = passage is self.brief.begin, self.palette.column(passage.tokens[-1])
        joins, exits, fits, fresh = self._joins(passage) if begins else None, [], [], 0
        while len(beam.left):
            room = beam.left - reserved
            grown, [chances] = self.grower.choose(beam, room, joins, chances=True)
            if passage.text[0].islower() and not begins:  # it comes back as typed, so it would make a poor start
                beam = beam._replace(score=beam.score - TASTE.small_start * (beam.left == passage.syllables))
            ready = (beam.written >= max(1, self.brief.depth)) & (beam.columns[:, -1] != COMMA)
            if (ready := ready & (room == 0 if begins else room >= 0)).any():
                exits.append(self._noted(beam.rows(ready), fresh))
                fits.append(TASTE.heed * chances[ready, column])
            beam, fresh = grown, fresh + 1
        if not exits:
            return None
        beam = stacked(exits)
        kept = best(beam.score + np.concatenate(fits), beam.kind, self.brief.kinds, self.brief.width)
        return beam.rows(kept) if len(kept) else None

    def fill(self, beam: Beam) -> list[Beam]:
        """Adds words until enough lines are whole."""
        whole, wanted, fresh = [], TASTE.enough * self.brief.kinds, 0
        while True:
            if 0 in beam.left.tolist():
                whole.append(self._noted(beam.rows(beam.left == 0), fresh))
                beam, wanted = beam.rows(beam.left > 0), wanted - len(whole[-1].left)
            if wanted <= 0 or not len(beam.left):
                return whole
            beam, fresh = self.grower.choose(beam, beam.left)[0], fresh + 1

    def found(self, beam: Beam, row: int) -> Found:
        parts = [part for part in self.parts[beam.origin[row]] if isinstance(part, Passage) or len(part)]
        line = Line.of(
            *(
                (part, True)
                if isinstance(part, Passage)
                else (spell(self.voice, self.palette.tokens[part].tolist(), not place), False)
                for place, part in enumerate(parts)
            )
        )
        context = Context(beam.h[row, None], beam.c[row, None], ((line.tokens[0], 0),))
        return Found(line, float(beam.score[row] - beam.luck[row]), context)


def search(voice: Voice, context: Context, brief: Brief, rng: np.random.Generator) -> Iterator[Found]:
    """The lines found, best first."""
    seeking = _Search(voice, context, brief, rng)
    beam, reserved = seeking.start(context), sum(passage.syllables for passage in brief.given)
    for passage in brief.given:
        if passage is brief.end:
            beam = seeking.say(beam, passage, heed=0)
        elif filled := seeking.fill_to(beam, passage, reserved):
            beam = seeking.say(filled, passage, TASTE.heed, _HEARD if passage is brief.begin else None)
        else:
            return
        reserved -= passage.syllables
    whole = [beam] if brief.begin else seeking.fill(beam)
    ranked = sorted((-score, place, row) for place, beam in enumerate(whole) for row, score in enumerate(beam.score))
    for _, place, row in ranked:
        yield seeking.found(whole[place], row)
