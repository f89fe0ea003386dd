"""What `sixteen respond` does, whatever the engine."""

import zlib
from collections.abc import Callable

import numpy as np

from services.generator import translating
from services.generator.lstm import fused
from services.generator.passage import Answer, Line, answerable, typed_line
from services.generator.rules import Rules
from services.generator.voice import Voice
from shared.errors import ConflictError, SixteenError
from shared.models import model_id
from shared.notes import rapped
from shared.options import RespondOptions
from shared.progress import Progress, silent
from shared.store import Json
from shared.text import TYPED_WORD, split_lines
from shared.vocabulary import COMMA, key

Engine = Callable[[Voice, RespondOptions, Rules, list[Line], np.random.Generator], list[Answer]]
ENGINES: dict[str, Engine] = {"fused": fused.answer, "itg": translating.answer, "pbsmt": translating.answer}
_QUOTED = 60  # characters of a challenge, in a message


def _heard(voice: Voice, text: str) -> list[Line]:
    return [line for typed in split_lines(text) if (line := typed_line(voice, typed)).last]


def _spans(text: str, offset: int = 0) -> list[list[int]]:
    return [[offset + match.start(), offset + match.end()] for match in TYPED_WORD.finditer(text)]


def _alignment(voice: Voice, challenge: str, answered: Line, answer: Answer) -> list[Json]:
    line, tokens = answer.lines[0], [word.token for word in answerable(answered)]
    asked, said = _spans(rapped(answered.text), challenge.rindex(answered.text))[-len(tokens) :], _spans(line.text)
    strengths = voice.grammar.associations(tokens)[:, [token for token in line.tokens if token != COMMA]]
    return [
        {"words": [challenge[slice(*asked[a])], line.text[slice(*said[b])]], "challenge": asked[a], "response": said[b]}
        | {"strength": round(float(strengths[a, b]), 2)}
        for a, b in sorted(answer.links)
    ]


def _answers(voice: Voice, options: RespondOptions, rules: Rules, history: list[Line], challenge: str) -> list[Json]:
    """They depend on the seed and on this challenge alone, wherever it stands in a file."""
    if not (lines := _heard(voice, challenge)):
        raise SixteenError("It has no word that Sixteen can hear. Give a line in English, in Latin letters.")
    rng = np.random.default_rng(
        [options.seed, zlib.crc32(" ".join(key(word.typed) for word in answerable(lines[-1])).encode())]
    )
    source = {"seed": options.seed, "model": model_id(voice.manifest), "after": [lines[-1].text]}
    return [
        {"challenge": challenge, "lines": [line.text for line in answer.lines], "merit": round(answer.merit, 2)}
        | {"alignment": _alignment(voice, challenge, lines[-1], answer), **source}
        for answer in ENGINES[options.engine](voice, options, rules, history + lines, rng)
    ]


def respond(voice: Voice, options: RespondOptions, progress: Progress = silent) -> tuple[list[Json], list[str]]:
    """The answers, and a notice for each challenge that has none. It fails only where all do."""
    rules, history = Rules(voice, options), _heard(voice, "\n".join(options.history))
    responses, notices = [], []
    for done, challenge in enumerate(challenges := [text for text in options.challenge if text.strip()]):
        progress(done / len(challenges), f"{done + 1} of {len(challenges)}")
        try:
            responses += _answers(voice, options, rules, history, challenge)
        except ConflictError:  # the engine is not trained
            raise
        except SixteenError as error:
            notices.append(f"{challenge[:_QUOTED]!r} has no answer. {error}")
    if not responses:
        raise SixteenError(notices[0])
    return responses, notices
