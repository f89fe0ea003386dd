"""Artists, and the versions of their catalogues."""

import dataclasses
import difflib
import hashlib
import itertools
import json
import math
import re
import shlex
from pathlib import Path

from shared.errors import NotFoundError, SixteenError
from shared.store import Json, Store, age
from shared.text import Verse, fold, verse_words

ARTISTS = "artists"  # in the store
DEMO_ARTIST = "Sixteen Demo"
MAX_NAME = 200
MIN_WORDS = 200  # to train on
SONGS = "songs.jsonl"
_OUTLIVED = 24 * 3600  # seconds. Until its successor is so old, a version may be in use by a training
_TYPICAL = 1000  # verses
_SCRAP = 4  # a verse of fewer lines is one
_DOLLAR = re.compile(r"\$(?!\d)")


def artist_key(name: str) -> str:
    """One folder name for every way of typing a name: "JAY-Z" and "Jay Z" are both jayz. A $ is an S."""
    key = "".join(c for c in _DOLLAR.sub("s", fold(name)) if c.isalnum())
    return key if 0 < len(key.encode()) <= 100 else hashlib.sha256((key or name).encode()).hexdigest()[:32]


def artist_entry(artist: str, *within: str | int) -> str:
    """Where the store holds what is an artist's: all of it, one kind of it, or a version of that."""
    return "/".join([ARTISTS, artist_key(artist), *map(str, within)])


def command(verb: str, artist: str, *options: str) -> str:
    """A command for a message to quote, safe to paste into a shell."""
    return f"`sixteen {verb} {shlex.join(['--artist', artist, *options])}`"


@dataclasses.dataclass(frozen=True)
class Song:
    artist: str
    title: str
    verses: list[Verse]
    hooks: list[int] = dataclasses.field(default_factory=list)  # which of the verses are

    @property
    def id(self) -> str:
        return hashlib.sha256(json.dumps([self.title, self.verses]).encode()).hexdigest()[:8]

    def words(self) -> list[str]:
        return [word for verse in self.verses for word in verse_words(verse)]


def tally(songs: list[Song]) -> dict[str, int]:
    verses = [verse for song in songs for verse in song.verses]
    return {
        "songs": len(songs),
        "verses": len(verses),
        "lines": sum(map(len, verses)),
        "words": sum(len(verse_words(verse)) for verse in verses),
    }


def typical_verses(songs: list[Song]) -> list[Verse]:
    """Those that a style is measured on, spread evenly through a large catalogue. Scraps count only where all are."""
    verses = [verse for song in songs for verse in song.verses]
    verses = [verse for verse in verses if len(verse) >= _SCRAP] or verses
    return verses[:: math.ceil(len(verses) / _TYPICAL)]


def save_songs(songs: list[Song], folder: Path) -> None:
    with (folder / SONGS).open("w", encoding="utf-8") as rows:
        rows.writelines(json.dumps(vars(song), ensure_ascii=False) + "\n" for song in songs)


def too_little(catalogue: Json) -> str | None:
    if catalogue["words"] >= MIN_WORDS:
        return None
    return (
        f"{catalogue['artist']!r} has {catalogue['words']:,} words, and training needs at least {MIN_WORDS} "
        f"(ten songs do far better). Add more with {command('ingest PATH', catalogue['artist'])}."
    )


class Catalogues:
    def __init__(self, store: Store) -> None:
        self.store = store

    @staticmethod
    def _entry(artist: str, *version: int) -> str:
        return artist_entry(artist, "catalogues", *version)

    def latest(self, artist: str) -> Json | None:
        """The manifest of an artist's newest catalogue."""
        version = self.store.latest(self._entry(artist))
        return self.manifest(artist, version) if version else None

    def manifest(self, artist: str, version: int) -> Json:
        return self.store.manifest(self._entry(artist, version))

    def all(self) -> list[Json]:
        return [manifest for key in self.store.names(ARTISTS) if (manifest := self.latest(key))]

    def find(self, artist: str | None) -> Json:
        """The newest catalogue of the artist named or, where none is named, of the user's only artist."""
        if artist is not None and (manifest := self.latest(artist)):
            return manifest
        known = {manifest["artist"]: manifest for manifest in self.all()}
        if artist is not None:
            keys = {artist_key(name): name for name in known}
            close = difflib.get_close_matches(artist_key(artist), keys, n=1)
            hint = f" Did you mean {keys[close[0]]!r}?" if close else ""
            raise NotFoundError(
                f"There is no artist named {artist!r}.{hint} `sixteen artists` lists them, "
                f"and {command('ingest PATH', artist)} adds one."
            )
        if not known:
            raise NotFoundError("There are no lyrics here yet. Add some with `sixteen ingest PATH --artist NAME`.")
        own = [name for name in known if name != DEMO_ARTIST] or [DEMO_ARTIST]
        if len(own) > 1:
            raise SixteenError(f"There are {len(own)} artists. Name one with --artist; `sixteen artists` lists them.")
        return known[own[0]]

    def folder(self, artist: str, version: int) -> Path:
        return self.store.folder(self._entry(artist, version))

    def songs(self, artist: str, version: int) -> list[Song]:
        with (self.folder(artist, version) / SONGS).open("rb") as rows:
            return [Song(**json.loads(row)) for row in rows]

    def all_songs(self) -> list[Song]:
        """Of every artist's newest catalogue."""
        return [song for row in self.all() for song in self.songs(row["artist"], row["version"])]

    def publish(self, draft: Path, manifest: Json) -> bool:
        """False if another writer published that version first."""
        return self.store.publish(draft, self._entry(manifest["artist"], manifest["version"]), manifest)

    def prune(self, artist: str, needed: set[int]) -> None:
        """Removes the versions that have long been replaced, but for those `needed`."""
        for version, successor in itertools.pairwise(self.store.versions(self._entry(artist))):
            if version not in needed and age(self.manifest(artist, successor)) > _OUTLIVED:
                self.store.remove(self._entry(artist, version))

    def remove(self, artist: str) -> None:
        """With every version and model."""
        self.store.remove(artist_entry(artist))
