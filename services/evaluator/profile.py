"""An artist's style: the mean and spread of each feature over their verses."""

import dataclasses
import math

import numpy as np

from services.evaluator.style import style_features
from shared.catalogues import Song, typical_verses
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes, detect
from shared.rhyme.factor import rhyme_factor
from shared.store import Json
from shared.text import Verse

_LEAST_SPREAD = 0.02  # so that a feature that an artist never varies cannot outweigh the rest


def features(rhymes: Rhymes, verse: Verse) -> dict[str, float]:
    return style_features(rhymes, verse) | {"rhyme_factor": rhyme_factor(rhymes, verse)}


@dataclasses.dataclass(frozen=True)
class Profile:
    verses: int
    mean: dict[str, float]
    spread: dict[str, float]

    @classmethod
    def of(cls, songs: list[Song], pronouncer: Pronouncer) -> "Profile":
        """Each verse weighs as much as it has lines."""
        verses = typical_verses(songs)
        rows = list(map(features, detect(verses, pronouncer), verses))
        table, weights = np.array([list(row.values()) for row in rows]), list(map(len, verses))
        mean = np.average(table, 0, weights)
        spread = np.sqrt(np.average((table - mean) ** 2, 0, weights))
        return cls(len(verses), *(dict(zip(rows[0], values.tolist(), strict=True)) for values in (mean, spread)))

    def distance(self, verse: dict[str, float]) -> float:
        """The root mean square of its features' z-scores. The artist's own verses come to about 1."""
        gaps = [(verse[name] - mean) / max(self.spread[name], _LEAST_SPREAD) for name, mean in self.mean.items()]
        return math.hypot(*gaps) / math.sqrt(len(gaps))

    def body(self) -> Json:
        summary = {name: {"mean": round(m, 4), "spread": round(self.spread[name], 4)} for name, m in self.mean.items()}
        return {"verses": self.verses, "features": summary}
