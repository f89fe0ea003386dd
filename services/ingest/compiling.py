"""From an artist's sources to the songs that are learned from."""

import dataclasses
from collections import Counter

from services.ingest.cleaning.headers import HOOK, SKIT
from services.ingest.repeats import Heard, is_version, once_through
from services.ingest.sources import Source
from services.ingest.voices import Voices
from shared.catalogues import Song
from shared.text import Verse


@dataclasses.dataclass(frozen=True)
class Compiled:
    source: Source
    song: Song  # it has no verses where all were left out
    guests: Counter[str]  # lines left out, by voice
    repeats: int
    skits: int


def _compile(artist: str, source: Source, voices: Voices, heard: Heard) -> Compiled:
    heard.next_song(source.title)
    first, hooks = heard.verses, set()
    verses: list[Verse] = []
    guests: Counter[str] = Counter()
    repeats = skits = 0
    for section, guest in zip(source.sections, voices.guests(source), strict=True):
        hook = section.kind == HOOK
        if section.kind == SKIT:
            skits += len(section.lines)
        elif guest:
            guests[guest] += len(section.lines)
        else:
            lines, earlier = heard.new_lines(once_through(section.lines) if hook else section.lines, hook)
            repeats += len(section.lines) - len(lines)
            if earlier is not None and earlier >= first and len(section.lines) > 1:
                hooks.add(earlier - first)  # what comes again in a song is its hook, whatever its header
            if lines:
                hooks |= {len(verses)} if hook else set()
                verses.append(lines)
    return Compiled(source, Song(artist, source.title, verses, sorted(hooks)), guests, repeats, skits)


def compile_songs(artist: str, sources: list[Source], voices: Voices) -> list[Compiled]:
    """In the order of `sources`. A verse that a song shares with its remix stays with the song."""
    heard = Heard([source.title for source in sources])
    order = sorted(range(len(sources)), key=lambda index: is_version(sources[index].title))
    compiled = {index: _compile(artist, sources[index], voices, heard) for index in order}
    return [compiled[index] for index in range(len(sources))]
