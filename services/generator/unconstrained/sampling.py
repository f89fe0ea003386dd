"""Draws a verse token by token, from the start-verse token on: section 4.3."""

import dataclasses
from collections.abc import Callable, Iterable

import numpy as np

from services.generator.bans import bare
from services.generator.rules import Rules
from shared.arrays import Array
from shared.errors import SixteenError
from shared.settings import settings
from shared.text import Verse
from shared.verse_tokens import END_LINE, END_VERSE, START_VERSE, STRUCTURE, encode_line
from shared.vocabulary import Vocabulary

Chances = Callable[[list[int]], Iterable[Array]]
"""From the tokens so far to the chances of the next, and then to those to fall back on if none of them may come."""

_LONGEST_LINE = 80  # words. A model in a loop would never end one


@dataclasses.dataclass
class Sampler:
    """Writes one verse. A token that may not come is drawn again, which is the same as masking it."""

    vocabulary: Vocabulary
    chances: Chances
    rng: np.random.Generator
    rules: Rules | None = None
    lines: int | None = None  # or else the model ends the verse
    temperature: float = 1.0

    def __post_init__(self) -> None:
        self._history, self._line, self._verse = [START_VERSE], list[int](), list[str]()
        self._said: list[tuple[str, bool]] = []  # each word, and whether it is the user's

    def _words(self, token: int) -> list[tuple[str, bool]]:
        return [(word, False) for word in bare(self.vocabulary.spellings[token])]

    def _may_come(self, token: int) -> bool:
        if token == END_LINE:
            return bool(self._line)
        if token == END_VERSE:
            return self.lines is None and bool(self._verse or self._line)
        if not len(STRUCTURE) <= token < len(self.vocabulary):
            return False
        rules, spelling = self.rules, self.vocabulary.spellings[token]
        return not rules or (
            rules.allows(spelling) and not rules.objection_to(self._said[-rules.reach - 1 :] + self._words(token))
        )

    def _draw(self) -> int:
        if len(self._line) == _LONGEST_LINE:
            return END_LINE
        for chances in self.chances(self._history):
            tokens = np.flatnonzero(chances)
            # The order of Gumbel keys is that of draws without replacement.
            keys = np.log(chances[tokens]) / self.temperature + self.rng.gumbel(size=len(tokens))
            for token in tokens[np.argsort(-keys)]:
                if self._may_come(int(token)):
                    return int(token)
        raise SixteenError("No word of this catalogue may come next. Ban less, or loosen --language or --max-copy.")

    def write(self, first_line: str | None = None) -> Verse:
        if first_line:
            self._verse.append(first_line)
            self._history += encode_line(first_line, self.vocabulary)
            self._said += [(word, True) for word in bare(first_line)]
        while len(self._verse) < (self.lines or settings().max_verse_lines) and self._history[-1] != END_VERSE:
            self._history.append(token := self._draw())
            if token not in (END_LINE, END_VERSE):
                self._line.append(token)
                self._said += self._words(token)
            elif self._line:
                self._verse.append(self.vocabulary.render(self._line))
                self._line = []
        return self._verse
