"""A song as it was read, guests and repeats included. A catalogue keeps these, so that an alias can reclaim a verse."""

import dataclasses
import json
from pathlib import Path

from services.ingest.cleaning import layout, screening
from services.ingest.cleaning.characters import plain
from services.ingest.cleaning.sections import Section, sections
from services.ingest.names import people, split_credit
from services.ingest.raw import RawSong
from shared.catalogues import MAX_NAME
from shared.errors import SixteenError

_FILE = "sources.jsonl"


@dataclasses.dataclass(frozen=True)
class Source:
    title: str
    lead: str  # who the song itself says it is by. Empty where it does not
    featured: list[str] | None  # None where it does not say
    sections: list[Section]
    file: str
    debris: int  # lines that held no lyrics: headers, credits, notes and what sites add


def name(text: str | None) -> str:
    return " ".join(plain((text or "")[: 10 * MAX_NAME]).split())[:MAX_NAME]


def clean(raw: RawSong, untitled: str = "", artist: str = "") -> tuple[str, Source]:
    """The artist that the file states, and the song. Raises with the reason where it cannot serve."""
    typed = [" ".join(line.split()) for line in plain(raw.lyrics).splitlines()]
    credits, lines = layout.front_matter(typed)
    lines = layout.single_spaced(lines)
    title = name(raw.title or credits.get("song") or credits.get("title") or untitled)
    screening.check_song(title, lines)
    screening.check_size(lines)

    stated, guests = split_credit(name(raw.artist))
    lead, credited = split_credit(name(credits.get("artist")))
    featured = [*(raw.featured or []), *guests, *credited, *split_credit(title)[1]]
    found = sections(lines, [*filter(None, [artist, stated]), *people(lead), *featured, *raw.aliases])
    if not found:
        raise SixteenError("it holds no lyrics")
    screening.check_english([line for section in found for line in section.lines])
    said = featured or raw.featured is not None or "typed by" in credits
    debris = sum(map(bool, typed)) - sum(len(section.lines) for section in found)
    featured = list(dict.fromkeys(featured))
    return stated or lead, Source(title, lead, featured if said else None, found, raw.source, max(debris, 0))


def save(sources: list[Source], folder: Path) -> None:
    with (folder / _FILE).open("w", encoding="utf-8") as rows:
        for source in sources:
            parts = [(section.kind, section.voice, section.lines) for section in source.sections]
            rows.write(json.dumps(vars(source) | {"sections": parts}) + "\n")


def load(folder: Path) -> list[Source]:
    with (folder / _FILE).open("rb") as lines:
        rows = map(json.loads, lines)
        return [Source(**row | {"sections": [Section(*part) for part in row["sections"]]}) for row in rows]
