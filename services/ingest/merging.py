"""How uploaded songs join a catalogue."""

import dataclasses
from collections import defaultdict

from services.ingest.sources import Source
from shared.catalogues import Song
from shared.text import verse_words, words

_SAME_SONG = 0.6  # the share of their distinct words that a song and its correction have in common


@dataclasses.dataclass(frozen=True)
class Merged:
    sources: list[Source]
    added: list[Source]
    corrected: list[Source]


def _lyrics(source: Source) -> int:
    return hash(tuple(tuple(section.lines) for section in source.sections))


def _labelled(source: Source) -> int:
    return hash((_lyrics(source), *(section.voice for section in source.sections)))


def _overlap(a: Source, b: Source) -> float:
    first, second = ({word for section in song.sections for word in verse_words(section.lines)} for song in (a, b))
    return len(first & second) / max(1, len(first | second))


def merge(existing: list[Source], exported: list[Song], uploaded: list[Source]) -> Merged:
    """A song replaces an older one only if it has the same title and mostly the same words. Any other is added.

    `exported` is the catalogue as `sixteen export` gives it. Uploading that changes nothing.
    """
    merged = Merged(list(existing), [], [])
    known, sent = set(map(_labelled, existing)), set(map(_labelled, uploaded))
    plain = {hash(tuple(map(tuple, song.verses))) for song in exported}
    replaceable = defaultdict(list)
    for position, source in enumerate(existing):
        if _labelled(source) not in sent:
            replaceable[tuple(words(source.title))].append(position)

    for source in uploaded:
        if _labelled(source) in known or (_lyrics(source) in plain and not any(s.voice for s in source.sections)):
            continue
        known.add(_labelled(source))
        namesakes = replaceable[tuple(words(source.title))]
        older = next((position for position in namesakes if _overlap(existing[position], source) >= _SAME_SONG), None)
        if older is None:
            merged.sources.append(source)
            merged.added.append(source)
        else:
            namesakes.remove(older)
            merged.sources[older] = source
            merged.corrected.append(source)
    return merged
