"""A text file holds one song."""

from collections.abc import Iterator

from services.ingest.raw import RawSong


def read(name: str, text: str) -> Iterator[RawSong]:
    yield RawSong(name, None, None, text)
