"""The requests that write."""

import secrets

from flask_smorest import Blueprint
from marshmallow import fields

from services.gateway import schemas
from services.gateway.analysis_schemas import VersesResult
from services.gateway.submission import Reply, makes, submit, with_artist
from shared import writing_messages as messages
from shared.models import Models
from shared.store import Json, Store

blueprint = Blueprint("writing", __name__, url_prefix="/v1", description="Verses, lines and responses.")


class VersesJob(schemas.JobSummary):
    result = fields.Nested(VersesResult, allow_none=True)


@blueprint.route("/verses", methods=["POST"])
@blueprint.arguments(messages.WriteRequest)
@makes(blueprint, VersesJob)
def write(options: Json, wait: float) -> Reply:
    """Write verses, and score them."""

    def message() -> Json:
        named = with_artist(options, needed=True)
        Models(Store()).serving(named["artist"])  # refuses now what the generator would refuse later
        seed = secrets.randbelow(10**6) if options["seed"] is None else options["seed"]
        return named | {"seed": seed}

    return submit(messages.WRITE, options, message, wait)
