"""Fills a sheet, line by line. Where a rhyme leads nowhere, it is begun again."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from services.generator.bans import bare
from services.generator.lstm import context
from services.generator.lstm.briefing import Briefer
from services.generator.lstm.search import Found, search
from services.generator.lstm.sheet import Sheet, Slot
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared.errors import SixteenError
from shared.options import Controls
from shared.step import MASKED
from shared.vocabulary import key

_ROUNDS = 3  # searches for one line, before its rhyme is begun again
_RESTARTS = 10  # of one rhyme
_CHECK = 4  # lines between two measurements of the style
_KINDS = 3  # of line, the fewest sought for a choice: some come to nothing


class _StuckError(SixteenError):
    """No line was found. The message names the constraint in the way."""


class Composer:
    def __init__(self, voice: Voice, options: Controls, rules: Rules, sheet: Sheet, rng: np.random.Generator) -> None:
        self.voice, self.options, self.rules, self.sheet, self.rng = voice, options, rules, sheet, rng
        self.briefer = Briefer(voice, options, rules, sheet, rng)
        self._said = {tuple(bare(slot.kept.text if slot.kept else slot.unlike)) for slot in sheet.slots}
        self._repeats: dict[Slot | None, list[int]] = defaultdict(list)
        for place, slot in enumerate(sheet.slots):
            self._repeats[slot.repeats].append(place)

    def _context(self, place: int) -> context.Context:
        carried = None if not place or self.sheet.slots[place].opens else self.sheet.slots[place - 1].after
        return carried or context.after(self.voice, [*self.sheet.verse_before(place, 4)])

    def _objection(self, place: int, found: Found) -> str | None:
        sheet, slot, text = self.sheet, self.sheet.slots[place], tuple(bare(found.line.text))
        if text in self._said and not all(given for _, given in found.line.parts):
            return "No line was found but those that are there already. Ask for less of it."
        places = place, *self._repeats[slot]
        objections = (self.rules.objection(sheet.around(other, found.line, self.rules.reach)) for other in places)
        return next(filter(None, objections), None)

    def _dead_end(self, place: int) -> str:
        slot, anchors = self.sheet.slots[place], self.briefer.anchors(place)
        asked = [f"{passage.text!r}" for passage in slot.given]
        asked += [f"a rhyme for {anchor.last!r}" for anchor in anchors[:1]]
        asked += [
            f"--{name} {value}"
            for name, value in (("rhyme-depth", self.options.rhyme_depth), ("syllables", self.options.syllables))
            if value
        ]
        return f"No line was found with {' and '.join(asked) or 'the words that are not banned'}. Ask for less."

    def _lines(self, place: int, kinds: int, taken: set[int]) -> Iterator[Found]:
        """Lines that may stand at `place`, best first within each search. Later searches end on no word `taken`."""
        problem, start = None, self._context(place)
        for attempt in range(_ROUNDS):
            brief = self.briefer.brief(place, attempt, kinds)
            if (brief.steer + brief.ending).max() < MASKED / 2:
                raise _StuckError(
                    "The model knows too few rhymes for this --scheme. Use each letter fewer times, or ban less."
                )
            brief.ending[list(taken)] += MASKED / 100
            for found in search(self.voice, start, brief, self.rng):
                if not (problem := self._objection(place, found)):
                    yield found
        raise _StuckError(problem or self._dead_end(place))

    def choices(self, place: int, count: int) -> list[Found]:
        """Up to `count` lines for one place, best first. They end on different words as far as the rhyme allows."""
        different: dict[str, Found] = {}
        others: dict[str, Found] = {}
        taken: set[int] = set()
        end = self.sheet.slots[place].end
        try:
            for found in self._lines(place, max(_KINDS, count + 1), taken):
                kind = (
                    found.line.spoken[: len(found.line.spoken) - len(end.spoken)][-1:]
                    if end
                    else found.line.spoken[-1:]
                )
                if different.setdefault("".join(key(word.typed) for word in kind), found) is not found:
                    others.setdefault(found.line.text, found)
                taken.update(word.token for word in kind)
                if len(different) == count:
                    break
        except _StuckError:
            if not different:
                raise
        distinct = {found.line.text: found for found in (*different.values(), *others.values())}
        return sorted(list(distinct.values())[:count], key=lambda found: -found.merit)

    def fill(self, start: int = 0, stop: int | None = None) -> None:
        """Writes the open slots from `start` to before `stop`."""
        slots, groups = self.sheet.slots, self.briefer.groups
        todo = [place for place in range(len(slots))[start:stop] if slots[place].is_open]
        done, restarts = 0, dict.fromkeys(groups, 0)
        while done < len(todo):
            slot = slots[place := todo[done]]
            try:
                found = next(self._lines(place, 1, set()))
            except _StuckError:
                restarts[slot.group] += 1
                if restarts[slot.group] > _RESTARTS or sum(restarts.values()) > _RESTARTS + len(todo):
                    raise
                done = next(number for number, other in enumerate(todo) if slots[other].group == slot.group)
                for other in todo[done:]:
                    slots[other].written = slots[other].after = None
                continue
            slot.written, slot.after, done = found.line, found.context, done + 1
            if done % _CHECK == 0 and done < len(todo):
                self.briefer.rewards.update(
                    [line.text for other in todo[max(0, done - 4 * _CHECK) : done] if (line := slots[other].line)]
                )
