"""The pronunciations that users add."""

from flask_smorest import Blueprint

from services.gateway import schemas
from shared.phonetics import own
from shared.phonetics.pronouncer import Pronouncer
from shared.store import Json, Store
from shared.text import word_key

blueprint = Blueprint("pronunciations", __name__, url_prefix="/v1/pronunciations", description=__doc__)


def _entry(word: str, pronouncer: Pronouncer) -> Json:
    return {"word": word, "sounds": pronouncer.sounds(word), "own": word_key(word) in pronouncer.own}


@blueprint.route("")
@blueprint.response(200, schemas.PronunciationList)
def list_own() -> Json:
    """List the pronunciations that were added."""
    pronouncer = own.pronouncer(Store())
    return {"pronunciations": [_entry(word, pronouncer) for word in sorted(pronouncer.own)]}


@blueprint.route("/<path:word>")
@blueprint.response(200, schemas.Pronunciation)
def show(word: str) -> Json:
    """Get how any word is said."""
    return _entry(own.one_word(word), own.pronouncer(Store()))


@blueprint.route("/<path:word>", methods=["PUT"])
@blueprint.arguments(schemas.PronunciationChange, as_kwargs=True)
@blueprint.response(200, schemas.Pronunciation)
def put(word: str, sounds: list[str]) -> Json:
    """Say how a word sounds, in place of all its other pronunciations."""
    return _entry(own.one_word(word), own.change(Store(), word, sounds))


@blueprint.route("/<path:word>", methods=["DELETE"])
@blueprint.response(200, schemas.Pronunciation)
def delete(word: str) -> Json:
    """Go back to Sixteen's own pronunciation of a word."""
    return _entry(own.one_word(word), own.change(Store(), word, []))
