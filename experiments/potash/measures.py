"""What is measured of each verse: section 5."""

from experiments.potash.density import with_repetition
from services.evaluator.originality import Originality
from shared.catalogues import Song
from shared.options import MIN_COPY
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import detect
from shared.text import Verse, verse_words

THEIRS, OURS = DENSITIES = "density_with_repetition", "density"
SIMILARITY = "max_similarity"


class Measurer:
    def __init__(self, training: list[Song]) -> None:
        self._originality, self._pronouncer = Originality(training), Pronouncer()

    def __call__(self, verses: list[Verse]) -> dict[str, list[float]]:
        rows = []
        for verse, rhymes in zip(verses, detect(verses, self._pronouncer), strict=True):
            scores = self._originality.judge(verse, MIN_COPY)[0]
            rows.append(
                {THEIRS: with_repetition(verse, rhymes, self._pronouncer), OURS: rhymes.density}
                | {name: scores[name] for name in (SIMILARITY, "longest_copy")}
                | {"words": len(verse_words(verse))}
            )
        return {name: [row[name] for row in rows] for name in rows[0]}
