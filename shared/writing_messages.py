"""The tasks that write, and the message that each takes."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from shared.errors import SixteenError
from shared.language import LANGUAGES
from shared.messages import Task, about, artist_field, between
from shared.options import MAX_DEPTH, SYLLABLES, WRITE_ENGINES, WriteOptions
from shared.schemes import rhyme_groups
from shared.settings import settings

MAX_SEED = 2**53 - 1000  # so that every verse's seed is exact as a JavaScript number
_DEFAULT = WriteOptions()


def _limited(default: int, setting: str, description: str) -> fields.Integer:
    allowed = between(1, getattr(settings(), setting), setting)
    return fields.Integer(strict=True, load_default=default, validate=allowed, metadata=about(description))


class MaxCopy(fields.Field[int | str]):
    """A number of words, or "off"."""

    LOW, HIGH = 3, 50

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> int | str:
        if value == "off" or (type(value) is int and self.LOW <= value <= self.HIGH):
            return value  # type: ignore[no-any-return]
        raise ValidationError(f'Must be "off" or a number from {self.LOW} to {self.HIGH}.')


class WriteRequest(Schema):
    artist = artist_field("Whose voice. It may be left out where there is only one artist.")
    engine = fields.String(load_default=_DEFAULT.engine, validate=validate.OneOf(WRITE_ENGINES))
    lines = _limited(_DEFAULT.lines, "max_verse_lines", "Lines in each verse.")
    count = _limited(_DEFAULT.count, "max_verses", "Verses. Each has the seed after that of the one before.")
    seed = fields.Integer(
        strict=True, load_default=None, validate=between(0, MAX_SEED), metadata=about("Random if left out.")
    )
    temperature = fields.Float(load_default=_DEFAULT.temperature, validate=between(0.1, 2))
    scheme = fields.String(load_default=None, metadata=about("Such as ABAB, repeated. The artist's if left out."))
    syllables = fields.Integer(
        strict=True, load_default=None, validate=between(*SYLLABLES), metadata=about("In every line.")
    )
    rhyme_depth = fields.Integer(
        strict=True, load_default=None, validate=between(1, MAX_DEPTH), metadata=about("Syllables in each end rhyme.")
    )
    language = fields.String(load_default=_DEFAULT.language, validate=validate.OneOf(LANGUAGES))
    max_copy = MaxCopy(
        load_default=_DEFAULT.max_copy,
        metadata={
            "description": "The most words in a row that may come from a catalogue.",
            "oneOf": [{"type": "integer", "minimum": MaxCopy.LOW, "maximum": MaxCopy.HIGH}, {"const": "off"}],
        },
    )

    @validates_schema
    def _scheme_fits(self, request: dict[str, Any], **_: Any) -> None:
        if request["scheme"] is not None:
            try:
                rhyme_groups(request["scheme"], request["lines"])
            except SixteenError as error:
                raise ValidationError(str(error), "scheme") from error

    @validates_schema
    def _depth_fits(self, request: dict[str, Any], **_: Any) -> None:
        if (request["rhyme_depth"] or 0) > (request["syllables"] or MAX_DEPTH):
            raise ValidationError("A rhyme cannot span more syllables than its line has.", "rhyme_depth")


class WrittenVerse(Schema):
    lines = fields.List(fields.String(), required=True)
    seed = fields.Integer(required=True)
    model = fields.String(required=True, metadata=about("The artist's key and the model's version."))


class ScoreMessage(Schema):
    artist = fields.String(required=True)
    engine = fields.String(required=True)
    catalogue = fields.Integer(required=True)
    verses = fields.List(fields.Nested(WrittenVerse), required=True)


WRITE = Task("generator.write", WriteRequest())
SCORE = Task("evaluator.score", ScoreMessage())
