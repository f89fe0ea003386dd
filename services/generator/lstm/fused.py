"""Engine `fused`: the LSTM answers a challenge under the rhyme constraints, steered by the ITG's associations."""

import dataclasses

import numpy as np

from services.generator.lstm import style
from services.generator.lstm.composer import Composer
from services.generator.lstm.placing import Placer
from services.generator.lstm.sheet import Sheet, Slot
from services.generator.passage import Answer, Line, answerable
from services.generator.rules import Rules
from services.generator.topic import Topic
from services.generator.voice import Voice
from shared.arrays import Array
from shared.options import RespondOptions

_STRONGEST = 4.0  # nats of association


@dataclasses.dataclass(frozen=True)
class Blend:
    """Rewards, in nats."""

    grammar: float = 0.75  # for each nat of a word's association with one of the challenge's, which it then uses up
    subject: float = 5.5  # for one word on the challenge's subject
    inside: float = 5.0  # for one that rhymes with a word inside the challenge


BLEND = Blend()


def _wishes(voice: Voice, challenge: Line, blend: Blend) -> Array:
    words = answerable(challenge)
    tokens, rhymes = [word.token for word in words], voice.rhymes
    associations = np.pad(voice.grammar.associations(tokens), ((0, 0), (0, 1))).clip(0, _STRONGEST)
    associations *= voice.telling[tokens, None]  # those of "the" are noise
    inside = rhymes.answers([word.typed for word in words]) & ~rhymes.answers([challenge.last])
    subject = Topic(voice, " ".join(word.typed for word in words)).belonging.clip(max=1)
    wishes = np.vstack([blend.grammar * associations, blend.subject * subject, blend.inside * inside], dtype=np.float32)
    wishes[:, tokens] = 0  # an echo is no answer
    return wishes


def _links(voice: Voice, challenge: Line, response: Line) -> list[tuple[int, int]]:
    """The last words answer each other by their sound, whether or not the grammar has met them."""
    asked, said = ([word.token for word in answerable(line)] for line in (challenge, response))
    last = len(asked) - 1, len(said) - 1
    return [*(link for link in voice.grammar.align(asked, said) if link[0] != last[0] and link[1] != last[1]), last]


def answer(
    voice: Voice,
    options: RespondOptions,
    rules: Rules,
    before: list[Line],
    rng: np.random.Generator,
    blend: Blend = BLEND,
) -> list[Answer]:
    """The challenge is the last line `before`. A longer answer goes on in couplets."""
    lengths, first = style.lengths(voice, options, rng, [before[-1]]), len(before)
    slots = [Slot(place - first + 1, [], kept=line) for place, line in enumerate(before)]
    slots += [Slot(line // 2, lengths) for line in range(options.lines)]
    slots[first].wishes, sheet = _wishes(voice, before[-1], blend), Sheet(slots)
    Placer(voice, options, rules, sheet, rng).settle(strict=True)
    composer, answers = Composer(voice, options, rules, sheet, rng), []
    choices = composer.choices(first, options.count)
    if options.lines > 1:
        sheet.topic = Topic(voice, before[-1].text)
    for found in choices:
        slots[first].written, slots[first].after = found.line, found.context
        composer.fill(first + 1)
        answers.append(
            Answer([slot.written for slot in slots if slot.written], found.merit, _links(voice, before[-1], found.line))
        )
        for slot in slots:
            slot.written = None
    return answers
