"""Puts the user's words on a sheet, and refuses at once what cannot be met."""

import numpy as np

from services.generator.bans import bare
from services.generator.lstm.anchors import Anchors, partners
from services.generator.lstm.sheet import Sheet, Slot
from services.generator.passage import Passage, read
from services.generator.rhymes import PERFECT
from services.generator.rules import Rules
from services.generator.topic import Topic
from services.generator.voice import Voice
from shared.errors import SixteenError
from shared.options import SYLLABLES, Controls

_ROOM = 2  # more syllables that a line keeps for the model, where its length is not set
_EASY = 6  # perfect rhymes, with which a phrase makes a good end to a line


def holds(line: str, phrase: str) -> bool:
    """As it was typed, and as whole words."""
    return phrase in line and f" {' '.join(bare(phrase))} " in f" {' '.join(bare(line))} "


class Placer:
    def __init__(self, voice: Voice, options: Controls, rules: Rules, sheet: Sheet, rng: np.random.Generator) -> None:
        self.voice, self.options, self.rules, self.sheet, self.rng = voice, options, rules, sheet, rng
        self.open, self.groups = [slot for slot in sheet.slots if slot.is_open], sheet.groups()
        self.depth, self.longest = options.rhyme_depth or 0, options.syllables or SYLLABLES[1]

    def given(self, option: str, text: str) -> Passage:
        self.rules.bans.refuse(option, text)
        if not (passage := read(self.voice, text, whole=False)).syllables:
            raise SixteenError(
                f"{option} {text!r} has no word that Sixteen can hear. It knows English, in Latin letters."
            )
        return passage

    def _too_long(self, option: str, passage: Passage, beside: int = 0) -> SixteenError:
        limit = f"--syllables is {self.longest}" if self.options.syllables else f"a line has at most {self.longest}"
        more = f", the rest of its line needs {beside}" * bool(beside)
        return SixteenError(
            f"{option} {passage.text!r} has {passage.syllables} syllables{more}, and {limit}. Shorten it."
        )

    def end(self, slot: Slot, text: str) -> None:
        if not slot.is_open:
            raise SixteenError("--end-word needs a line to end, and the only line is --first-line. Raise --lines.")
        slot.end = self.given("--end-word", text)
        if slot.end.syllables > self.longest:
            raise self._too_long("--end-word", slot.end)

    def _needed(self, slot: Slot) -> int:
        """The syllables that a slot is bound to have so far."""
        rhymed = self.depth if len(self.groups.get(slot.group, ())) > 1 else 0
        ending = slot.end.syllables if slot.end else 0
        return slot.reserved - ending + max(ending, rhymed, 1)

    def begin(self, slot: Slot, text: str) -> None:
        if self._needed(slot) + (begin := self.given("--begin", text)).syllables > self.longest:
            raise self._too_long("--begin", begin, self._needed(slot))
        slot.begin = begin

    def _place(self, phrase: Passage, slots: list[Slot]) -> bool:
        """Inside a line or, now and then, at the end of one, where it is rhymed. The emptiest line comes first."""
        groups, at = self.groups, self.sheet.slots
        rhymes = partners(self.voice, [phrase], self.depth)[self.rules.allowed]
        for slot in sorted(slots, key=lambda slot: slot.reserved):
            alone = len(group := groups[slot.group]) == 1
            unbound = not any(at[other].ending for other in group) and slot.reserved + phrase.syllables <= self.longest
            fits = self._needed(slot) + phrase.syllables <= self.longest
            easy = not self.depth and (rhymes == PERFECT).sum() >= _EASY * len(group)
            if unbound and (not fits or (easy and not alone and phrase.text[-1].isalnum() and self.rng.random() < 0.5)):
                slot.end = phrase
                return True
            if fits:
                slot.phrases.append(phrase)
                return True
        return False

    def include(self, option: str, text: str, first: list[Slot], needed: bool = True) -> None:
        """In one of the `first` slots if it can be."""
        phrase = self.given(option, text)
        if any(holds(there.text, text) for slot in self.open for there in slot.given):
            return
        if self._place(phrase, [first[place] for place in self.rng.permutation(len(first))]) or not needed:
            return
        if phrase.syllables > self.longest:
            raise self._too_long(option, phrase)
        if not self._place(phrase, self.open):
            raise SixteenError(
                f"No line has room for {option} {text!r}. Ask for more lines or syllables, or less depth."
            )

    def topic(self, text: str, first: list[Slot], named: bool) -> None:
        """`named` is whether to put in its words that the model lacks. Those of unknown meaning always go in."""
        topic = self.sheet.topic = Topic(self.voice, text)
        said = {word for slot in self.sheet.slots if slot.kept for word in bare(slot.kept.text)}
        for word in (*topic.strange, *topic.foreign[: len(first) * named]):
            spared = topic.belonging.any() and (
                self.rules.bans.words & {*bare(word)} or not self.voice.pronouncer.sounds(word)
            )
            if not spared and not said.issuperset(bare(word)):
                self.include("--topic", word, first, needed=word in topic.strange)

    def settle(self, strict: bool = False) -> None:
        """After the last of the user's words. Lines grow to hold them, unless their length is set."""
        Anchors(self.voice, self.options, self.rules, strict).reconcile(self.sheet)
        for slot in self.open:
            if not self.options.syllables and (short := self._needed(slot) + _ROOM - min(slot.lengths)) > 0:
                slot.lengths = [length + short for length in slot.lengths]
