"""What can be asked of a verse or an analysis, and the defaults."""

import dataclasses
from collections.abc import Sequence

from shared.runs import MAX_COPY
from shared.structure import VERSE

WRITE_ENGINES = ("lstm",)
RESPONSE_ENGINES = ("fused", "itg", "pbsmt")
ENGINES = WRITE_ENGINES + RESPONSE_ENGINES
SELECTIONS = ("phonetic-hmm", "hmm", "hmm-adjacent", "adjacent")  # of pairs; here and below, the default first
DISFLUENCIES = ("correct", "filter")
SYLLABLES = 4, 24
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
