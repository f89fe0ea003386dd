"""The inputs of every section, made from one ingest of the corpus."""

import functools
import itertools
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bench.harness.meters import isolated
from services.ingest.pipeline import ingest_folder
from shared.catalogues import Song
from shared.store import Store

_VERSES = 4  # in a mixed song
_USUAL_WORDS = range(5, 13)  # in a line


def _write(path: Path, artist: str, songs: Iterable[list[list[str]]]) -> Path:
    with path.open("w") as rows:
        for title, song in enumerate(songs):
            lyrics = "\n\n".join(f"[Verse {number}]\n" + "\n".join(verse) for number, verse in enumerate(song, 1))
            rows.write(json.dumps({"artist": artist, "title": f"Song {title}", "lyrics": lyrics}) + "\n")
    return path


class Lyrics:
    def __init__(self, corpus: Path, work: Path) -> None:
        self.corpus, self._work = corpus, work
        self._store = Store(work / "corpus")

    @functools.cached_property
    def songs(self) -> list[Song]:
        return isolated(ingest_folder, self._store, self.corpus)

    @property
    def store(self) -> Store:
        """It holds the corpus's catalogues."""
        _ = self.songs
        return self._store

    @functools.cached_property
    def artist(self) -> str:
        """The one with most songs."""
        return Counter(song.artist for song in self.songs).most_common(1)[0][0]

    def own(self) -> Path:
        """A file of that artist's songs."""
        songs = (song.verses for song in self.songs if song.artist == self.artist)
        return _write(self._work / "own.jsonl", self.artist, songs)

    @functools.cached_property
    def _others(self) -> Iterator[str]:
        songs = [song for song in self.songs if song.artist != self.artist]
        if not songs:
            raise ValueError("The corpus has only one artist. Drafts and challenges need a second.")
        random.Random(0).shuffle(songs)
        lines = (line for song in songs for verse in song.verses for line in verse)
        return itertools.cycle(line for line in lines if len(line.split()) in _USUAL_WORDS and line[0].isalpha())

    def unseen(self, count: int) -> list[str]:
        """The next lines of the other artists' songs. None comes again until all have."""
        return list(itertools.islice(self._others, count))

    def mixed(self, artist: str, lines: int) -> Path:
        """A file of real verses, each line's first half swapped for another's, so that they rhyme and none repeats."""
        rng = random.Random(artist)
        verses = [verse for song in self.songs for verse in song.verses if len(verse) > 3]
        openings = [" ".join(said[: len(said) // 2 + 1]) for verse in verses for said in map(str.split, verse)]

        def songs(left: int) -> Iterator[list[list[str]]]:
            while left > 0:
                song = [
                    [" ".join([rng.choice(openings), *said[len(said) // 2 :]]) for said in map(str.split, verse)]
                    for verse in rng.sample(verses, _VERSES)
                ]
                left -= sum(map(len, song))
                yield song

        return _write(self._work / f"{artist}.jsonl", artist, songs(lines))
