"""The requests that make jobs."""

import hashlib
import io
import secrets
from collections.abc import Callable
from typing import Any, cast

from flask import request
from flask_smorest import Blueprint
from marshmallow import Schema
from werkzeug.datastructures import FileStorage

from services.gateway import schemas
from services.gateway.submission import Reply, submit
from shared import messages
from shared.catalogues import Catalogues
from shared.models import Models
from shared.store import Json, Store
from shared.uploads import save_upload

blueprint = Blueprint("work", __name__, url_prefix="/v1", description="Each of these makes a job.")

_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string"},
    "description": "A retry with the same key and request returns the first job.",
}
_LOCATION = {"Location": {"description": "Where the job is.", "schema": {"type": "string"}}}


def _makes(job: type[Schema]) -> Callable[[Callable[..., Reply]], Any]:
    def decorate(view: Callable[..., Reply]) -> Any:
        view = blueprint.response(202, job, description="The job is under way.", headers=_LOCATION)(view)
        view = blueprint.alt_response(200, schema=job, description="The job has ended.", success=True)(view)
        view = blueprint.arguments(schemas.WaitQuery, location="query", as_kwargs=True)(view)
        return blueprint.doc(parameters=[_IDEMPOTENCY_KEY])(view)

    return decorate


def _digest(file: FileStorage) -> str:
    digest = hashlib.file_digest(cast(io.BytesIO, file.stream), "sha256").hexdigest()
    file.stream.seek(0)
    return digest


@blueprint.route("/uploads", methods=["POST"])
@blueprint.arguments(messages.IngestRequest, location="form")
@blueprint.arguments(schemas.UploadFiles, location="files")
@_makes(schemas.IngestJob)
def upload(form: Json, uploaded: dict[str, list[FileStorage]], wait: float) -> Reply:
    """Add lyrics to catalogues.

    Text files and JSON Lines, plain, gzipped or in a zip.
    """
    files = [(file.filename or "untitled", file.stream) for file in uploaded["files"]]
    contents = [(f.filename, _digest(f)) for f in uploaded["files"]] if "Idempotency-Key" in request.headers else None
    return submit(messages.INGEST, [form, contents], lambda: form | {"upload": save_upload(Store(), files)}, wait)


@blueprint.route("/trainings", methods=["POST"])
@blueprint.arguments(messages.TrainRequest)
@_makes(schemas.TrainingJob)
def train(options: Json, wait: float) -> Reply:
    """Train one artist, a base, or every artist that changed."""

    def message() -> Json:
        return options | {"artist": options["artist"] and Catalogues(Store()).find(options["artist"])["artist"]}

    return submit(messages.TRAIN, options, message, wait)


@blueprint.route("/verses", methods=["POST"])
@blueprint.arguments(messages.WriteRequest)
@_makes(schemas.VersesJob)
def write(options: Json, wait: float) -> Reply:
    """Write verses, and score them."""

    def message() -> Json:
        artist = Catalogues(Store()).find(options["artist"])["artist"]
        Models(Store()).serving(artist)  # refuses now what the generator would refuse later
        seed = secrets.randbelow(10**6) if options["seed"] is None else options["seed"]
        return options | {"artist": artist, "seed": seed}

    return submit(messages.WRITE, options, message, wait)
