"""A song as named fields: a row of a table, or a JSON object."""

import re
from collections.abc import Iterable
from typing import Any

from services.ingest.raw import Dropped, RawSong

_ARTIST = ("artist", "artistname", "primaryartist", "trackartist", "artistnames", "artists", "rapper", "singer")
_TITLE = ("title", "songtitle", "tracktitle", "songname", "trackname", "song", "track", "name")
_LYRICS = re.compile("(?:raw|song|track|plain|full|cleaned|clean|artist)?(?:lyrics?|text|verses)(?:raw|text)?$")


def field_name(typed: object) -> str:
    return re.sub(r"[\W_]", "", str(typed)).lower()


def lyrics_fields(names: Iterable[str]) -> list[str]:
    return sorted(filter(_LYRICS.match, names), key=lambda name: "lyric" not in name)


def name_in(value: Any) -> str | None:
    match value:
        case {"name": inner} | [inner, *_]:
            return inner if isinstance(inner, str) else None
        case str() | int() | float() if str(value).strip():
            return str(value)
    return None


def names_in(value: Any) -> list[str] | None:
    return list(filter(None, map(name_in, value))) if isinstance(value, list) else None


def _lyrics(value: Any, hooks: Any) -> str:
    """From text, a list of lines, or verses as `sixteen export` writes them."""
    match value:
        case str():
            return value if "\n" in value else value.replace("\\r\\n", "\n").replace("\\n", "\n")
        case [*lines] if all(isinstance(line, str) for line in lines):
            return "\n".join(lines)
        case [*verses] if all(isinstance(v, list) and all(isinstance(line, str) for line in v) for v in verses):
            kinds = ("[Hook]" if isinstance(hooks, list) and n in hooks else "[Verse]" for n in range(len(verses)))
            return "\n".join(line for kind, verse in zip(kinds, verses, strict=True) for line in (kind, *verse))
    return ""


def song(source: str, row: dict[str, Any], artist: str | None = None) -> RawSong | Dropped:
    """`row` is keyed by `field_name`. Of several lyrics fields, the first with line breaks is used."""
    texts = [_lyrics(row[name], row.get("hooks")) for name in lyrics_fields(row)]
    title = next(filter(None, (name_in(row.get(name)) for name in _TITLE)), None)
    lyrics = max(texts, key=lambda text: ("\n" in text.strip(), bool(text.strip())), default="")
    source = f"{source} ({title[:80]})" if title else source
    if not lyrics.strip():
        return Dropped(source, 'it has no text in a "lyrics" field')
    artist = next(filter(None, (name_in(row.get(name)) for name in _ARTIST)), artist)
    return RawSong(source, artist, title, lyrics, names_in(row.get("featuredartists")))
