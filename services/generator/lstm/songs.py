"""Lays out and writes a verse, a hook, or a song of several."""

import numpy as np

from services.generator.lstm import style
from services.generator.lstm.composer import Composer
from services.generator.lstm.placing import Placer, holds
from services.generator.lstm.sheet import Sheet, Slot
from services.generator.passage import Line, typed_line
from services.generator.rules import Rules
from services.generator.topic import Topic
from services.generator.voice import Voice
from shared.options import WriteOptions
from shared.schemes import rhyme_groups
from shared.structure import HOOK, Section, sections
from shared.text import Verse

_LONG_HOOK = 8  # lines


def _verse(voice: Voice, options: WriteOptions, lines: int, rng: np.random.Generator) -> list[tuple[int, str]]:
    if options.scheme:
        return rhyme_groups(options.scheme, lines)
    schemes = style.stanzas(voice, options, lines, rng)
    for place, given in ((0, options.first_line), (-1, options.end_word)):
        if given and len(schemes[place]) == 4:  # the user's word may have few rhymes
            schemes[place] = "AABB"
    return [(number, letter) for number, scheme in enumerate(schemes) for letter in scheme]


def _refrain(slots: list[Slot], period: int) -> None:
    """A hook's first line comes back wherever its scheme begins again, and the same rhyme with it."""
    for again in slots[period:-1:period]:
        again.repeats, group = slots[0], again.group
        for slot in slots:
            slot.group = slots[0].group if slot.group == group else slot.group


def _section(
    voice: Voice, options: WriteOptions, section: Section, first: Line | None, rng: np.random.Generator
) -> list[Slot]:
    hook, mark = section.kind == HOOK, object()
    scheme = options.scheme or ("AABB" if section.lines >= _LONG_HOOK else "AA"[: section.lines])
    groups = rhyme_groups(scheme, section.lines) if hook else _verse(voice, options, section.lines, rng)
    lengths = style.lengths(voice, options, rng, [first] if first else [], hook)
    slots = [Slot((mark, group), lengths) for group in groups]
    slots[0].opens, slots[0].kept = True, first
    if hook:
        _refrain(slots, len(scheme))
    return slots


def _layout(voice: Voice, options: WriteOptions, parts: list[Section], rng: np.random.Generator) -> list[list[Slot]]:
    """A hook is written once, and then repeated."""
    laid: list[list[Slot]] = []
    for part in parts:
        if part.kind == HOOK and parts.index(part) < len(laid):
            laid.append(
                [Slot(slot.group, [], slot.opens, repeats=slot.repeats or slot) for slot in laid[parts.index(part)]]
            )
        else:
            first = typed_line(voice, options.first_line) if options.first_line and not laid else None
            laid.append(_section(voice, options, part, first, rng))
    return laid


def _place(placer: Placer, options: WriteOptions, parts: list[Section], laid: list[list[Slot]]) -> None:
    """Phrases and the topic's words go first to a hook, and there to its refrain."""
    if options.first_line:
        placer.rules.bans.refuse("--first-line", options.first_line)
    if options.end_word:
        placer.end(laid[-1][-1].repeats or laid[-1][-1], options.end_word)
    hooks = [slots for part, slots in zip(parts, laid, strict=True) if part.kind == HOOK]
    main = [slot for slot in (hooks or laid)[0] if slot.is_open]
    for number, phrase in enumerate(sorted(options.include, key=len, reverse=True)):
        if not holds(options.first_line or "", phrase):
            placer.include("--include", phrase, main[:1] if hooks and not number else main)
    if options.topic:
        placer.topic(options.topic, main[:1] if hooks else main[: max(2, len(main) // 2)], named=True)
    placer.settle()


def write(voice: Voice, options: WriteOptions, seed: int) -> list[Verse]:
    """A verse for each section of the structure."""
    rng, rules, parts = np.random.default_rng(seed), Rules(voice, options), sections(options.structure, options.lines)
    laid = _layout(voice, options, parts, rng)
    sheet = Sheet([slot for slots in laid for slot in slots])
    _place(Placer(voice, options, rules, sheet, rng), options, parts, laid)
    composer, start = Composer(voice, options, rules, sheet, rng), 0
    if len(laid) > 1 and not sheet.topic:  # then the song is about what it opens with
        composer.fill(stop=(start := len(laid[0])))
        opening = [line.text for slot in laid[0][:2] if (line := slot.line)]
        sheet.topic = Topic(voice, " ".join([*options.include, *opening]))
    composer.fill(start)
    return [[line.text for slot in slots if (line := slot.line)] for slots in laid]
