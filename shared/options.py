"""What can be asked of a verse, an analysis or a training, and the defaults."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from shared.structure import VERSE

LSTM_FREE, NGRAM = UNCONSTRAINED_ENGINES = ("lstm-free", "ngram")
WRITE_ENGINES = ("lstm", *UNCONSTRAINED_ENGINES)
RESPONSE_ENGINES = ("fused", "itg", "pbsmt")
ENGINES = WRITE_ENGINES + RESPONSE_ENGINES
BASE_MINUTES, ARTIST_MINUTES = 20, 3  # the most that training one takes
SELECTIONS = ("phonetic-hmm", "hmm", "hmm-adjacent", "adjacent")  # of pairs; here and below, the default first
DISFLUENCIES = ("correct", "filter")
ORDER, MAX_ORDER = 3, 1000  # of `ngram`: a token, and those before it that it depends on
SYLLABLES = 4, 24
MAX_COPY = 6  # words in a row, by default
MAX_DEPTH = 8
SLANT_DEPTH = 6  # a longer chain of vowels is heard as a rhyme only if it ends on a perfect one
RHYME_KINDS = ("perfect", "slant", "multi-word")
RHYME_LIMIT = 30
MIN_COPY = 5  # words. Shorter runs are shared by chance


@dataclasses.dataclass(frozen=True, kw_only=True)
class Controls:
    """What any request for words may ask."""

    count: int = 1
    seed: int = 0
    temperature: float = 1.0
    scheme: str | None = None  # this and the next two follow the artist's habits unless they are set
    syllables: int | None = None
    rhyme_depth: int | None = None
    topic: str | None = None
    include: Sequence[str] = ()
    end_word: str | None = None
    ban: Sequence[str] = ()
    language: str = "clean"
    max_copy: int | None = MAX_COPY  # None turns the copy guard off


@dataclasses.dataclass(frozen=True, kw_only=True)
class WriteOptions(Controls):
    engine: str = WRITE_ENGINES[0]
    structure: str = VERSE
    lines: int | None = None
    first_line: str | None = None
    order: int | None = None


def unmet(request: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Each of the `WriteOptions` that is set though its engine cannot meet it, and what to say."""
    engine = request["engine"]
    if request["order"] and engine != NGRAM:
        yield "order", f"The engine {engine} has no --order. Leave it out, or use {NGRAM}."
    if engine in UNCONSTRAINED_ENGINES:
        asked = [
            name for name in ("scheme", "syllables", "rhyme_depth", "topic", "include", "end_word") if request[name]
        ]
        for name in asked + ["structure"] * (request["structure"] != VERSE):
            yield name, f"The engine {engine} cannot meet --{name.replace('_', '-')}. Leave it out, or use lstm."


@dataclasses.dataclass(frozen=True, kw_only=True)
class DraftOptions(Controls):
    draft: str = ""


@dataclasses.dataclass(frozen=True, kw_only=True)
class NextOptions(DraftOptions):
    count: int = 5
    begin: str | None = None


@dataclasses.dataclass(frozen=True, kw_only=True)
class RewriteOptions(DraftOptions):
    line: Sequence[int]  # from 1, blank ones included


@dataclasses.dataclass(frozen=True, kw_only=True)
class RespondOptions(Controls):
    challenge: Sequence[str]
    engine: str = RESPONSE_ENGINES[0]
    lines: int = 1
    history: Sequence[str] = ()
