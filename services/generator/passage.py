"""Text as a model hears it. A word that the model does not know still has its sound."""

import dataclasses
from typing import NamedTuple

from services.generator.rhymes import vowels
from services.generator.voice import Voice
from shared.notes import rapped
from shared.vocabulary import UNKNOWN, key, split

_ANSWERABLE = 40  # words


class Spoken(NamedTuple):
    typed: str
    token: int
    vowels: tuple[int, ...]


@dataclasses.dataclass(frozen=True)
class Passage:
    text: str  # as it was typed
    spoken: tuple[Spoken, ...]  # its words, and the pauses between them

    @property
    def tokens(self) -> list[int]:
        return [word.token for word in self.spoken]

    @property
    def syllables(self) -> int:
        return sum(len(word.vowels) for word in self.spoken)

    @property
    def last(self) -> str:
        """The word that a rhyme must answer. Empty where nothing is heard."""
        return next((word.typed for word in reversed(self.spoken) if word.vowels), "")

    def tail(self, depth: int) -> list[tuple[int, int]]:
        """Its last vowels, last first, each with its word."""
        return [(vowel, word.token) for word in self.spoken[::-1] for vowel in word.vowels[::-1]][:depth]


def read(voice: Voice, text: str, whole: bool = True) -> Passage:
    """Ad-libs and headers stay in the text, unheard. Only a `whole` line can be a header: "bridge" is a word."""
    index, said = voice.vocabulary.index, split(rapped(text)) or split("" if whole else text)
    return Passage(text, tuple(Spoken(w, index.get(key(w), UNKNOWN), vowels(voice.pronouncer, w)) for w in said))


def spell(voice: Voice, tokens: list[int], first: bool) -> Passage:
    """The model's own words. `first` is whether they begin a line."""
    spellings = [voice.vocabulary.spellings[token] for token in tokens]
    spoken = (
        Spoken(word, token, vowels(voice.pronouncer, word)) for word, token in zip(spellings, tokens, strict=True)
    )
    return Passage(voice.vocabulary.render(tokens, capital=first), tuple(spoken))


@dataclasses.dataclass(frozen=True)
class Line(Passage):
    """A whole line, of the user's words or the model's or both."""

    parts: tuple[tuple[str, bool], ...]  # its text in pieces, and whether each is the user's

    @classmethod
    def of(cls, *parts: tuple[Passage, bool]) -> "Line":
        text = ""
        for passage, given in parts:
            joined = not text or text[-1].isspace() or (not given and passage.text.startswith(","))
            text += passage.text if joined else f" {passage.text}"
        spoken = tuple(word for passage, _ in parts for word in passage.spoken)
        return cls(text, spoken, tuple((passage.text, given) for passage, given in parts))


def typed_line(voice: Voice, text: str) -> Line:
    return Line.of((read(voice, text), True))


def answerable(line: Line) -> list[Spoken]:
    """The words that a response model is given: the last ones, where there are very many."""
    return [word for word in line.spoken if word.typed != ","][-_ANSWERABLE:]


class Answer(NamedTuple):
    lines: list[Line]
    merit: float
    links: list[tuple[int, int]]  # from the challenge's `answerable` words to those of the first line
