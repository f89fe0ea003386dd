"""The copy guard. It reads finished text, so it serves any engine."""

from services.generator.voice import Voice
from shared import runs
from shared.text import words


class CopyGuard:
    """Allows no run of more than `longest` words from the artist's catalogue, or from those of the base.

    A base knows only its runs of seven words. A longer one is taken to be copied when all its runs of seven are,
    and a limit below six holds for the artist's own catalogue alone.
    """

    def __init__(self, voice: Voice, longest: int) -> None:
        self._longest, self.reach = longest, max(longest, runs.MAX_COPY)  # the earlier words that matter
        self._own, self._base = voice.own_runs(longest + 1), voice.base.runs

    def allows(self, before: list[str], line: str) -> bool:
        """Whether `line` may follow the words `before` it in the verse."""
        text = before[-self.reach :] + words(line)
        if runs.found(self._own, runs.fingerprints(text, self._longest + 1)).any():
            return False
        in_base = runs.found(self._base, runs.fingerprints(text, runs.MAX_COPY + 1))
        return b"\1" * (self.reach - runs.MAX_COPY + 1) not in in_base.tobytes()
