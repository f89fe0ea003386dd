"""The evaluator's tasks."""

import functools

from services.evaluator import analysis, rhyming, scoring
from services.evaluator.lexicon import english
from services.evaluator.written import score_written
from shared import preferences
from shared.catalogues import Catalogues
from shared.language import LANGUAGES
from shared.messages import ANALYZE, PROFILE, PROMOTE, RHYME, Verdict
from shared.phonetics import own
from shared.progress import Progress
from shared.store import Json, Store
from shared.worker import Worker
from shared.writing_messages import SCORE

worker = Worker("evaluator", warm_up=english, threads=2)  # one may be indexing a catalogue
app = worker.app


@functools.lru_cache(32)
def _loaded(artist: str, version: int, created: str) -> scoring.Reference:
    return scoring.Reference(Catalogues(Store()).songs(artist, version), version)


def _reference(artist: str, version: int) -> scoring.Reference:
    """A deleted artist's name and versions may be used again."""
    return _loaded(artist, version, Catalogues(Store()).manifest(artist, version)["created"])


def _newest(artist: str) -> scoring.Reference:
    return _reference(artist, Catalogues(Store()).find(artist)["version"])


@worker.handles(SCORE)
def score(message: Json, progress: Progress) -> Json:
    return score_written(message, _reference(message["artist"], message["catalogue"]), own.pronouncer(Store()))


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
    saved = preferences.saved(Store(), message["artist"])["language"] if message["artist"] else LANGUAGES[0]
    language = message["language"] or saved
    return {"rhymes": rhyming.find_rhymes(message["phrase"], pronouncer, words, message["limit"], language)}


@worker.handles(PROMOTE)
def promote(message: Json, progress: Progress) -> Json:
    from services.evaluator import promotion  # only the long worker needs SciPy's statistics

    verdicts = promotion.promote(Store(), message.pop("trials"), progress)
    held = [promotion.notice(verdict) for verdict in verdicts if not verdict["passed"]]
    return message | {"verdicts": Verdict(many=True).dump(verdicts), "notices": message["notices"] + held}
