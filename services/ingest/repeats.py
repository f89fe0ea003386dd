"""Keeps each verse of a catalogue once: a repeated hook, a remix, or the same song from two sites."""

import itertools
import re
from collections import defaultdict

from shared.text import Verse, words

_MOSTLY = 0.6
_VERSION = re.compile(r"(?i)\s*(?:[(\[]|\s-\s).*|\s+(?:remix|live|demo|copy|final|v\d+)\b.*")

Pairs = set[tuple[str, str]]


def family(title: str) -> str:
    """What a song's title shares with those of its other versions."""
    return "".join(words(_VERSION.sub("", title) or title))


def is_version(title: str) -> bool:
    return bool(_VERSION.search(title))


def once_through(hook: Verse) -> Verse:
    """A hook that is typed out twice over."""
    period = next(n for n in range(1, len(hook) + 1) if len(hook) % n == 0 and hook == hook[:n] * (len(hook) // n))
    return hook[:period]


class Heard:
    """The lines so far. A line repeats one with the same words, or nearly the same in a hook or another version."""

    def __init__(self, titles: list[str]) -> None:
        self._lines: dict[int, int] = {}  # the verse in which each was first heard
        families = sorted(map(family, titles))
        self._versioned = {a for a, b in itertools.pairwise(families) if a == b}
        self._families: dict[str, Pairs] = defaultdict(set)
        self._family = ""
        self._hooks: Pairs = set()
        self._song: Pairs = set()
        self.verses = 0

    def next_song(self, title: str) -> None:
        self._families[self._family] |= self._song
        self._family, self._song, self._hooks = family(title), set(), set()

    def new_lines(self, verse: Verse, hook: bool) -> tuple[Verse, int | None]:
        """A verse that is mostly new, whole. Of any other, the new lines, and the number of a verse that it repeats."""
        said = list(map(words, verse))
        keys = [hash(" ".join(line).replace("'", "")) for line in said]
        old = [key in self._lines for key in keys]
        versioned, pairs = self._family in self._versioned, []
        if hook or versioned:
            pairs = [set(itertools.pairwise(line)) for line in said]
            known = self._families[self._family], self._hooks if hook else set()
            near = [len(line & known[0] | line & known[1]) > len(line) / 2 for line in pairs]
            old = list(map(max, old, near))
        repeat = sum(old) >= _MOSTLY * len(old)
        earlier = next((self._lines[key] for key in keys if key in self._lines), None) if repeat else None
        kept = [index for index in range(len(verse)) if not (repeat and old[index])]
        for index in kept:
            self._lines.setdefault(keys[index], self.verses)
            if versioned:
                self._song |= pairs[index]
            if hook:
                self._hooks |= pairs[index]
        self.verses += bool(kept)
        return [verse[index] for index in kept] if repeat else verse, earlier
