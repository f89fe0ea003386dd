"""Artists and their models."""

from flask_smorest import Blueprint

from services.gateway import schemas
from shared.catalogues import Catalogues
from shared.models import Models
from shared.promotions import Promotions
from shared.store import Json, Store

blueprint = Blueprint("records", __name__, url_prefix="/v1", description=__doc__)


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


@blueprint.route("/models")
@blueprint.arguments(schemas.ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, schemas.ModelList)
def list_models(artist: str | None) -> Json:
    """List the bases, and the models of one artist or of all."""
    catalogues, models, promotions = Catalogues(Store()), Models(Store()), Promotions(Store())
    artists = [row["artist"] for row in (catalogues.all() if artist is None else [catalogues.find(artist)])]
    return {
        "bases": models.bases(),
        "models": [
            model | {"promoted": model["version"] == promoted, "verdict": promotions.verdict(name, model["version"])}
            for name in artists
            for promoted in [models.promoted(name)]
            for model in models.versions(name)
        ],
    }
