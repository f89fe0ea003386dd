"""How an artist rhymes, for the generator to follow."""

from collections import Counter

import numpy as np

from shared.catalogues import Song, typical_verses
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.store import Json

SCHEMES = ("AABB", "AAAA", "ABAB", "ABBA")


def _scheme(groups: list[int]) -> str:
    letters = dict(zip(dict.fromkeys(groups), "ABCD", strict=False))
    return "".join(letters[group] for group in groups)


def measure_habits(songs: list[Song]) -> Json:
    """Density and rhyme factor as the artist's profile has them, and how often four lines have each scheme."""
    verses, scores = typical_verses(songs), []
    schemes: Counter[str] = Counter()
    for verse, rhymes in zip(verses, detect(verses, Pronouncer()), strict=True):
        scores.append((rhymes.density, rhyme_factor(rhymes, verse)))
        groups = rhymes.group.tolist()
        begins = (line for line in range(len(verse) - 3) if groups[line] == line)
        schemes.update(_scheme(groups[line : line + 4]) for line in begins)
    density, factor = np.average(scores, 0, list(map(len, verses))).round(4).tolist()
    return {"density": density, "factor": factor, "schemes": {scheme: schemes[scheme] for scheme in SCHEMES}}
