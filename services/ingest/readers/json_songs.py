"""JSON as LyricsGenius saves it, and JSON Lines."""

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from services.ingest.raw import Dropped, RawSong
from services.ingest.readers import records
from shared.catalogues import artist_key
from shared.errors import SixteenError

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_PASTED = ("```", "#", "//")


def _songs(source: str, value: Any, artist: str | None = None, depth: int = 0) -> Iterator[RawSong | Dropped]:
    """In a song, a list of songs, an artist or an album."""
    if isinstance(value, list) and depth < 8:
        for number, item in enumerate(value, 1):
            yield from _songs(f"{source}, song {number}", item, artist, depth + 1)
        return
    if not isinstance(value, dict):
        yield Dropped(source, 'it is not a JSON object with a "lyrics" field')
        return
    row = {records.field_name(name): field for name, field in value.items()}
    if not (inner := [name for name in ("songs", "tracks", "song") if isinstance(row.get(name), list | dict)]):
        yield records.song(source, row, artist)
        return
    artist = records.name_in(row.get("artist") or (row.get("name") if inner[0] == "songs" else None)) or artist
    aliases = tuple(records.names_in(row.get("alternatenames")) or ())
    for item in _songs(source, row[inner[0]] if depth < 8 else None, artist, depth + 1):
        own = aliases and isinstance(item, RawSong) and artist_key(item.artist or "") == artist_key(artist or "")
        yield dataclasses.replace(item, aliases=aliases) if own and isinstance(item, RawSong) else item


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return error


def _rows(text: str) -> Iterator[tuple[int, Any]]:
    for number, match in enumerate(_LINE.finditer(text), 1):
        line = match[1].strip().lstrip("\ufeff").removesuffix(",")
        if line not in ("[", "]", "") and not line.startswith(_PASTED):
            yield number, _parsed(line)


def read(name: str, text: str) -> Iterator[RawSong | Dropped]:
    """Either may bear the other's suffix."""
    if not isinstance(whole := _parsed(text.lstrip("\ufeff")), Exception):
        yield from _songs(name, whole)
        return
    problem, whole = getattr(whole, "lineno", 1), None  # the error holds a copy of the text
    if not any(isinstance(row, dict) and row for _, row in _rows(text)):
        raise SixteenError(f"it is not valid JSON, from line {problem}; it may have been cut short")
    for number, row in _rows(text):
        if isinstance(row, Exception):
            yield Dropped(f"{name}, line {number}", "it is not a JSON object; put each song on one line")
        else:
            yield from _songs(f"{name}, line {number}", row)
