"""JSON Lines: one song a line, as scrapers write it or as `sixteen export` does."""

import io
import json
from collections.abc import Iterator
from typing import Any

from services.ingest.raw import Dropped, RawSong

_ARTIST = ("artist", "artist_name")
_TITLE = ("title", "song", "track_name")
_LYRICS = ("lyrics", "lyric", "text", "verses")


def _field(row: dict[str, Any], names: tuple[str, ...]) -> Any:
    return next((row[name] for name in names if row.get(name) not in (None, "")), None)


def _name(value: Any) -> str | None:
    return str(value) if isinstance(value, str | int) else None


def _lyrics(value: Any) -> str | None:
    """Text, a list of lines, or a list of verses that are lists of lines."""
    match value:
        case str():
            return value
        case [*lines] if all(isinstance(line, str) for line in lines):
            return "\n".join(lines)
        case [*verses] if all(isinstance(v, list) and all(isinstance(line, str) for line in v) for v in verses):
            return "\n\n".join("\n".join(verse) for verse in verses)
    return None


def read(name: str, text: str) -> Iterator[RawSong | Dropped]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        line = line.strip().lstrip("\ufeff").removesuffix(",")
        if line in ("[", "]", "") or line.startswith(("```", "#", "//")):  # around rows that were pasted in
            continue
        source = f"{name}, line {number}"
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            yield Dropped(source, "it is not a JSON object; put each song on one line")
            continue
        row = {field.strip().lower(): value for field, value in row.items()}
        if (lyrics := _lyrics(_field(row, _LYRICS))) is None:
            yield Dropped(source, 'it has no text in a "lyrics" field')
        else:
            yield RawSong(source, _name(_field(row, _ARTIST)), _name(_field(row, _TITLE)), lyrics)
