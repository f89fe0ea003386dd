"""Jobs, artists and models."""

import json

from flask import Response, send_file
from flask_smorest import Blueprint

from services.gateway import schemas
from shared import broker
from shared.catalogues import SONGS, Catalogues, tally
from shared.jobs import CANCELLED
from shared.models import Models
from shared.pairs import load_pairs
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
    rows = Catalogues(Store()).all()
    return {
        "artists": [
            r | {"model": models.promoted(r["artist"]), "bases": models.learned_from(r["artist"])} for r in rows
        ]
    }


@blueprint.route("/songs")
@blueprint.arguments(schemas.ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, {"type": "string"}, content_type=_JSON_LINES, description="artist, title, verses and hooks.")
def export(artist: str | None) -> Response:
    """Export an artist's cleaned catalogue, one song a line."""
    catalogues = Catalogues(Store())
    catalogue = catalogues.find(artist)
    return send_file(
        catalogues.folder(catalogue["artist"], catalogue["version"]) / SONGS, _JSON_LINES, conditional=False
    )


@blueprint.route("/titles")
@blueprint.arguments(schemas.ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.SongList)
def list_songs(artist: str | None) -> Json:
    """List an artist's songs."""
    catalogues = Catalogues(Store())
    catalogue = catalogues.find(artist)
    songs = catalogues.songs(catalogue["artist"], catalogue["version"])
    return {"artist": catalogue["artist"], "songs": [{"id": s.id, "title": s.title, **tally([s])} for s in songs]}


@blueprint.route("/pairs")
@blueprint.arguments(schemas.PairsQuery, location="query", as_kwargs=True)
@blueprint.response(200, {"type": "string"}, content_type=_JSON_LINES, description="challenge and response.")
def export_pairs(artist: str | None, selection: str, disfluency: str) -> Response:
    """Export an artist's rhyming pairs, one a line, in both directions."""
    catalogues = Catalogues(Store())
    pairs = load_pairs(catalogues, catalogues.find(artist), selection, disfluency)
    rows = (json.dumps({"challenge": " ".join(a), "response": " ".join(b)}, ensure_ascii=False) for a, b in pairs)
    return Response((row + "\n" for row in rows), mimetype=_JSON_LINES)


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
