"""The evaluator's tasks."""

import functools

from services.evaluator import analysis, metrics, rhyming, scoring
from shared.catalogues import Catalogues
from shared.messages import ANALYZE, PROFILE, PROMOTE, RHYME, SCORE
from shared.models import Models
from shared.options import MIN_COPY
from shared.phonetics import own
from shared.phonetics.dictionary import dictionary
from shared.progress import Progress
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.store import Json, Store, read_manifest
from shared.worker import Worker

worker = Worker("evaluator", warm_up=dictionary)
app = worker.app


@functools.lru_cache(32)
def _loaded(artist: str, version: int, created: str) -> scoring.Reference:
    return scoring.Reference(Catalogues(Store()).songs(artist, version), version)


def _reference(artist: str, version: int) -> scoring.Reference:
    """A deleted artist's name and versions may be used again."""
    return _loaded(artist, version, read_manifest(Catalogues(Store()).folder(artist, version))["created"])


def _newest(artist: str) -> scoring.Reference:
    return _reference(artist, Catalogues(Store()).find(artist)["version"])


@worker.handles(SCORE)
def score(message: Json, progress: Progress) -> Json:
    reference, pronouncer = _reference(message["artist"], message["catalogue"]), own.pronouncer(Store())
    verses = message["verses"]
    for verse, rhymes in zip(verses, detect([verse["lines"] for verse in verses], pronouncer), strict=True):
        factor = rhyme_factor(rhymes, verse["lines"])
        verse |= scoring.score(verse["lines"], rhymes.density, factor, pronouncer, reference, MIN_COPY)
        metrics.observe(message["artist"], message["engine"], verse["scores"])
    return {"artist": message["artist"], "verses": verses}


@worker.handles(ANALYZE)
def analyze(message: Json, progress: Progress) -> Json:
    reference = _newest(message["artist"]) if message["artist"] else None
    return analysis.analyze(message["text"], own.pronouncer(Store()), reference, message["min_copy"], progress)


@worker.handles(PROFILE)
def profile(message: Json, progress: Progress) -> Json:
    return analysis.describe_profile(_newest(message["artist"]), own.pronouncer(Store()))


@worker.handles(RHYME)
def rhyme(message: Json, progress: Progress) -> Json:
    pronouncer = own.pronouncer(Store())
    words = _newest(message["artist"]).lexicon(pronouncer) if message["artist"] else None
    return {"rhymes": rhyming.find_rhymes(message["phrase"], pronouncer, words, message["limit"], message["language"])}


@worker.handles(PROMOTE)
def promote(message: Json, progress: Progress) -> Json:
    for model in message["models"]:
        Models(Store()).promote(model["artist"], model["version"])
    Models(Store()).purge()
    return message
