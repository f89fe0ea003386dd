"""Banned words and phrases. Case, accents and punctuation make no difference, and a word's other forms go with it."""

from collections.abc import Iterable, Iterator

from shared.errors import SixteenError
from shared.text import words

_SUFFIXES = ("", "s", "z", "es", "ed", "ing", "in")


def bare(text: str) -> list[str]:
    """As bans compare words: "Don't" is dont."""
    return [word.replace("'", "") for word in words(text)]


def _forms(word: str) -> set[str]:
    """Love bans loves, loved and lovin. Hustlin bans hustling."""
    if len(word) < 3:
        return {word}
    stems = {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    inflected = {stem + suffix for stem in stems for suffix in _SUFFIXES[3:]}
    return (
        inflected
        | {word + suffix for suffix in _SUFFIXES}
        | {word[:-1] if word.endswith("ing") else f"{word}g" if word.endswith("in") else word}
    )


class Bans:
    def __init__(self, banned: Iterable[str]) -> None:
        self._typed = {tuple(bare(text)): text for text in banned}
        self.words = {form for phrase in self._typed if len(phrase) == 1 for form in _forms(phrase[0])}
        self.phrases = [phrase for phrase in self._typed if len(phrase) > 1]
        self._lengths = sorted(set(map(len, self._typed)))
        self.reach = max(self._lengths, default=0)

    def spans(self, text: list[str]) -> Iterator[slice]:
        """Where some `bare` words hold a ban, just as it was given."""
        for length in self._lengths:
            for start in range(len(text) - length + 1):
                if tuple(text[start : start + length]) in self._typed:
                    yield slice(start, start + length)

    def refuse(self, option: str, text: str) -> None:
        """Raises if words that were asked for are banned too."""
        said = bare(text)
        for span in self.spans(said):
            raise SixteenError(
                f"{option} {text!r} is both required and banned, by {self._typed[tuple(said[span])]!r}. "
                "Drop one or the other. `sixteen artists set` shows the bans that are saved."
            )
