"""Artists and their models."""

from flask_smorest import Blueprint

from services.gateway import schemas
from shared.catalogues import Catalogues, artist_key
from shared.models import Models
from shared.promotions import Promotions
from shared.store import Json, Store

blueprint = Blueprint("records", __name__, url_prefix="/v1", description=__doc__)


def _catalogues(artist: str | None) -> list[Json]:
    catalogues = Catalogues(Store())
    return catalogues.all() if artist is None else [catalogues.find(artist)]


@blueprint.route("/artists")
@blueprint.arguments(schemas.ArtistFilter, location="query", as_kwargs=True)
@blueprint.response(200, schemas.ArtistList)
def list_artists(artist: str | None) -> Json:
    """List the artists, each with their newest catalogue."""
    models = Models(Store())
    learners = models.learners()
    return {
        "artists": [
            row | {"model": models.promoted(row["artist"]), "bases": learners.get(artist_key(row["artist"]), [])}
            for row in _catalogues(artist)
        ]
    }


def _models_of(promotions: Promotions, artist: str) -> list[Json]:
    promoted = promotions.models.promoted(artist)
    return [
        model | {"promoted": model["version"] == promoted, "verdict": promotions.verdict(artist, model["version"])}
        for model in promotions.models.versions(artist)
    ]


@blueprint.route("/models")
@blueprint.arguments(schemas.ArtistFilter, location="query", as_kwargs=True)
@blueprint.response(200, schemas.ModelList)
def list_models(artist: str | None) -> Json:
    """List the bases, and the models of one artist or of all."""
    promotions = Promotions(Store())
    models = [model for row in _catalogues(artist) for model in _models_of(promotions, row["artist"])]
    return {"bases": promotions.models.bases(), "models": models}
