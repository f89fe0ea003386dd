"""How uploaded songs join a catalogue."""

import dataclasses
from collections import defaultdict

from shared.catalogues import Song
from shared.text import words

_SAME_SONG = 0.6  # the share of their distinct words that a song and its correction have in common


@dataclasses.dataclass(frozen=True)
class Merged:
    songs: list[Song]
    added: int
    corrected: int
    unchanged: int


def _text(song: Song) -> str:
    return "\n\n".join("\n".join(verse) for verse in song.verses)


def _overlap(a: Song, b: Song) -> float:
    first, second = set(a.words()), set(b.words())
    return len(first & second) / len(first | second)


def merge(existing: list[Song], uploaded: list[Song]) -> Merged:
    """A song replaces an older one only if it has the same title and mostly the same words. Any other is added."""
    songs = list(existing)
    known = {_text(song) for song in existing}
    sent = {_text(song) for song in uploaded}
    replaceable = defaultdict(list)
    for position, song in enumerate(existing):
        if _text(song) not in sent:
            replaceable[tuple(words(song.title))].append(position)

    added = corrected = 0
    for song in uploaded:
        if _text(song) in known:
            continue
        known.add(_text(song))
        namesakes = replaceable[tuple(words(song.title))]
        older = next((position for position in namesakes if _overlap(existing[position], song) >= _SAME_SONG), None)
        if older is None:
            songs.append(song)
            added += 1
        else:
            namesakes.remove(older)
            songs[older] = song
            corrected += 1
    return Merged(songs, added, corrected, len(uploaded) - added - corrected)
