"""The copy guard. It reads finished text, so it serves any engine."""

from collections.abc import Iterator

import numpy as np

from services.generator.voice import Voice
from shared import runs


class CopyGuard:
    """Finds each run of more than `longest` words from the artist's catalogue, or from those of the base.

    A base knows only its runs of seven words. A longer one is taken to be copied when all its runs of seven are,
    and a limit below six holds for the artist's own catalogue alone.
    """

    def __init__(self, voice: Voice, longest: int) -> None:
        self._longest, self.reach = longest, max(longest, runs.LENGTH - 1)  # the neighbouring words that matter
        self._own, self._base = voice.own_runs(longest + 1), voice.base.runs

    def spans(self, text: list[str]) -> Iterator[slice]:
        for start in np.flatnonzero(runs.found(self._own, runs.fingerprints(text, self._longest + 1))):
            yield slice(start, start + self._longest + 1)
        in_base = runs.found(self._base, runs.fingerprints(text, runs.LENGTH))
        needed = self.reach + 2 - runs.LENGTH
        for start in np.flatnonzero(in_base):
            if in_base[start : start + needed].sum() == needed:
                yield slice(start, start + self.reach + 1)
