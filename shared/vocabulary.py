"""The words that a model knows, and how a line becomes tokens and tokens a line."""

import dataclasses
import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path

from shared.models import VOCABULARY
from shared.text import TYPED_WORD, word_key, words

UNKNOWN, VERSE, LINE, COMMA = range(4)
MARKS = ["<unknown>", "<verse>", "<line>", ","]

# A model is told how many syllables of a line are still to come, up to this many, or that nobody knows.
MAX_BUDGET = 24
NO_BUDGET = MAX_BUDGET + 1

_TOKEN = re.compile(rf"(?P<word>{TYPED_WORD.pattern})|[,;:!?.…—–]|\s-+\s|--")  # any pause inside a line is a comma
_APOSTROPHE_LEFT_OUT = {
    word.replace("'", ""): word
    for word in ("i'm", "i've", "ain't", "can't", "don't", "won't", "didn't", "that's", "you're", "y'all", "what's")
}


def split(line: str) -> list[str]:
    """A line's tokens as they were typed, with commas only between words."""
    tokens: list[str] = []
    for match in _TOKEN.finditer(line):
        if match["word"] or (tokens and tokens[-1] != ","):
            tokens.append(match["word"] or ",")
    return tokens[:-1] if tokens and tokens[-1] == "," else tokens


@functools.lru_cache(1 << 17)
def key(token: str) -> str:
    """What the spellings of one word share: Runnin' and runnin, Im and I'm."""
    folded = word_key(token)
    return _APOSTROPHE_LEFT_OUT.get(folded, folded)


def held_words(spelling: str) -> set[str]:
    """The words in a token, without their apostrophes: money is in money's and in money-maker."""
    return {form for word in words(spelling) for form in (word.replace("'", ""), word.partition("'")[0])}


def line_words(line: str) -> list[str]:
    """As the papers' models read it, without its pauses."""
    return [key(token) for token in split(line) if token != ","]


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    """Three lists indexed by token: the spelling to show, its syllables, and how often the model's text had it."""

    spellings: list[str]
    syllables: list[int]
    counts: list[int]

    def __len__(self) -> int:
        return len(self.spellings)

    @functools.cached_property
    def index(self) -> dict[str, int]:
        return {key(spelling): token for token, spelling in enumerate(self.spellings)}

    def render(self, tokens: Iterable[int], capital: bool = True) -> str:
        """Tokens in reading order, as a person would type them."""
        line = " ".join(self.spellings[token] for token in tokens).replace(" ,", ",")
        first = int(line.startswith("'"))
        return line[:first] + line[first : first + 1].upper() + line[first + 1 :] if capital else line

    def save(self, folder: Path) -> None:
        (folder / VOCABULARY).write_text(json.dumps(dataclasses.asdict(self), separators=(",", ":")))

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        return cls(**json.loads((folder / VOCABULARY).read_bytes()))
