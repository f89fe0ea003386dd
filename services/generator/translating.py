"""Engines `itg` and `pbsmt` as responders: Wu et al.'s decoders, held to the rules that every engine keeps."""

from collections.abc import Iterator

import numpy as np

from services.generator.bans import bare
from services.generator.passage import Answer, Line, answerable, spell
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared.errors import SixteenError
from shared.options import RespondOptions

_WIDENINGS = 1, 8, 8, 8, 8, 64  # how many times as many hypotheses to ask for, until enough keep the rules
_SPARE = 2
_TAKEN = 3  # of a rejected line's rarest words


def _responses(voice: Voice, options: RespondOptions, rules: Rules, before: list[Line], count: int) -> Iterator[Answer]:
    """Of one line. They repeat none that came before, but for the user's challenge: the baseline is known for that."""
    decoder = voice.decoder(options.engine, voice.grammar)
    challenge = [word.token for word in answerable(before[-1])]
    own = [line for line in before if not line.parts[0][1]]  # the answer so far
    said = {tuple(bare(line.text)) for line in (before if own else before[:-1])}
    problem = "No new answer was found. Ban less, or use fused."
    allowed = rules.allowed[:-1].copy()
    for times in _WIDENINGS:
        rejected: list[int] = []
        for hypothesis in decoder.decode(challenge, allowed, times * count + _SPARE):
            line = Line.of((spell(voice, hypothesis.tokens, first=True), False))
            if (text := tuple(bare(line.text))) in said:
                continue
            said.add(text)
            if objection := rules.objection([*own, line]):
                problem, rejected = objection, rejected or hypothesis.tokens
            else:
                yield Answer([line], hypothesis.score, hypothesis.links)
        # The best hypotheses differ little, so all may hold one copied run. Without its words, none can.
        allowed[sorted(set(rejected), key=lambda token: voice.log_share[token])[:_TAKEN]] = False
    raise SixteenError(problem)


def answer(
    voice: Voice, options: RespondOptions, rules: Rules, before: list[Line], rng: np.random.Generator
) -> list[Answer]:
    """Each further line of an answer is the response to the one before it."""
    answers: list[Answer] = []
    try:
        for found in _responses(voice, options, rules, before, options.count):
            while len(found.lines) < options.lines:
                found.lines.extend(next(_responses(voice, options, rules, [*before, *found.lines], 1)).lines)
            answers.append(found)
            if len(answers) == options.count:
                break
    except SixteenError:
        if not answers:
            raise
    return sorted(answers, key=lambda found: -found.merit)
