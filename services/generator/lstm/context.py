"""Where the model stands between lines."""

import dataclasses

import numpy as np

from services.generator.lstm.palette import Palette
from services.generator.passage import Passage
from services.generator.voice import Voice
from shared.arrays import Array
from shared.step import STATE
from shared.vocabulary import LINE, VERSE

_READ = 32  # words of the lines before. Those further back hardly move the next line


@dataclasses.dataclass(frozen=True)
class Context:
    """In state `h`, `c` [1, H], with `unread` still to read, each with its budget, and then `mark`."""

    h: Array
    c: Array
    unread: tuple[tuple[int, int], ...] = ()
    mark: int = LINE

    def state(self, palette: Palette) -> tuple[Array, Array]:
        """Just before the mark. The palette must have the unread words."""
        h, c = self.h, self.c
        for token, budget in self.unread:
            h, c = palette.step(STATE, np.array([palette.column(token)]), np.array([budget]), h, c)
        return h, c


def after(voice: Voice, lines: list[Passage]) -> Context:
    """At the end of a verse so far."""
    unread: list[tuple[int, int]] = []
    for line in reversed(lines):
        spoken = line.spoken[-_READ:]
        if len(unread) + len(spoken) > _READ:
            break
        budgets = np.cumsum([0, *(len(word.vowels) for word in spoken)])[::-1].tolist()
        unread = [*zip([LINE, *(word.token for word in spoken[::-1])], budgets, strict=True), *unread]
    blank = np.zeros((1, voice.hidden), np.float32)
    return Context(blank, blank, ((VERSE, unread[0][1]), *unread[1:])) if unread else Context(blank, blank, mark=VERSE)
