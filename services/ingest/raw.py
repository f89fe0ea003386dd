"""What a reader yields."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class RawSong:
    source: str  # the file, and the place in it
    artist: str | None  # as the file states it
    title: str | None
    lyrics: str


@dataclasses.dataclass(frozen=True)
class Dropped:
    source: str
    reason: str
