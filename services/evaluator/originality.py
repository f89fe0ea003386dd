"""How far a verse is from a catalogue's words, and where it is not."""

import itertools

from services.evaluator.copying import CopyIndex
from services.evaluator.corpus import CodedVerses
from services.evaluator.similarity import SimilarityIndex
from shared.catalogues import Song
from shared.store import Json
from shared.text import TYPED_WORD, Verse, verse_words, words


def _located(verse: Verse) -> list[tuple[str, int, int, int]]:
    """Each word, with its line and the columns of what was typed for it."""
    return [
        (word, number, *typed.span())
        for number, line in enumerate(verse)
        for typed in TYPED_WORD.finditer(line)
        for word in words(typed[0])
    ]


class Originality:
    def __init__(self, songs: list[Song]) -> None:
        self._titles = [song.title for song in songs for _ in song.verses]
        coded = CodedVerses.of(verse_words(verse) for song in songs for verse in song.verses)
        self._similarity, self._copies = SimilarityIndex(coded), CopyIndex(coded)

    def novelties(self, verses: list[Verse]) -> list[float]:
        return [1 - self._similarity.nearest(verse_words(verse))[0] for verse in verses]

    def judge(self, verse: Verse, min_copy: int) -> tuple[Json, Json]:
        """A verse's scores, and its sources: the nearest song, and each copied run of `min_copy` words or more."""
        located = _located(verse)
        text = [word for word, *_ in located]
        (similarity, nearest), runs = self._similarity.nearest(text), self._copies.runs(text)
        copies = []
        for start, length, source in (run for run in runs if run.length >= min_copy):
            lines = [list(line) for _, line in itertools.groupby(located[start : start + length], lambda word: word[1])]
            spans = [{"line": line[0][1], "start": line[0][2], "end": line[-1][3]} for line in lines]
            typed = " / ".join(verse[span["line"]][span["start"] : span["end"]] for span in spans)
            copies.append(
                {"song": self._titles[source], "words": length, "text": " ".join(typed.split()), "spans": spans}
            )
        scores = {"max_similarity": round(similarity, 4), "novelty": round(1 - similarity, 4)}
        sources = {"nearest_song": None if nearest is None else self._titles[nearest], "copies": copies}
        return scores | {"longest_copy": self._copies.longest(text, runs)}, sources
