"""The artists and writers that are measured, each with a model and with verses that it has not seen."""

import argparse
import dataclasses
import io
import itertools
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from services.generator.voice import Voice, Voices
from services.generator.writing import write_verses
from services.ingest.pipeline import ingest, ingest_folder
from services.trainer.training import Trainer
from shared.catalogues import Catalogues, Song
from shared.models import Models
from shared.options import WriteOptions
from shared.store import Store
from shared.text import Verse
from shared.uploads import save_upload

LINES = 16
_CAST = 10
_WRITERS_WORDS = 10_000


@dataclasses.dataclass(frozen=True)
class Member:
    name: str
    store: Store
    voice: Voice
    seen: list[Song]
    unseen: list[Song]

    def written(self, **options: Any) -> list[Verse]:
        return [verse["lines"] for verse in write_verses(self.voice, WriteOptions(**options))]


def sixteens(songs: list[Song]) -> list[Verse]:
    verses = (verse for song in songs for verse in song.verses)
    return [verse[start : start + LINES] for verse in verses for start in range(0, len(verse) - LINES + 1, LINES)]


def corpus(rap: Path, work: Path, first: str) -> dict[str, list[Song]]:
    """By artist: `first`, then from the largest."""
    catalogues, songs = Catalogues(Store(work / "corpus")), defaultdict(list)
    if not catalogues.all():
        ingest_folder(catalogues.store, rap)
    for row in sorted(catalogues.all(), key=lambda row: (row["artist"] != first, -row["words"])):
        songs[row["artist"]] = catalogues.songs(row["artist"], row["version"])
    return dict(songs)


def _members(
    store: Store, split: dict[str, tuple[list[Song], list[Song]]], base: float, minutes: float, size: int
) -> list[Member]:
    """Whatever the store already has is used again."""
    trainer, models, names = Trainer(store), Models(store), list(split)[:size]
    if not Catalogues(store).all():
        rows = "\n".join(json.dumps(vars(song)) for seen, _ in split.values() for song in seen)
        ingest(store, save_upload(store, [("songs.jsonl", io.BytesIO(rows.encode()))]))
    if base and not models.bases():
        trainer.train_base(base)
    for name in names:
        if not models.promoted(name):
            models.promote(name, trainer.train_artist(name, minutes)["models"][0]["version"])
    voices = Voices(store)
    return [Member(name, store, voices.promoted(name), *split[name]) for name in names]


def artists(songs: dict[str, list[Song]], work: Path, base_minutes: float, minutes: float, size: int) -> list[Member]:
    """Adapted from a base that learned from the whole corpus, less a tenth of its songs."""

    def held_out(song: Song) -> bool:
        return zlib.crc32(song.title.encode()) % 10 == 0

    split = {
        name: (list(itertools.filterfalse(held_out, own)), list(filter(held_out, own))) for name, own in songs.items()
    }
    return _members(Store(work / "artists"), split, base_minutes, minutes, size)


def writers(songs: dict[str, list[Song]], work: Path, size: int) -> list[Member]:
    """Adapted from the shipped base within a minute, on 10,000 words each."""
    split = {}
    for name, own in itertools.islice(songs.items(), _CAST):
        own = sorted(own, key=lambda song: zlib.crc32(song.title.encode()))
        enough = sum(total < _WRITERS_WORDS for total in itertools.accumulate(len(song.words()) for song in own))
        split[name] = own[:enough], own[enough : enough + 40]
    return _members(Store(work / "writers"), split, 0, 1, size)


def casts(arguments: argparse.Namespace, size: int = _CAST) -> Iterator[tuple[str, list[Member]]]:
    """The artists and then the writers, by the arguments of `bench.quality.referee.parser`."""
    songs = corpus(arguments.rap, arguments.work, arguments.artist)
    if arguments.only != "writers":
        yield "artists", artists(songs, arguments.work, arguments.base_minutes, arguments.minutes, size)
    if arguments.only != "artists":
        yield "writers", writers(songs, arguments.work, size)
