"""The requests that analyze."""

from flask_smorest import Blueprint

from services.gateway import schemas
from services.gateway.submission import Reply, makes, submit, with_artist
from shared import messages
from shared.store import Json

blueprint = Blueprint("analysis", __name__, url_prefix="/v1", description="Analyses, profiles and rhymes.")


@blueprint.route("/analyses", methods=["POST"])
@blueprint.arguments(messages.AnalysisRequest)
@makes(blueprint, schemas.AnalysisJob)
def analyze(options: Json, wait: float) -> Reply:
    """Analyze the rhyme and originality of any text."""
    return submit(messages.ANALYZE, options, lambda: with_artist(options), wait)


@blueprint.route("/profiles", methods=["POST"])
@blueprint.arguments(messages.ProfileRequest)
@makes(blueprint, schemas.ProfileJob)
def profile(options: Json, wait: float) -> Reply:
    """Measure an artist's style."""
    return submit(messages.PROFILE, options, lambda: with_artist(options, needed=True), wait)


@blueprint.route("/rhymes", methods=["POST"])
@blueprint.arguments(messages.RhymesRequest)
@makes(blueprint, schemas.RhymesJob)
def rhymes(options: Json, wait: float) -> Reply:
    """Find rhymes for a word or a phrase."""
    return submit(messages.RHYME, options, lambda: with_artist(options), wait)
