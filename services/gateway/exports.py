"""The lyrics of a catalogue."""

import json

from flask import Response, send_file
from flask_smorest import Blueprint

from services.gateway import schemas
from shared.catalogues import SONGS, Catalogues, tally
from shared.pairs import load_pairs
from shared.store import Json, Store

blueprint = Blueprint("exports", __name__, url_prefix="/v1", description=__doc__)

_JSON_LINES = "application/jsonl"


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
