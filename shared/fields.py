"""The kinds of field that requests are made of."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from marshmallow import ValidationError, fields, validate

from shared.catalogues import MAX_NAME
from shared.language import LANGUAGES
from shared.settings import settings
from shared.text import split_lines, words

MAX_BANS = 1000


def about(description: str) -> dict[str, Any]:
    return {"description": description}


def between(low: float, high: float, setting: str = "") -> validate.Range:
    limit = f" (SIXTEEN_{setting.upper()})" if setting else ""
    return validate.Range(low, high, error=f"Must be from {{min}} to {{max}}{limit}.")


def _printable(name: str) -> None:
    if not 0 < len(name.strip()) <= MAX_NAME or not " ".join(name.split()).isprintable():
        raise ValidationError(f"Must be a name of 1 to {MAX_NAME} printable characters.")


# The length is there for the API's description.
NAME: list[Callable[[str], object]] = [_printable, validate.Length(1, MAX_NAME)]


def artist_field(description: str = "It may be left out where there is only one artist.") -> fields.String:
    return fields.String(load_default=None, validate=NAME, metadata=about(description))


def whole(default: int | None, low: int, high: int, description: str, setting: str = "") -> fields.Integer:
    return fields.Integer(
        strict=True, load_default=default, validate=between(low, high, setting), metadata=about(description)
    )


def limited(default: int | None, setting: str, description: str) -> fields.Integer:
    return whole(default, 1, getattr(settings(), setting), description, setting)


def language(description: str) -> fields.String:
    return fields.String(load_default=None, validate=validate.OneOf(LANGUAGES), metadata=about(description))


def lines_of(setting: str) -> Callable[[str], None]:
    """Checks a text whose number of lines has that limit."""

    def check(text: str) -> None:
        lines, most, longest = split_lines(text), getattr(settings(), setting), settings().max_line_chars
        if len(lines) > most:
            raise ValidationError(f"It may have {most:,} lines (SIXTEEN_{setting.upper()}).")
        if max(map(len, lines), default=0) > longest:
            raise ValidationError(
                f"A line may have {longest:,} characters (SIXTEEN_MAX_LINE_CHARS). Put each bar on a line of its own."
            )
        if not text.isascii() and any(unicodedata.category(character) == "Cs" for character in text):
            raise ValidationError("It holds half of a Unicode character. Send it as UTF-8.")

    return check


class Flag(fields.Boolean):
    """In JSON, where "no" and 0 would be mistakes."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError("Must be true or false.")
        return value


class Words(fields.String):
    """Some of the user's words, on one line. Only the space around them is taken off."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> str:
        text = super()._deserialize(value, attr, data, **kwargs).removeprefix("\ufeff").strip()
        if len(split_lines(text)) > 1:
            raise ValidationError("It must be on one line.")
        lines_of("max_verse_lines")(text)
        if not words(text):
            raise ValidationError("It has no word in it. Give one, or leave it out.")
        return text


class OneOrMore(fields.List[Any]):
    """A list, or its only item by itself."""

    def __init__(self, item: fields.Field[Any], most: int, description: str) -> None:
        item.allow_none = False
        one = "integer" if isinstance(item, fields.Integer) else "string"
        documented = about(description) | {"type": ["array", one]}
        super().__init__(
            item, load_default=list, validate=validate.Length(max=most, error="At most {max:,}."), metadata=documented
        )

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> list[Any]:
        return super()._deserialize(value if isinstance(value, list) else [value], attr, data, **kwargs)


class _Bans(OneOrMore):
    """People list them with commas."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> list[Any]:
        listed = super()._deserialize(value, attr, data, **kwargs)
        return [part.strip() for text in listed for part in re.split(r",(?!\d)", text) if words(part)]


def bans(description: str) -> OneOrMore:
    return _Bans(Words(), MAX_BANS, description)


class MaxCopy(fields.Field[int | str]):
    """A number of words, or "off"."""

    LOW, HIGH = 3, 50

    def __init__(self, load_default: int | None) -> None:
        either = [{"type": "integer", "minimum": self.LOW, "maximum": self.HIGH}, {"const": "off"}]
        description = about("The most words in a row that may come from a catalogue.")
        super().__init__(load_default=load_default, metadata=description | {"oneOf": either})

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> int | str:
        if value == "off" or (type(value) is int and self.LOW <= value <= self.HIGH):
            return value  # type: ignore[no-any-return]
        raise ValidationError(f'Must be "off" or a number from {self.LOW} to {self.HIGH}.')
