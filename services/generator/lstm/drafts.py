"""Works on the user's own draft: what could come next, and other words for some of its lines."""

import dataclasses
import itertools
from collections import Counter

import numpy as np

from services.generator.lstm import style
from services.generator.lstm.composer import Composer
from services.generator.lstm.placing import Placer
from services.generator.lstm.sheet import Sheet, Slot
from services.generator.passage import Line, typed_line
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared.notes import rapped
from shared.options import DraftOptions, NextOptions, RewriteOptions
from shared.rhyme.detection import detect
from shared.schemes import rhyme_groups
from shared.step import MASKED
from shared.text import Verse, split_lines

_READ = 12  # lines before a next one


@dataclasses.dataclass(frozen=True)
class Suggestion:
    line: str
    merit: float
    rhymes_with: int | None  # a line of the draft, from 1


def _pair_up(slots: list[Slot]) -> None:
    """A line to write that rhymed with none answers an unrhymed neighbour, or else joins the rhyme beside it."""
    sizes = Counter(slot.group for slot in slots)
    for place, slot in enumerate(slots):
        steps = (-1, 1, -2, 2) if place % 2 else (1, -1, -2, 2)  # its couplet's other half first
        near = [slots[place + step] for step in steps if 0 <= place + step < len(slots)]
        if near and slot.is_open and sizes[slot.group] == 1:
            slot.group = next((other for other in near if sizes[other.group] == 1), near[0]).group
            slot.free = sizes[slot.group] > 1 and slot is slots[-1] and not slot.unlike
            sizes[slot.group] += 1


def _verse(
    voice: Voice, options: DraftOptions, lines: list[Line], chosen: set[int], rng: np.random.Generator
) -> list[Slot]:
    """Without a scheme, the lines keep the rhymes that they have."""
    mark, kept = object(), [line for place, line in enumerate(lines) if place not in chosen]
    if options.scheme:
        groups: list[object] = [*rhyme_groups(options.scheme, max(len(lines), len(options.scheme)))]
    else:
        groups = next(detect([[rapped(line.text) for line in lines]], voice.pronouncer)).group.tolist()
    slots = [Slot((mark, group), [], kept=line) for group, line in zip(groups, lines, strict=False)]
    for place in sorted(chosen):
        near = [line for at, line in enumerate(lines[: place + 3]) if at >= place - 4 and at not in chosen]
        slots[place].lengths = style.lengths(voice, options, rng, [*(near or kept)])
        slots[place].kept, slots[place].unlike = None, lines[place].text
    slots[0].opens = True
    if not options.scheme:
        _pair_up(slots)
    return slots


def _slots(
    voice: Voice, options: DraftOptions, draft: Verse, chosen: set[int], rng: np.random.Generator
) -> dict[int, Slot]:
    """By line of the draft. Blank lines and headers part verses, and only verses with a chosen line are read."""
    slots: dict[int, Slot] = {}
    sung = itertools.groupby(range(len(draft)), lambda n: n in chosen or any(map(str.isalnum, rapped(draft[n]))))
    for numbers in (list(numbers) for is_verse, numbers in sung if is_verse):
        if own := {place for place, number in enumerate(numbers) if number in chosen}:
            lines = [typed_line(voice, draft[number]) for number in numbers]
            slots |= zip(numbers, _verse(voice, options, lines, own, rng), strict=True)
    return slots


def _composer(
    voice: Voice, options: DraftOptions, slots: dict[int, Slot], begin: str | None, rng: np.random.Generator
) -> Composer:
    sheet, rules = Sheet(list(slots.values())), Rules(voice, options)
    placer = Placer(voice, options, rules, sheet, rng)
    last = placer.open[-1]
    last.free &= not (options.rhyme_depth or options.end_word)
    if options.end_word:
        placer.end(last, options.end_word)
    if begin:
        placer.begin(last, begin)
    for phrase in options.include:
        placer.include("--include", phrase, placer.open)
    if options.topic:
        placer.topic(options.topic, placer.open, named=False)
    placer.settle()
    return Composer(voice, options, rules, sheet, rng)


def suggest(voice: Voice, options: NextOptions) -> list[Suggestion]:
    rng, draft = np.random.default_rng(options.seed), [*split_lines(options.draft.rstrip()), ""]
    skipped = 0 if options.scheme else max(0, len(draft) - _READ) // 2 * 2
    slots = _slots(voice, options, draft[skipped:], {len(draft) - skipped - 1}, rng)
    composer = _composer(voice, options, slots, options.begin, rng)
    *before, (_, slot) = slots.items()
    answered = {number + skipped + 1: one.kept for number, one in before if one.kept and one.group == slot.group}
    number = max(answered, default=None)
    rhymes = voice.rhymes.partners(answered[number].last) > MASKED if number and slot.free else None
    return [
        Suggestion(found.line.text, found.merit, number if rhymes is None or rhymes[found.line.tokens[-1]] else None)
        for found in composer.choices(len(before), options.count)
    ]


def rewrite(voice: Voice, options: RewriteOptions, seed: int) -> Verse:
    """The whole draft, with every line that was not chosen just as it was typed."""
    rng, draft = np.random.default_rng(seed), split_lines(options.draft)
    slots = _slots(voice, options, draft, {number - 1 for number in options.line}, rng)
    _composer(voice, options, slots, None, rng).fill()
    written = {number: slot.written.text for number, slot in slots.items() if slot.written}
    return [written.get(number, line) for number, line in enumerate(draft)]
