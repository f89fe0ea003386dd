"""A catalogue being edited, and its writing as the next version."""

import dataclasses
import functools
from pathlib import Path

from services.ingest import sources
from services.ingest.compiling import Compiled, compile_songs
from services.ingest.pair_selection import select
from services.ingest.voices import Voices
from shared.catalogues import Catalogues, Song, save_songs, tally
from shared.errors import ConflictError
from shared.pairs import save_pairs
from shared.phonetics import own
from shared.progress import Progress
from shared.store import Json, Store


class ChangedError(ConflictError):
    """The catalogue has a newer version than the one that was edited."""


@dataclasses.dataclass(frozen=True)
class Edition:
    artist: str
    version: int  # that it was opened at. 0 for a new artist
    sources: list[sources.Source]
    aliases: list[str]
    guests: list[str]

    @classmethod
    def empty(cls, artist: str) -> "Edition":
        return cls(artist, 0, [], [], [])

    @classmethod
    def open(cls, catalogues: Catalogues, artist: str) -> "Edition":
        if not (found := catalogues.latest(artist)):
            return cls.empty(artist)
        kept = sources.load(catalogues.folder(artist, found["version"]))
        return cls(found["artist"], found["version"], kept, found["aliases"], found["guests"])

    @functools.cached_property
    def voices(self) -> Voices:
        return Voices(self.artist, self.sources, self.aliases, self.guests)

    @functools.cached_property
    def compiled(self) -> list[Compiled]:
        return compile_songs(self.artist, self.sources, self.voices)

    @property
    def songs(self) -> list[Song]:
        return [compiled.song for compiled in self.compiled if compiled.song.verses]

    def write(self, store: Store, draft: Path, progress: Progress) -> Json:
        """Fills `draft` with the next version, and returns its manifest."""
        pairs = select([verse for song in self.songs for verse in song.verses], own.pronouncer(store), progress)
        save_pairs(pairs, draft)
        save_songs(self.songs, draft)
        sources.save(self.sources, draft)
        manifest = {"artist": self.artist, "version": self.version + 1, "aliases": self.aliases, "guests": self.guests}
        return manifest | tally(self.songs) | {"pairs": {name: len(chosen) for name, chosen in pairs.items()}}


def publish(catalogues: Catalogues, draft: Path, manifest: Json) -> None:
    if not catalogues.publish(draft, manifest):
        raise ChangedError(f"Another job changed the catalogue of {manifest['artist']!r} meanwhile. Try again.")
