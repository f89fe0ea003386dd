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
from shared.errors import ConflictError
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


def _with_artist(options: Json, needed: bool = False) -> Json:
    """With the artist's name as their catalogue has it. An unknown one is refused before any job is made."""
    if options["artist"] or needed:
        return options | {"artist": Catalogues(Store()).find(options["artist"])["artist"]}
    return options


@blueprint.route("/uploads", methods=["POST"])
@blueprint.arguments(messages.IngestRequest, location="form")
@blueprint.arguments(schemas.UploadFiles, location="files")
@_makes(schemas.IngestJob)
def upload(form: Json, uploaded: dict[str, list[FileStorage]], wait: float) -> Reply:
    """Add lyrics to catalogues.

    Text, Markdown, Word, RTF, JSON, JSON Lines, CSV, TSV, Excel, saved pages and LRC; plain, gzipped or in a zip.
    """
    files = [(file.filename or "untitled", file.stream) for file in uploaded["files"]]
    contents = [(f.filename, _digest(f)) for f in uploaded["files"]] if "Idempotency-Key" in request.headers else None
    return submit(messages.INGEST, [form, contents], lambda: form | {"upload": save_upload(Store(), files)}, wait)


@blueprint.route("/aliases", methods=["POST"])
@blueprint.arguments(messages.AliasRequest)
@_makes(schemas.IngestJob)
def alias(options: Json, wait: float) -> Reply:
    """Say which voices are the artist's own, or a guest's."""
    return submit(messages.ALIAS, options, lambda: _with_artist(options, needed=True), wait)


@blueprint.route("/songs", methods=["DELETE"])
@blueprint.arguments(messages.SongDeletion, location="query")
@_makes(schemas.IngestJob)
def delete_songs(options: Json, wait: float) -> Reply:
    """Make a version of a catalogue without some songs."""
    return submit(messages.DELETE_SONGS, options, lambda: _with_artist(options, needed=True), wait)


@blueprint.route("/artists", methods=["DELETE"])
@blueprint.arguments(messages.ArtistDeletion, location="query")
@_makes(schemas.TrainingJob)
def delete_artist(options: Json, wait: float) -> Reply:
    """Delete an artist's lyrics, uploads and models, and replace any base that learned from them."""

    def message() -> Json:
        named = _with_artist(options)
        if not options["replace_base"] and (bases := Models(Store()).learned_from(named["artist"])):
            raise ConflictError(
                f"Base {bases[-1]} learned from {named['artist']!r}. Deleting them replaces it, and retrains every "
                "model that was adapted from it. To go on, repeat the request with replace_base=true."
            )
        return named

    return submit(messages.DELETE_ARTIST, options, message, wait)


@blueprint.route("/trainings", methods=["POST"])
@blueprint.arguments(messages.TrainRequest)
@_makes(schemas.TrainingJob)
def train(options: Json, wait: float) -> Reply:
    """Train one artist, a base, or every artist that changed."""
    return submit(messages.TRAIN, options, lambda: _with_artist(options), wait)


@blueprint.route("/verses", methods=["POST"])
@blueprint.arguments(messages.WriteRequest)
@_makes(schemas.VersesJob)
def write(options: Json, wait: float) -> Reply:
    """Write verses, and score them."""

    def message() -> Json:
        named = _with_artist(options, needed=True)
        Models(Store()).serving(named["artist"])  # refuses now what the generator would refuse later
        seed = secrets.randbelow(10**6) if options["seed"] is None else options["seed"]
        return named | {"seed": seed}

    return submit(messages.WRITE, options, message, wait)


@blueprint.route("/analyses", methods=["POST"])
@blueprint.arguments(messages.AnalysisRequest)
@_makes(schemas.AnalysisJob)
def analyze(options: Json, wait: float) -> Reply:
    """Analyze the rhyme and originality of any text."""
    return submit(messages.ANALYZE, options, lambda: _with_artist(options), wait)


@blueprint.route("/profiles", methods=["POST"])
@blueprint.arguments(messages.ProfileRequest)
@_makes(schemas.ProfileJob)
def profile(options: Json, wait: float) -> Reply:
    """Measure an artist's style."""
    return submit(messages.PROFILE, options, lambda: _with_artist(options, needed=True), wait)


@blueprint.route("/rhymes", methods=["POST"])
@blueprint.arguments(messages.RhymesRequest)
@_makes(schemas.RhymesJob)
def rhymes(options: Json, wait: float) -> Reply:
    """Find rhymes for a word or a phrase."""
    return submit(messages.RHYME, options, lambda: _with_artist(options), wait)
