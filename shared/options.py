"""What can be asked of a verse or an analysis, and the defaults."""

import dataclasses

from shared.runs import MAX_COPY

ENGINES = ("lstm",)
SELECTIONS = ("phonetic-hmm", "hmm", "hmm-adjacent", "adjacent")  # of pairs; here and below, the default first
DISFLUENCIES = ("correct", "filter")
RHYME_KINDS = ("perfect", "slant", "multi-word")
RHYME_LIMIT = 30
MIN_COPY = 5  # words. Shorter runs are shared by chance


@dataclasses.dataclass(frozen=True)
class WriteOptions:
    engine: str = ENGINES[0]
    lines: int = 16
    count: int = 1
    seed: int = 0
    temperature: float = 0.85
    scheme: str | None = None  # couplets
    language: str = "clean"
    max_copy: int | None = MAX_COPY  # None turns the copy guard off
