"""The requests that write, and the preferences that they start from."""

import secrets

from flask_smorest import Blueprint

from services.gateway import writing_schemas as schemas
from services.gateway.schemas import ArtistQuery
from services.gateway.submission import Reply, makes, submit, with_artist
from shared import preferences
from shared import writing_messages as messages
from shared.messages import Task
from shared.models import Models
from shared.store import Json, Store

blueprint = Blueprint("writing", __name__, url_prefix="/v1", description="Verses, lines and responses.")


def _submit(task: Task, options: Json, wait: float) -> Reply:
    def message() -> Json:
        named = with_artist(options, needed=True)
        Models(Store()).serving(named["artist"])  # refuses now what the generator would refuse later
        return named | {"seed": secrets.randbelow(10**6) if options["seed"] is None else options["seed"]}

    return submit(task, options, message, wait)


@blueprint.route("/verses", methods=["POST"])
@blueprint.arguments(messages.WriteRequest)
@makes(blueprint, schemas.VersesJob)
def write(options: Json, wait: float) -> Reply:
    """Write verses, hooks or whole songs, and score them."""
    return _submit(messages.WRITE, options, wait)


@blueprint.route("/lines", methods=["POST"])
@blueprint.arguments(messages.NextRequest)
@makes(blueprint, schemas.SuggestionsJob)
def suggest(options: Json, wait: float) -> Reply:
    """Suggest next lines for a draft, or finish a begun one."""
    return _submit(messages.SUGGEST, options, wait)


@blueprint.route("/rewrites", methods=["POST"])
@blueprint.arguments(messages.RewriteRequest)
@makes(blueprint, schemas.VersesJob)
def rewrite(options: Json, wait: float) -> Reply:
    """Rewrite some lines of a draft, and keep the rest."""
    return _submit(messages.REWRITE, options, wait)


@blueprint.route("/responses", methods=["POST"])
@blueprint.arguments(messages.RespondRequest)
@makes(blueprint, schemas.ResponsesJob)
def respond(options: Json, wait: float) -> Reply:
    """Answer a line with one that rhymes."""
    return _submit(messages.RESPOND, options, wait)


@blueprint.route("/preferences")
@blueprint.arguments(ArtistQuery, location="query")
@blueprint.response(200, schemas.Preferences)
def get_preferences(query: Json) -> Json:
    """Get the language and bans that are saved for an artist."""
    artist = with_artist(query, needed=True)["artist"]
    return {"artist": artist, **preferences.saved(Store(), artist)}


@blueprint.route("/preferences", methods=["PATCH"])
@blueprint.arguments(schemas.PreferenceChange)
@blueprint.response(200, schemas.Preferences)
def change_preferences(change: Json) -> Json:
    """Save a language for an artist, and add or lift bans."""
    change = with_artist(change, needed=True)
    return {"artist": change["artist"], **preferences.change(Store(), **change)}
