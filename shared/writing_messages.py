"""The tasks that write, and the message that each takes."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from shared.errors import SixteenError
from shared.fields import (
    MaxCopy,
    OneOrMore,
    Words,
    about,
    artist_field,
    bans,
    between,
    language,
    limited,
    lines_of,
    whole,
)
from shared.messages import Task
from shared.options import (
    MAX_DEPTH,
    MAX_ORDER,
    ORDER,
    RESPONSE_ENGINES,
    SYLLABLES,
    WRITE_ENGINES,
    Controls,
    NextOptions,
    unmet,
)
from shared.schemes import rhyme_groups
from shared.settings import settings
from shared.store import Json
from shared.structure import VERSE, sections
from shared.text import split_lines

MAX_SEED = 2**53 - 1000  # so that every verse's seed is exact as a JavaScript number
MAX_CHOICES, _MAX_PHRASES, _MAX_HISTORY = 20, 16, 1000
_SHORT_JOB = 160  # lines, which take about a second


class _Request(Schema):
    artist = artist_field("Whose voice. It may be left out where there is only one artist.")
    seed = whole(None, 0, MAX_SEED, "Random if left out.")
    temperature = fields.Float(load_default=Controls.temperature, validate=between(0.1, 2))
    syllables = whole(None, *SYLLABLES, "In every line that Sixteen writes.")
    rhyme_depth = whole(None, 1, MAX_DEPTH, "Syllables in each end rhyme.")
    language = language("The artist's saved one if left out, or else clean.")
    ban = bans("Words and phrases to avoid, beside the artist's saved ones.")
    max_copy = MaxCopy(load_default=Controls.max_copy)

    @validates_schema
    def _depth_fits(self, request: Json, **_: Any) -> None:
        if (request["rhyme_depth"] or 0) > (request["syllables"] or MAX_DEPTH):
            raise ValidationError("A rhyme cannot span more syllables than its line has.", "rhyme_depth")


class _Steered(_Request):
    count = limited(1, "max_verses", "Each has the seed after that of the one before.")
    scheme = fields.String(
        load_default=None,
        validate=validate.Length(1, settings().max_verse_lines),
        metadata=about("Such as ABAB, repeated."),
    )
    topic = Words(load_default=None, metadata=about("A word, several, or a sentence."))
    include = OneOrMore(Words(), _MAX_PHRASES, "Phrases that must appear, as typed.")
    end_word = Words(load_default=None, metadata=about("What the last line written must end on, as typed."))


def _check_scheme(request: Json, lines: int) -> None:
    try:
        if request["scheme"]:
            rhyme_groups(request["scheme"], lines)
    except SixteenError as error:
        raise ValidationError(str(error), "scheme") from error


class WriteRequest(_Steered):
    engine = fields.String(load_default=WRITE_ENGINES[0], validate=validate.OneOf(WRITE_ENGINES))
    lines = limited(
        None,
        "max_verse_lines",
        "In each verse, or in a hook by itself. If left out, lstm writes 16 and the other engines choose.",
    )
    structure = fields.String(
        load_default=VERSE,
        validate=validate.Length(max=1000),
        metadata=about("Such as hook, or verse,hook,verse:8,hook."),
    )
    first_line = Words(load_default=None, metadata=about("It comes back as typed."))
    order = whole(None, 1, MAX_ORDER, f"Of the engine ngram, {ORDER} if left out.")

    @validates_schema
    def _fits(self, request: Json, **_: Any) -> None:
        if refused := {name: [reason] for name, reason in unmet(request)}:
            raise ValidationError(refused)
        try:
            parts, limits = sections(request["structure"], request["lines"]), settings()
        except SixteenError as error:
            raise ValidationError(str(error), "structure") from error
        if not all(0 < part.lines <= limits.max_verse_lines for part in parts):
            raise ValidationError(
                f"A part has 1 to {limits.max_verse_lines} lines (SIXTEEN_MAX_VERSE_LINES).", "structure"
            )
        if len(parts) * request["count"] > limits.max_verses:
            raise ValidationError(
                f"A request has at most {limits.max_verses} parts in all (SIXTEEN_MAX_VERSES).", "structure"
            )
        _check_scheme(request, min(part.lines for part in parts))


class NextRequest(_Steered):
    draft = fields.String(load_default="", validate=lines_of("max_song_lines"), metadata=about("The lines so far."))
    count = whole(NextOptions.count, 1, MAX_CHOICES, "The most lines to suggest.")
    begin = Words(load_default=None, metadata=about("The first words of the line, to be finished."))

    @validates_schema
    def _fits(self, request: Json, **_: Any) -> None:
        _check_scheme(request, settings().max_verse_lines)


class RewriteRequest(_Steered):
    draft = fields.String(required=True, validate=lines_of("max_song_lines"))
    line = OneOrMore(
        whole(None, 1, 2**31, ""), settings().max_verse_lines, "Those to rewrite: from 1, counting blank ones."
    )

    @validates_schema
    def _fits(self, request: Json, **_: Any) -> None:
        lines, limits = len(split_lines(request["draft"])), settings()
        if not request["line"] or max(request["line"]) > lines:
            raise ValidationError(f"Choose among the draft's {lines} lines, counting from 1.", "line")
        if lines * request["count"] > (most := limits.max_verse_lines * limits.max_verses):
            raise ValidationError(f"So many copies of this draft are over {most:,} lines. Ask for fewer.", "count")
        _check_scheme(request, limits.max_verse_lines)


class RespondRequest(_Request):
    engine = fields.String(load_default=RESPONSE_ENGINES[0], validate=validate.OneOf(RESPONSE_ENGINES))
    challenge = OneOrMore(
        fields.String(validate=lines_of("max_verse_lines")),
        settings().max_challenges,
        "A line to answer, or several apart.",
    )
    count = whole(1, 1, MAX_CHOICES, "The most answers to each, best first.")
    lines = limited(1, "max_verse_lines", "In each answer.")
    history = OneOrMore(
        fields.String(validate=lines_of("max_verse_lines")), _MAX_HISTORY, "The battle so far, from both sides."
    )

    @validates_schema
    def _fits(self, request: Json, **_: Any) -> None:
        if not any(map(str.strip, request["challenge"])):
            raise ValidationError("Give a line to answer.", "challenge")
        if _response_lines(request) > (most := MAX_CHOICES * settings().max_challenges):
            raise ValidationError(f"These answers would be over {most:,} lines in all. Ask for fewer.", "count")
        for name in ("syllables", "rhyme_depth"):
            if request[name] and request["engine"] != RESPONSE_ENGINES[0]:
                raise ValidationError(f"The engine {request['engine']} knows nothing of sounds. Use fused.", name)


class ScoreMessage(Schema):
    artist = fields.String(required=True)
    engine = fields.String(required=True)
    catalogue = fields.Integer(required=True)
    kind = fields.String(required=True, validate=validate.OneOf(("verses", "suggestions", "responses")))
    written = fields.List(fields.Dict(), required=True, metadata=about("Each has `lines`, and may have `after`."))
    notices = fields.List(fields.String(), load_default=list)


def _written_lines(request: Json) -> int:
    return int(request["count"] * sum(part.lines for part in sections(request["structure"], request["lines"])))


def _response_lines(request: Json) -> int:
    return int(len(request["challenge"]) * request["count"] * request["lines"])


WRITE = Task("generator.write", WriteRequest(), lambda request: _written_lines(request) > _SHORT_JOB)
SUGGEST = Task("generator.suggest", NextRequest())
REWRITE = Task(
    "generator.rewrite", RewriteRequest(), lambda request: request["count"] * len(request["line"]) > _SHORT_JOB
)
RESPOND = Task("generator.respond", RespondRequest(), lambda request: _response_lines(request) > _SHORT_JOB)
SCORE = Task(
    "evaluator.score", ScoreMessage(), lambda message: sum(len(one["lines"]) for one in message["written"]) > 1000
)
