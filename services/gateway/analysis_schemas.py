"""The shapes of scores, analyses and rhymes."""

from marshmallow import Schema, fields, validate

from shared.fields import about
from shared.options import RHYME_KINDS


class Scores(Schema):
    """Those that are not required need an artist."""

    rhyme_density = fields.Float(required=True)
    rhyme_factor = fields.Float(required=True)
    max_similarity = fields.Float()
    novelty = fields.Float()
    longest_copy = fields.Integer()
    style_distance = fields.Float(metadata=about("In analyses only."))
    signature = fields.String(required=True, metadata=about("Scores can be compared where this agrees."))


class Span(Schema):
    line = fields.Integer(required=True)
    start = fields.Integer(required=True, metadata=about("In Unicode code points, from 0."))
    end = fields.Integer(required=True, metadata=about("One past the last."))


class Copy(Schema):
    song = fields.String(required=True)
    words = fields.Integer(required=True)
    text = fields.String(required=True)
    spans = fields.List(fields.Nested(Span), required=True)


class Scored(Schema):
    scores = fields.Nested(Scores, required=True)
    nearest_song = fields.String(allow_none=True)
    copies = fields.List(fields.Nested(Copy))


class AnalyzedVerse(Scored):
    lines = fields.List(fields.String(), required=True)
    scheme = fields.String(required=True, metadata=about("A letter for each line, or - where nothing is heard."))
    end_rhymes = fields.List(fields.List(fields.Integer()), required=True, metadata=about("Pairs of lines, from 0."))
    syllables = fields.List(fields.Integer(), required=True)
    families = fields.List(fields.List(fields.Nested(Span)), required=True)
    style = fields.Dict(fields.String(), fields.Float(), required=True)


class Feature(Schema):
    mean = fields.Float(required=True)
    spread = fields.Float(required=True, metadata=about("The standard deviation."))


class Profile(Schema):
    artist = fields.String(required=True)
    verses = fields.Integer(required=True)
    features = fields.Dict(fields.String(), fields.Nested(Feature), required=True)
    novelty = fields.Float(required=True, allow_none=True, metadata=about("Of their verses, beside their other songs."))
    signature = fields.String(required=True)


class AnalysisResult(Schema):
    artist = fields.String(required=True, allow_none=True)
    profile = fields.Nested(Profile, required=True, allow_none=True)
    verses = fields.List(fields.Nested(AnalyzedVerse), required=True)
    notices = fields.List(fields.String(), required=True)


class Rhyme(Schema):
    text = fields.String(required=True)
    kind = fields.String(required=True, validate=validate.OneOf(RHYME_KINDS))
    own = fields.Boolean(required=True, metadata=about("Whether the artist has used it."))


class RhymesResult(Schema):
    rhymes = fields.List(fields.Nested(Rhyme), required=True)
