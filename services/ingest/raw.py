"""What a reader yields."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class RawSong:
    source: str  # the file, and the place in it
    artist: str | None  # as the file states it
    title: str | None
    lyrics: str
    featured: list[str] | None = None  # None where the file does not say who else is on the song
    aliases: tuple[str, ...] = ()  # the artist's other names


@dataclasses.dataclass(frozen=True)
class Dropped:
    source: str
    reason: str
