"""The requests that change catalogues and models."""

import hashlib
import io
from typing import cast

from flask import request
from flask_smorest import Blueprint
from werkzeug.datastructures import FileStorage

from services.gateway import schemas
from services.gateway.submission import Reply, makes, submit, with_artist
from shared import messages
from shared.errors import ConflictError
from shared.models import Models
from shared.store import Json, Store
from shared.uploads import save_upload

blueprint = Blueprint("work", __name__, url_prefix="/v1", description="Changes to catalogues and models, as jobs.")


def _digest(file: FileStorage) -> str:
    digest = hashlib.file_digest(cast(io.BytesIO, file.stream), "sha256").hexdigest()
    file.stream.seek(0)
    return digest


@blueprint.route("/uploads", methods=["POST"])
@blueprint.arguments(messages.IngestRequest, location="form")
@blueprint.arguments(schemas.UploadFiles, location="files")
@makes(blueprint, schemas.IngestJob)
def upload(form: Json, uploaded: dict[str, list[FileStorage]], wait: float) -> Reply:
    """Add lyrics to catalogues.

    Text, Markdown, Word, RTF, JSON, JSON Lines, CSV, TSV, Excel, saved pages and LRC; plain, gzipped or in a zip.
    """
    files = [(file.filename or "untitled", file.stream) for file in uploaded["files"]]
    contents = [(f.filename, _digest(f)) for f in uploaded["files"]] if "Idempotency-Key" in request.headers else None

    def message() -> Json:
        saved = save_upload(Store(), files, form["artist"])
        return form | {"upload": saved, "bytes": sum(stream.tell() for _, stream in files)}

    return submit(messages.INGEST, [form, contents], message, wait)


@blueprint.route("/aliases", methods=["POST"])
@blueprint.arguments(messages.AliasRequest)
@makes(blueprint, schemas.IngestJob)
def alias(options: Json, wait: float) -> Reply:
    """Say which voices are the artist's own, or a guest's."""
    return submit(messages.ALIAS, options, lambda: with_artist(options, needed=True), wait)


@blueprint.route("/songs", methods=["DELETE"])
@blueprint.arguments(messages.SongDeletion, location="query")
@makes(blueprint, schemas.IngestJob)
def delete_songs(options: Json, wait: float) -> Reply:
    """Make a version of a catalogue without some songs."""
    return submit(messages.DELETE_SONGS, options, lambda: with_artist(options, needed=True), wait)


@blueprint.route("/artists", methods=["DELETE"])
@blueprint.arguments(messages.ArtistDeletion, location="query")
@makes(blueprint, schemas.TrainingJob)
def delete_artist(options: Json, wait: float) -> Reply:
    """Delete an artist's lyrics, uploads and models, and replace any base that learned from them."""

    def message() -> Json:
        named = with_artist(options)
        if not options["replace_base"] and (bases := Models(Store()).learned_from(named["artist"])):
            raise ConflictError(
                f"Base {bases[-1]} learned from {named['artist']!r}. Deleting them replaces it, and retrains every "
                "model that was adapted from it. To go on, repeat the request with replace_base=true."
            )
        return named

    return submit(messages.DELETE_ARTIST, options, message, wait)


@blueprint.route("/trainings", methods=["POST"])
@blueprint.arguments(messages.TrainRequest)
@makes(blueprint, schemas.TrainingJob)
def train(options: Json, wait: float) -> Reply:
    """Train one artist, a base, or every artist that changed."""
    return submit(messages.TRAIN, options, lambda: with_artist(options), wait)
