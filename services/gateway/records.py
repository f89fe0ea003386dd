"""Jobs, artists and models."""

from flask import Response, send_file
from flask_smorest import Blueprint

from services.gateway import schemas
from shared import broker
from shared.catalogues import Catalogues
from shared.jobs import CANCELLED
from shared.models import Models
from shared.store import Json, Store

blueprint = Blueprint("records", __name__, url_prefix="/v1", description="Jobs, artists and models.")

_JSON_LINES = "application/jsonl"


@blueprint.route("/jobs")
@blueprint.arguments(schemas.ListQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.JobList)
def list_jobs(limit: int) -> Json:
    """List the latest jobs, newest first."""
    return {"jobs": broker.jobs().latest(limit)}


@blueprint.route("/jobs/<job>")
@blueprint.arguments(schemas.WaitQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.Job)
def get_job(job: str, wait: float) -> Json:
    """Get a job, and its result once it is done."""
    broker.jobs().get(job)  # an unknown id is not waited for
    return broker.jobs().wait(job, wait)


@blueprint.route("/jobs/<job>", methods=["DELETE"])
@blueprint.response(200, schemas.Job)
def cancel_job(job: str) -> Json:
    """Cancel a job. One that has ended stays as it is."""
    broker.jobs().end(job, CANCELLED)
    return broker.jobs().get(job)


@blueprint.route("/artists")
@blueprint.response(200, schemas.ArtistList)
def list_artists() -> Json:
    """List the artists, each with their newest catalogue."""
    models = Models(Store())
    return {"artists": [row | {"model": models.promoted(row["artist"])} for row in Catalogues(Store()).all()]}


@blueprint.route("/songs")
@blueprint.arguments(schemas.ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, {"type": "string"}, content_type=_JSON_LINES, description="artist, title and verses.")
def export(artist: str | None) -> Response:
    """Export an artist's cleaned catalogue, one song a line."""
    catalogues = Catalogues(Store())
    catalogue = catalogues.find(artist)
    return send_file(catalogues.path(catalogue["artist"], catalogue["version"]), _JSON_LINES, conditional=False)


@blueprint.route("/models")
@blueprint.arguments(schemas.ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.ModelList)
def list_models(artist: str | None) -> Json:
    """List the bases, and the models of one artist or of all."""
    catalogues, models = Catalogues(Store()), Models(Store())
    artists = [row["artist"] for row in (catalogues.all() if artist is None else [catalogues.find(artist)])]
    return {
        "bases": models.bases(),
        "models": [
            model | {"promoted": model["version"] == promoted}
            for name in artists
            for promoted in [models.promoted(name)]
            for model in models.versions(name)
        ],
    }
