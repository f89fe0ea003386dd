"""The tasks that services call on one another, and the message that each takes."""

import dataclasses
from collections.abc import Callable
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from shared.fields import NAME, Flag, about, artist_field, between, language, lines_of, whole
from shared.options import ENGINES, LSTM_FREE, MIN_COPY, RHYME_LIMIT, UNCONSTRAINED_ENGINES
from shared.settings import settings
from shared.store import Json

_LONG_UPLOAD = 500_000  # bytes
_LONG_TEXT = 20_000  # characters


def _names(description: str, **options: Any) -> fields.List[str]:
    return fields.List(fields.String(validate=NAME), metadata=about(description), **options)


def _minutes() -> fields.Float:
    return fields.Float(load_default=None, validate=between(0.01, 10_000), metadata=about("The most for each model."))


class IngestRequest(Schema):
    artist = artist_field("Whose lyrics these are. Without it, each song's own artist field or folder decides.")


class IngestMessage(IngestRequest):
    upload = fields.String(required=True, validate=validate.Regexp(r"[0-9a-f]{32}\Z"))
    bytes = fields.Integer(required=True)


class AliasRequest(Schema):
    artist = artist_field()
    names = _names("Voices as the lyrics' headers name them.", required=True, validate=validate.Length(1, 100))
    guest = Flag(load_default=False, metadata=about("They are guests, not the artist."))


class SongDeletion(Schema):
    artist = artist_field()
    song = _names("Titles or ids.", required=True, validate=validate.Length(1, 100))


class ArtistDeletion(Schema):
    artist = fields.String(required=True, validate=NAME)
    replace_base = fields.Boolean(load_default=False, metadata=about("Needed if a base learned from the artist."))
    minutes = _minutes()


class TrainRequest(Schema):
    artist = artist_field("The artist to train. Without it or `base`, every artist that changed.")
    base = Flag(load_default=False, metadata=about("Train a new base on all the catalogues."))
    minutes = _minutes()
    engine = fields.String(load_default=ENGINES[0], validate=validate.OneOf(ENGINES))
    weight_noise = fields.Float(
        load_default=None, validate=between(0, 1), metadata=about("Its standard deviation, for lstm-free.")
    )

    @validates_schema
    def _one_target(self, request: dict[str, Any], **_: Any) -> None:
        if request["base"] and request["artist"]:
            raise ValidationError("A base learns from every artist, so leave out either base or artist.", "base")

    @validates_schema
    def _engine_fits(self, request: dict[str, Any], **_: Any) -> None:
        if request["base"] and request["engine"] in UNCONSTRAINED_ENGINES:
            raise ValidationError(f"{request['engine']} learns from one artist alone. Leave out base.", "engine")
        if request["weight_noise"] is not None and request["engine"] != LSTM_FREE:
            raise ValidationError(f"It is for the engine {LSTM_FREE}. Name that, or leave it out.", "weight_noise")


def _analyzable(text: str) -> None:
    if not text.replace("\ufeff", "").strip():
        raise ValidationError("There is nothing to analyze. Give at least one line of lyrics.")
    lines_of("max_analysis_lines")(text)


class AnalysisRequest(Schema):
    text = fields.String(required=True, validate=_analyzable, metadata=about("Blank lines part verses."))
    artist = artist_field("Whose style and songs to compare with. Without it, only rhyme is analyzed.")
    min_copy = whole(MIN_COPY, 3, 50, "The shortest run to locate.")


class ProfileRequest(Schema):
    artist = artist_field()


class RhymesRequest(Schema):
    phrase = fields.String(required=True, validate=validate.Length(1, settings().max_line_chars))
    artist = artist_field("Whose own words come first.")
    limit = whole(RHYME_LIMIT, 1, 1000, "The most of each kind.")
    language = language("As for a verse.")


class GateCheck(Schema):
    name = fields.String(required=True)
    passed = fields.Boolean(required=True)
    new = fields.Float(required=True)
    old = fields.Float(required=True)
    worse_by = fields.Float(required=True, metadata=about("It fails if this is over `margin`, and `at_least` over 0."))
    at_least = fields.Float(required=True, metadata=about("The lower end of the 99% interval of `worse_by`."))
    margin = fields.Float(required=True)
    samples = fields.Integer(required=True)


class Verdict(Schema):
    artist = fields.String(required=True)
    model = fields.Integer(required=True)
    rival = fields.Integer(required=True, allow_none=True, metadata=about("The model that it was compared with."))
    passed = fields.Boolean(required=True)
    reasons = fields.List(fields.String(), required=True)
    checks = fields.List(fields.Nested(GateCheck), required=True)
    created = fields.String(required=True)


class AddedEngine(Schema):
    artist = fields.String(required=True)
    model = fields.Integer(required=True)
    engine = fields.String(required=True)


class TrainingResult(Schema):
    base = fields.Dict(required=True, allow_none=True, metadata=about("The new base's manifest."))
    models = fields.List(fields.Dict(), required=True, metadata=about("The new artist models' manifests."))
    notices = fields.List(fields.String(), required=True)
    added = fields.List(fields.Nested(AddedEngine), metadata=about("The engines that earlier models have gained."))
    deleted = fields.String(metadata=about("The artist whose deletion this is."))
    verdicts = fields.List(fields.Nested(Verdict), metadata=about("The gate's, on the new models."))
    failures = fields.List(fields.String(), metadata=about("Why some artists could not be trained."))


class Trial(Schema):
    """The evidence on a new model, gathered on its way to the gate."""

    artist = fields.String(required=True)
    model = fields.Integer(required=True)
    rival = fields.Integer(load_default=None)
    waiver = fields.String(load_default=None)  # why there is no rival
    faults = fields.List(fields.String(), load_default=list)
    losses = fields.Dict(fields.String(), fields.Raw(), load_default=dict)  # by check: [words, new, old] for each line
    verses = fields.Raw(load_default=None)  # the model's, then its rival's


class Candidates(TrainingResult):
    trials = fields.List(fields.Nested(Trial), load_default=list)


@dataclasses.dataclass(frozen=True)
class Task:
    name: str  # its service, which is also its queue, then a verb
    message: Schema
    is_long: Callable[[Json], bool] = lambda message: False  # given the checked message: will it take over a second?

    @property
    def service(self) -> str:
        return self.name.partition(".")[0]

    @property
    def verb(self) -> str:
        return self.name.partition(".")[2]


INGEST = Task("ingest.ingest", IngestMessage(), lambda message: message["bytes"] > _LONG_UPLOAD)
ALIAS = Task("ingest.alias", AliasRequest())
DELETE_SONGS = Task("ingest.delete_songs", SongDeletion())
DELETE_ARTIST = Task("ingest.delete_artist", ArtistDeletion())
REPLACE = Task("trainer.replace", ArtistDeletion())
TRAIN = Task("trainer.train", TrainRequest())
RETRAIN = Task("trainer.retrain", Schema())
ANALYZE = Task("evaluator.analyze", AnalysisRequest(), lambda message: len(message["text"]) > _LONG_TEXT)
PROFILE = Task("evaluator.profile", ProfileRequest())
RHYME = Task("evaluator.rhyme", RhymesRequest())
PROMOTE = Task("evaluator.promote", Candidates(), lambda message: True)
AUDITION = Task("generator.audition", Candidates(), lambda message: True)
