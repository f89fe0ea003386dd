"""Which model serves, and the schedule of retraining."""

import json
from typing import cast

from flask_smorest import Blueprint
from marshmallow import Schema, fields

from services.gateway.schemas import ArtistQuery
from shared import broker, schedule
from shared.catalogues import Catalogues
from shared.fields import about, artist_field, between
from shared.messages import Verdict
from shared.promotions import Promotions
from shared.store import Json, Store

blueprint = Blueprint("operations", __name__, url_prefix="/v1", description=__doc__)


class Choice(Schema):
    artist = artist_field()
    model = fields.Integer(strict=True, required=True, validate=between(1, 10**9))


class Serving(Schema):
    artist = fields.String(required=True)
    model = fields.Integer(required=True, allow_none=True)
    previous = fields.Integer(required=True, allow_none=True, metadata=about("Where a rollback leads."))


class Promotion(Schema):
    model = fields.Integer(required=True)
    by = fields.String(required=True, metadata=about("gate or operator."))
    created = fields.String(required=True)


class History(Serving):
    promotions = fields.List(fields.Nested(Promotion), required=True, metadata=about("The latest first."))
    verdicts = fields.List(fields.Nested(Verdict), required=True, metadata=about("The latest first."))


class Outcome(Schema):
    status = fields.String(required=True)
    models = fields.Integer(required=True, metadata=about("How many were trained."))
    problems = fields.List(fields.String(), required=True)


class Run(Schema):
    started = fields.String(required=True)
    job = fields.String(required=True)
    outcome = fields.Nested(Outcome, required=True, allow_none=True)


class Schedule(Schema):
    cron = fields.String(required=True, allow_none=True, metadata=about("Null where no scheduler is running."))
    next = fields.String(required=True, allow_none=True)
    runs = fields.List(fields.Nested(Run), required=True, metadata=about("The latest first."))


def _serving(promotions: Promotions, artist: str) -> Json:
    return {"artist": artist, "model": promotions.models.promoted(artist), "previous": promotions.previous(artist)}


@blueprint.route("/serving")
@blueprint.arguments(ArtistQuery, location="query", as_kwargs=True)
@blueprint.response(200, History)
def history(artist: str | None) -> Json:
    """Get the model that serves an artist, with every promotion and verdict."""
    promotions, name = Promotions(Store()), Catalogues(Store()).find(artist)["artist"]
    verdicts = [promotions.verdict(name, version) for version in reversed(promotions.judged(name))]
    return _serving(promotions, name) | {"promotions": list(promotions.log(name)), "verdicts": verdicts}


@blueprint.route("/serving", methods=["PUT"])
@blueprint.arguments(Choice, as_kwargs=True)
@blueprint.response(200, Serving)
def serve(artist: str | None, model: int) -> Json:
    """Make a model serve at once: to roll back, or to override the gate."""
    promotions, name = Promotions(Store()), Catalogues(Store()).find(artist)["artist"]
    promotions.serve(name, model)
    return _serving(promotions, name)


@blueprint.route("/schedule")
@blueprint.response(200, Schedule)
def show_schedule() -> Json:
    """Get the schedule of retraining, and its latest runs."""
    state = cast(str | None, broker.client().get(schedule.STATE))
    return {"cron": None, "next": None, **json.loads(state or "{}"), "runs": schedule.runs(Store())}
