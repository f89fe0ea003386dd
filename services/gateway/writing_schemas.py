"""The shapes of verses, suggestions, responses and saved preferences."""

from marshmallow import Schema, fields, validate

from services.gateway.analysis_schemas import Scored
from services.gateway.schemas import JobSummary
from shared.fields import about, artist_field, bans, language
from shared.structure import KINDS


class _Written(Scored):
    lines = fields.List(fields.String(), required=True)
    seed = fields.Integer(required=True)
    model = fields.String(required=True, metadata=about("The artist's key and the model's version."))


class WrittenVerse(_Written):
    kind = fields.String(validate=validate.OneOf(KINDS), metadata=about("Not in a rewritten draft."))
    rewritten = fields.List(fields.Integer(), metadata=about("In a rewritten draft: the new lines, from 1."))


class _Ranked(_Written):
    merit = fields.Float(required=True, metadata=about("The engine's own score. It ranks the answers to one request."))


class Suggestion(_Ranked):
    rhymes_with = fields.Integer(required=True, allow_none=True, metadata=about("A line of the draft, from 1."))


class Link(Schema):
    words = fields.List(fields.String(), required=True, metadata=about("The challenge's word, and its answer."))
    challenge = fields.List(fields.Integer(), required=True, metadata=about("Its start and end, in code points."))
    response = fields.List(fields.Integer(), required=True, metadata=about("The same, in the first line."))
    strength = fields.Float(required=True, metadata=about("The grammar's association of the two, in nats."))


class Response(_Ranked):
    challenge = fields.String(required=True)
    alignment = fields.List(fields.Nested(Link), required=True)


class _Result(Schema):
    artist = fields.String(required=True)
    notices = fields.List(fields.String(), required=True)


class VersesResult(_Result):
    verses = fields.List(fields.Nested(WrittenVerse), required=True)


class SuggestionsResult(_Result):
    suggestions = fields.List(fields.Nested(Suggestion), required=True)


class ResponsesResult(_Result):
    responses = fields.List(fields.Nested(Response), required=True)


class VersesJob(JobSummary):
    result = fields.Nested(VersesResult, allow_none=True)


class SuggestionsJob(JobSummary):
    result = fields.Nested(SuggestionsResult, allow_none=True)


class ResponsesJob(JobSummary):
    result = fields.Nested(ResponsesResult, allow_none=True)


class PreferenceChange(Schema):
    artist = artist_field()
    language = language("It stays as it is if left out.")
    ban = bans("To add.")
    unban = bans("To lift.")


class Preferences(Schema):
    artist = fields.String(required=True)
    language = fields.String(required=True)
    ban = fields.List(fields.String(), required=True)
