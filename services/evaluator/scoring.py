"""A verse's scores."""

from services.evaluator.copying import CopyIndex
from services.evaluator.density import rhyme_density
from services.evaluator.similarity import SimilarityIndex
from shared.catalogues import Song
from shared.text import Verse, verse_words


class Scorer:
    """Scores verses against one catalogue."""

    def __init__(self, songs: list[Song]) -> None:
        verses = [verse_words(verse) for song in songs for verse in song.verses]
        self._similarity, self._copies = SimilarityIndex(verses), CopyIndex(verses)

    def scores(self, verse: Verse) -> dict[str, float]:
        text = verse_words(verse)
        similarity = round(self._similarity.max_similarity(text), 4)
        return {
            "rhyme_density": round(rhyme_density(verse), 4),
            "max_similarity": similarity,
            "novelty": round(1 - similarity, 4),
            "longest_copy": self._copies.longest_copy(text),
        }
