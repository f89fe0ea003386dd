"""The generator's tasks."""

from typing import TypeVar

from services.generator import audition, responding, runtime, writing
from services.generator.voice import Voice, Voices
from shared import preferences
from shared.batching import SEATS
from shared.messages import AUDITION, PROMOTE
from shared.options import WRITE_ENGINES, Controls, NextOptions, RespondOptions, RewriteOptions, WriteOptions
from shared.phonetics.dictionary import dictionary
from shared.progress import Progress
from shared.settings import settings
from shared.step import CUDA
from shared.store import Json, Store
from shared.text import Verse
from shared.worker import Next, Worker
from shared.writing_messages import RESPOND, REWRITE, SCORE, SUGGEST, WRITE

# On a GPU, the steps of as many requests as it has seats for run as one.
worker = Worker("generator", dictionary, SEATS if runtime.provider(settings().provider) == CUDA else 1)
app = worker.app
voices = Voices(Store())

_Options = TypeVar("_Options", bound=Controls)


def _asked(message: Json, kind: type[_Options]) -> tuple[Voice, _Options]:
    message = preferences.applied(Store(), message)
    voice = voices.promoted(message.pop("artist"))
    message["max_copy"] = None if message["max_copy"] == "off" else message["max_copy"]
    return voice, kind(**message)


def _to_score(voice: Voice, message: Json, kind: str, written: list[Json], notices: list[str]) -> Next:
    source = {name: voice.manifest[name] for name in ("artist", "catalogue")}
    engine = message.get("engine", WRITE_ENGINES[0])
    return Next(SCORE, source | {"engine": engine, "kind": kind, "written": written, "notices": notices})


@worker.handles(WRITE)
def write(message: Json, progress: Progress) -> Next:
    voice, options = _asked(message, WriteOptions)
    return _to_score(voice, message, "verses", writing.write_verses(voice, options, progress), [])


@worker.handles(REWRITE)
def rewrite(message: Json, progress: Progress) -> Next:
    voice, options = _asked(message, RewriteOptions)
    return _to_score(voice, message, "verses", writing.rewrite_lines(voice, options, progress), [])


@worker.handles(SUGGEST)
def suggest(message: Json, progress: Progress) -> Next:
    voice, options = _asked(message, NextOptions)
    return _to_score(voice, message, "suggestions", writing.next_lines(voice, options), [])


@worker.handles(RESPOND)
def respond(message: Json, progress: Progress) -> Next:
    voice, options = _asked(message, RespondOptions)
    return _to_score(voice, message, "responses", *responding.respond(voice, options, progress))


@worker.handles(AUDITION)
def try_out(message: Json, progress: Progress) -> Next:
    def verse(artist: str, version: int, seed: int) -> Verse:
        return list(writing.write_verses(voices.version(artist, version), WriteOptions(seed=seed))[0]["lines"])

    return Next(PROMOTE, message | {"trials": audition.hear(verse, message["trials"], progress)})
