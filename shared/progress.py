"""How long work reports on itself."""

from collections.abc import Sequence
from typing import Protocol

Curve = Sequence[tuple[int, float]]  # of a training: steps, and the validation loss at each


class Progress(Protocol):
    def __call__(self, share: float, doing: str, curve: Curve = ()) -> None:
        """Takes the share done, from 0 to 1, and what is happening. It raises to cancel the work."""


class StopError(Exception):
    """Raised by a `Progress` to end the work. It is no failure, and is never caught to go on."""


class PausedError(StopError):
    """The worker is stopping. The work will be started again, so it may save its state."""


def silent(share: float, doing: str, curve: Curve = ()) -> None:
    """For callers that show no progress."""


def part(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """The progress of a step that fills `start` to `end` of the whole."""
    return lambda share, doing, curve=(): progress(start + share * (end - start), prefix + doing, curve)
