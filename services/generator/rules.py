"""What no engine may write: filtered language, banned words, and copies. The user's own words are exempt."""

from collections.abc import Iterable

from services.generator.bans import Bans, bare
from services.generator.copy_guard import CopyGuard
from services.generator.passage import Line
from services.generator.voice import Voice
from shared.language import LANGUAGES, level
from shared.options import Controls
from shared.vocabulary import held_words


class Rules:
    def __init__(self, voice: Voice, options: Controls) -> None:
        self.bans, self._max_copy = Bans(options.ban), options.max_copy
        self._guard = None if options.max_copy is None else CopyGuard(voice, options.max_copy)
        self.reach = max(self.bans.reach, self._guard.reach if self._guard else 0)  # in words
        self._level = LANGUAGES.index(options.language)
        self.allowed = (voice.levels <= self._level) & (voice.rhymes.syllables > 0)  # [V]
        self.allowed[[token for word in self.bans.words for token in voice.holding.get(word, ())]] = False

    def allows(self, spelling: str) -> bool:
        """What `allowed` says of the voice's words, for a word of another vocabulary."""
        return level(spelling) <= self._level and self.bans.words.isdisjoint(held_words(spelling))

    def objection(self, lines: Iterable[Line]) -> str | None:
        """To some lines in a row, across their breaks too."""
        return self.objection_to([(word, given) for line in lines for text, given in line.parts for word in bare(text)])

    def objection_to(self, said: list[tuple[str, bool]]) -> str | None:
        """Some `bare` words in a row, each with whether it is the user's."""
        text, given = [word for word, _ in said], [flag for _, flag in said]
        if any(not all(given[span]) for span in self.bans.spans(text)):
            return "Every line found has a banned phrase in it. Ban less."
        if self._guard and any(not all(given[span]) for span in self._guard.spans(text)):
            return f"Every line found copies more than {self._max_copy} words. Raise --max-copy."
        return None
