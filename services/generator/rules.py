"""What no engine may write: filtered language, banned words, and copies. The user's own words are exempt."""

from collections.abc import Iterable

from services.generator.bans import Bans, bare
from services.generator.copy_guard import CopyGuard
from services.generator.passage import Line
from services.generator.voice import Voice
from shared.language import LANGUAGES
from shared.options import Controls


class Rules:
    def __init__(self, voice: Voice, options: Controls) -> None:
        self.bans, self._max_copy = Bans(options.ban), options.max_copy
        self._guard = None if options.max_copy is None else CopyGuard(voice, options.max_copy)
        self.reach = max(self.bans.reach, self._guard.reach if self._guard else 0)  # in words
        self.allowed = (voice.levels <= LANGUAGES.index(options.language)) & (voice.syllables > 0)  # [V]
        self.allowed[[token for word in self.bans.words for token in voice.holding.get(word, ())]] = False

    def objection(self, lines: Iterable[Line]) -> str | None:
        """To some lines in a row, across their breaks too."""
        said = [(word, given) for line in lines for text, given in line.parts for word in bare(text)]
        text, given = [word for word, _ in said], [flag for _, flag in said]
        if any(not all(given[span]) for span in self.bans.spans(text)):
            return "Every line found has a banned phrase in it. Ban less."
        if self._guard and any(not all(given[span]) for span in self._guard.spans(text)):
            return f"Every line found copies more than {self._max_copy} words. Raise --max-copy."
        return None
