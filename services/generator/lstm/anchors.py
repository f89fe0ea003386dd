"""Anchors: the endings that other lines must rhyme with. The user's are checked before any line is written."""

import numpy as np

from services.generator.lstm.sheet import Sheet, Slot
from services.generator.passage import Passage
from services.generator.rhymes import PERFECT
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared.arrays import Array
from shared.errors import SixteenError
from shared.options import SLANT_DEPTH, Controls
from shared.step import MASKED


def partners(voice: Voice, anchors: list[Passage], depth: int | None) -> Array:
    """[V], for the last word of a line that must rhyme with all of these."""
    bias: Array = np.minimum.reduce([voice.rhymes.partners(anchor.last) for anchor in anchors])
    if (depth or 0) > SLANT_DEPTH:
        bias[bias < PERFECT] = MASKED
    return bias


class Anchors:
    """Where the rhyme was asked for, or is `strict`, one that cannot be made is an error. Otherwise it is let go."""

    def __init__(self, voice: Voice, options: Controls, rules: Rules, strict: bool) -> None:
        self.voice, self.allowed, self.depth = voice, rules.allowed, options.rhyme_depth or 0
        self.strict = strict or bool(options.scheme or self.depth)

    def _unanswerable(self, ending: Passage, whole: bool, lines: int) -> str | None:
        """Why so many lines cannot be written to rhyme with it."""
        if not ending.last:
            return f"{ending.text!r} has no word that Sixteen can hear, so it cannot be rhymed."
        if whole and ending.syllables < self.depth:
            return f"{ending.text!r} has {ending.syllables} syllables, too few for --rhyme-depth {self.depth}."
        if (known := (partners(self.voice, [ending], self.depth)[self.allowed] > MASKED).sum()) >= lines:
            return None
        lack = f"rhyme{'s' * (lines > 1)} for {ending.last!r}, and the model has {known or 'none'} to offer"
        if self.depth > SLANT_DEPTH:
            return f"--rhyme-depth {self.depth} needs {lines} perfect {lack}. Ask for at most {SLANT_DEPTH}."
        return f"The scheme needs {lines} {lack}. Change --scheme, or the word."

    def _clash(self, lead: Passage, other: Passage) -> str | None:
        """Why no line could rhyme with both."""
        tails = zip(lead.tail(self.depth), other.tail(self.depth), strict=False)
        if (partners(self.voice, [lead, other], self.depth) > MASKED).any() and all(a[0] == b[0] for a, b in tails):
            return None
        return f"{lead.text!r} does not rhyme with {other.last!r} as the scheme and depth ask. Change one of them."

    def _reconcile(self, fixed: list[tuple[Slot, Passage]], lines: int) -> None:
        """The first that can be answered leads. The lines of a draft need not rhyme with each other."""
        lead: Passage | None = None
        for slot, ending in fixed:
            problem = self._unanswerable(ending, bool(slot.kept), lines) or (lead and self._clash(lead, ending))
            if not problem:
                lead = lead or ending
            elif self.strict and (not lead or fixed[0][0].end):
                raise SixteenError(problem)
            else:
                slot.set_apart()

    def reconcile(self, sheet: Sheet) -> None:
        """In each rhyme, an end word comes first, and then the line nearest to those that are to be written."""
        slots = sheet.slots
        for group in sheet.groups().values():
            if len(group) > 1 and (open_ := [place for place in group if slots[place].is_open]):
                order = sorted(group, key=lambda place: (not slots[place].end, abs(place - open_[0])))
                fixed = [(slots[place], ending) for place in order if (ending := slots[place].ending)]
                self._reconcile(fixed, sum(not slots[place].end for place in open_))
