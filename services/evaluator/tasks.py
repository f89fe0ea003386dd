"""The evaluator's tasks."""

import functools

from services.evaluator import metrics
from services.evaluator.scoring import Scorer
from shared import phonetics
from shared.catalogues import Catalogues
from shared.messages import PROMOTE, SCORE
from shared.models import Models
from shared.progress import Progress
from shared.store import Json, Store
from shared.worker import Worker

worker = Worker("evaluator", warm_up=phonetics.dictionary)
app = worker.app


@functools.lru_cache(32)
def _scorer(artist: str, version: int) -> Scorer:
    return Scorer(Catalogues(Store()).songs(artist, version))


@worker.handles(SCORE)
def score(message: Json, progress: Progress) -> Json:
    scorer = _scorer(message["artist"], message["catalogue"])
    verses = [verse | {"scores": scorer.scores(verse["lines"])} for verse in message["verses"]]
    for verse in verses:
        metrics.observe(message["artist"], message["engine"], verse["scores"])
    return {"artist": message["artist"], "verses": verses}


@worker.handles(PROMOTE)
def promote(message: Json, progress: Progress) -> Json:
    for model in message["models"]:
        Models(Store()).promote(model["artist"], model["version"])
    return message
