"""Scores what the generator wrote."""

from services.evaluator import metrics, scoring
from shared.options import MIN_COPY
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.store import Json


def score_written(message: Json, reference: scoring.Reference, pronouncer: Pronouncer) -> Json:
    verses = message["verses"]
    for verse, rhymes in zip(verses, detect([verse["lines"] for verse in verses], pronouncer), strict=True):
        factor = rhyme_factor(rhymes, verse["lines"])
        verse |= scoring.score(verse["lines"], rhymes.density, factor, pronouncer, reference, MIN_COPY)
        metrics.observe(message["artist"], message["engine"], verse["scores"])
    return {"artist": message["artist"], "verses": verses}
