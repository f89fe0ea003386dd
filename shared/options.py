"""What can be asked of a verse, and the defaults."""

import dataclasses

from shared.runs import MAX_COPY

ENGINES = ("lstm",)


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
