"""A sheet: the lines of a verse, a song or a draft, each either there already or still to write."""

import dataclasses
from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from services.generator.lstm.context import Context
from services.generator.passage import Line, Passage
from services.generator.topic import Topic
from shared.arrays import Array


@dataclasses.dataclass(eq=False)
class Slot:
    group: Hashable  # equal where lines must rhyme
    lengths: list[int]  # in syllables, any one of them
    opens: bool = False  # it is the first of a verse or a hook
    kept: Line | None = None  # the user's
    repeats: "Slot | None" = None

    begin: Passage | None = None
    phrases: list[Passage] = dataclasses.field(default_factory=list)
    end: Passage | None = None
    free: bool = False  # it may begin a new rhyme instead
    unlike: str = ""  # what it replaces
    wishes: Array | None = None  # as in a `Brief`

    written: Line | None = None
    after: Context | None = None

    @property
    def line(self) -> Line | None:
        return self.repeats.line if self.repeats else self.kept or self.written

    @property
    def is_open(self) -> bool:
        """Whether the model writes it."""
        return not (self.kept or self.repeats)

    @property
    def ending(self) -> Passage | None:
        """As much as is known of how it ends."""
        return self.line or self.end

    @property
    def given(self) -> list[Passage]:
        """The user's words that are to go in it."""
        return [passage for passage in (self.begin, *self.phrases, self.end) if passage]

    @property
    def reserved(self) -> int:
        return sum(passage.syllables for passage in self.given)

    def set_apart(self) -> None:
        self.group = object()


class Sheet:
    def __init__(self, slots: list[Slot], topic: Topic | None = None) -> None:
        self.slots, self.topic = slots, topic

    def groups(self) -> dict[Hashable, list[int]]:
        """The places of each rhyme's lines, without repeats."""
        groups = defaultdict(list)
        for place, slot in enumerate(self.slots):
            if not slot.repeats:
                groups[slot.group].append(place)
        return groups

    def near(self, place: int, reach: int) -> list[Slot]:
        return self.slots[max(0, place - reach) : place + reach + 1]

    def said(self, place: int, reach: int) -> Array:
        """The tokens of the lines nearby, and of the user's words that are to go in them."""
        known = (passage for slot in self.near(place, reach) for passage in ([slot.line] if slot.line else slot.given))
        return np.array([token for passage in known for token in passage.tokens], np.int64)

    def verse_before(self, place: int, most: int) -> list[Line]:
        lines: list[Line] = []
        while place and not self.slots[place].opens and len(lines) < most and (line := self.slots[place - 1].line):
            place, lines = place - 1, [line, *lines]
        return lines

    def around(self, place: int, line: Line, words: int) -> list[Line]:
        """`line` at `place`, with its neighbours as far as so many words, or as the first that is still to write."""
        source, lines = self.slots[place].repeats or self.slots[place], [line]
        for step, stop in ((-1, -1), (1, len(self.slots))):
            count = 0
            for slot in (self.slots[other] for other in range(place + step, stop, step)):
                if count >= words or not (neighbour := line if source in (slot, slot.repeats) else slot.line):
                    break
                count += sum(word.typed != "," for word in neighbour.spoken)
                lines.insert(0 if step < 0 else len(lines), neighbour)
        return lines
