"""Scores what the generator wrote."""

from services.evaluator import metrics, scoring
from shared.notes import rapped
from shared.options import MIN_COPY
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.store import Json


def score_written(message: Json, reference: scoring.Reference, pronouncer: Pronouncer) -> Json:
    """Rhyme is heard together with the line that the new ones come `after`, if there is one."""
    written = message["written"]
    heard = [[rapped(line) for line in (*one.pop("after", ()), *one["lines"])] for one in written]
    for one, lines, rhymes in zip(written, heard, detect(heard, pronouncer), strict=True):
        own = lines[-len(one["lines"]) :]
        one |= scoring.score(own, rhymes.density, rhyme_factor(rhymes, lines), pronouncer, reference, MIN_COPY)
        if message["kind"] != "suggestions" and "rewritten" not in one:  # those would measure the user's drafts
            metrics.observe(message["artist"], message["engine"], one["scores"])
    return {"artist": message["artist"], message["kind"]: written, "notices": message["notices"]}
