"""The shapes that only HTTP sees. Request bodies that become messages are in `shared.messages`."""

from flask_smorest.fields import Upload
from marshmallow import Schema, fields, validate

from services.gateway.analysis_schemas import AnalysisResult, Profile, RhymesResult
from shared.fields import about, artist_field, between
from shared.jobs import STATUSES
from shared.messages import IngestRequest, TrainingResult
from shared.options import DISFLUENCIES, SELECTIONS

MAX_WAIT = 600


class WaitQuery(Schema):
    wait = fields.Float(
        load_default=0, validate=between(0, MAX_WAIT), metadata=about("Seconds to wait for the job to end.")
    )


class JobQuery(WaitQuery):
    keep = fields.Boolean(
        load_default=True, metadata=about("If false, a job that ends within `wait` leaves no record.")
    )


class ListQuery(Schema):
    limit = fields.Integer(load_default=20, validate=between(1, 1000))


class UploadFiles(Schema):
    files = fields.List(Upload(), required=True, validate=validate.Length(min=1))


class UploadForm(IngestRequest, UploadFiles):
    """Both, for the description."""


class Problem(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True, metadata=about("The cause and the cure, to show to a person."))
    details = fields.Dict(fields.String(), fields.String(), metadata=about("What is wrong with each field."))


class Error(Schema):
    error = fields.Nested(Problem, required=True)


class Catalogue(Schema):
    artist = fields.String(required=True)
    version = fields.Integer(required=True)
    created = fields.String(required=True)
    songs = fields.Integer(required=True)
    verses = fields.Integer(required=True)
    lines = fields.Integer(required=True)
    words = fields.Integer(required=True)
    pairs = fields.Dict(fields.String(), fields.Integer(), required=True, metadata=about("Of lines, by selection."))
    aliases = fields.List(fields.String(), required=True, metadata=about("Voices said to be the artist's."))
    guests = fields.List(fields.String(), required=True, metadata=about("Voices said not to be."))


class IngestedCatalogue(Catalogue):
    added = fields.Integer(required=True)
    corrected = fields.Integer(required=True)
    unchanged = fields.Integer(required=True)
    deleted = fields.Integer(required=True)
    counted = fields.List(fields.String(), required=True, metadata=about("Other names taken to be the artist's."))
    left_out = fields.Dict(fields.String(), fields.Integer(), required=True, metadata=about("Lines, by guest."))


class DroppedItem(Schema):
    source = fields.String(required=True)
    reason = fields.String(required=True)


class TrimmedItem(DroppedItem):
    lines = fields.Integer(required=True)


class IngestResult(Schema):
    artists = fields.List(fields.Nested(IngestedCatalogue), required=True)
    dropped = fields.List(fields.Nested(DroppedItem), required=True)
    dropped_count = fields.Integer(required=True)
    trimmed = fields.List(fields.Nested(TrimmedItem), required=True, metadata=about("Parts of the songs kept."))
    trimmed_lines = fields.Dict(fields.String(), fields.Integer(), required=True, metadata=about("In all, by kind."))
    notices = fields.List(fields.String(), required=True)


class JobProgress(Schema):
    share = fields.Float(required=True)
    doing = fields.String(required=True)
    curve = fields.List(
        fields.List(fields.Float()), metadata=about("Of a training: steps, each with its validation loss.")
    )


class JobSummary(Schema):
    id = fields.String(required=True)
    kind = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    service = fields.String(metadata=about("The service that has the job, or had it last."))
    created = fields.String(required=True)
    ended = fields.String(allow_none=True)
    progress = fields.Nested(JobProgress, allow_none=True)
    error = fields.Nested(Problem, allow_none=True)


class Job(JobSummary):
    result = fields.Dict(allow_none=True, metadata=about("As the POST that made the job describes it."))


class IngestJob(JobSummary):
    result = fields.Nested(IngestResult, allow_none=True)


class TrainingJob(JobSummary):
    result = fields.Nested(TrainingResult, allow_none=True)


class AnalysisJob(JobSummary):
    result = fields.Nested(AnalysisResult, allow_none=True)


class ProfileJob(JobSummary):
    result = fields.Nested(Profile, allow_none=True)


class RhymesJob(JobSummary):
    result = fields.Nested(RhymesResult, allow_none=True)


class JobList(Schema):
    jobs = fields.List(fields.Nested(JobSummary), required=True)


class Artist(Catalogue):
    model = fields.Integer(required=True, allow_none=True, metadata=about("The promoted version."))
    bases = fields.List(fields.Integer(), required=True, metadata=about("Those that learned from the artist."))


class ArtistList(Schema):
    artists = fields.List(fields.Nested(Artist), required=True)


class ArtistQuery(Schema):
    artist = artist_field()


class ArtistFilter(Schema):
    artist = artist_field("Only this one, however the name is typed.")


class PairsQuery(ArtistQuery):
    selection = fields.String(load_default=SELECTIONS[0], validate=validate.OneOf(SELECTIONS))
    disfluency = fields.String(load_default=DISFLUENCIES[0], validate=validate.OneOf(DISFLUENCIES))


class SongSummary(Schema):
    id = fields.String(required=True)
    title = fields.String(required=True)
    verses = fields.Integer(required=True)
    lines = fields.Integer(required=True)
    words = fields.Integer(required=True)


class SongList(Schema):
    artist = fields.String(required=True)
    songs = fields.List(fields.Nested(SongSummary), required=True)


class ModelList(Schema):
    bases = fields.List(fields.Dict(), required=True, metadata=about("Manifests, oldest first."))
    models = fields.List(fields.Dict(), required=True, metadata=about("Manifests, each with `promoted` and `verdict`."))


class Pronunciation(Schema):
    word = fields.String(required=True)
    sounds = fields.List(fields.String(), required=True, metadata=about("In ARPAbet, the likeliest first."))
    own = fields.Boolean(required=True)


class PronunciationList(Schema):
    pronunciations = fields.List(fields.Nested(Pronunciation), required=True)


class PronunciationChange(Schema):
    sounds = fields.List(
        fields.String(validate=validate.Length(max=200)),
        required=True,
        validate=validate.Length(1, 3),
        metadata=about("Each is words that sound the same, or ARPAbet in capitals."),
    )


class Health(Schema):
    status = fields.String(required=True)
