"""What can be asked of a verse or an analysis, and the defaults."""

import dataclasses

from shared.runs import MAX_COPY

WRITE_ENGINES = ("lstm",)
RESPONSE_ENGINES = ("fused", "itg", "pbsmt")
ENGINES = WRITE_ENGINES + RESPONSE_ENGINES
SELECTIONS = ("phonetic-hmm", "hmm", "hmm-adjacent", "adjacent")  # of pairs; here and below, the default first
DISFLUENCIES = ("correct", "filter")
SYLLABLES = 4, 24
MAX_DEPTH = 8
RHYME_KINDS = ("perfect", "slant", "multi-word")
RHYME_LIMIT = 30
MIN_COPY = 5  # words. Shorter runs are shared by chance


@dataclasses.dataclass(frozen=True)
class WriteOptions:
    engine: str = WRITE_ENGINES[0]
    lines: int = 16
    count: int = 1
    seed: int = 0
    temperature: float = 1.0
    scheme: str | None = None  # this and the next two follow the artist's habits unless they are set
    syllables: int | None = None
    rhyme_depth: int | None = None
    language: str = "clean"
    max_copy: int | None = MAX_COPY  # None turns the copy guard off
