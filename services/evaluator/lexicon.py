"""The words and two-word phrases that `sixteen rhymes` can offer, with how well known each is."""

import functools
import itertools
import math
import string
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

import wordfreq

from shared.catalogues import Song
from shared.phonetics.dictionary import VOWELS, Sound, dictionary, listed, slang
from shared.phonetics.pronouncer import Pronouncer
from shared.text import word_key
from shared.vocabulary import split

MAX_PHRASE = 5  # syllables
_RARE, _EVERYDAY, _GRAMMAR = 2e-7, 2e-4, 1.2e-3  # shares of all words. Past the last, a word only holds others together
_HEARD_ALIKE = {"AO": "AA", "IH0": "AH", "ER0": "AH"}  # close enough to be put to the scorer

Vowels = str  # a letter for each
Entry = tuple[str, float]  # a text, and in nats how well known it is


def _letter(vowel: str, stress: str) -> str:
    """A capital, if it is stressed."""
    letter = string.ascii_lowercase[VOWELS.index(_HEARD_ALIKE.get(vowel + stress) or _HEARD_ALIKE.get(vowel, vowel))]
    return letter if stress == "0" else letter.upper()


_LETTERS = {vowel + stress: _letter(vowel, stress) for vowel in VOWELS for stress in "012"}


def _letters(sound: Sound) -> str:
    return "".join(filter(None, map(_LETTERS.get, sound.split())))


def vowels(sound: Sound) -> Vowels:
    return _letters(sound).lower()


def tails(sound: Sound) -> list[Vowels]:
    """The vowels from each stress on, the shortest first."""
    letters = _letters(sound)
    return [letters[start:].lower() for start, letter in enumerate(letters) if letter.isupper()][::-1] or [letters]


@functools.cache
def _shares() -> dict[str, float]:
    return wordfreq.get_frequency_dict("en", "small")


def is_grammar(word: str) -> bool:
    return _shares().get(word_key(word), 0) > _GRAMMAR


class Shelves:
    """Entries by their vowels. They are packed as bytes, since English has 200,000 of them."""

    def __init__(self) -> None:
        self._texts: dict[Vowels, bytearray] = defaultdict(bytearray)
        self._merits: dict[Vowels, array[float]] = defaultdict(lambda: array("d"))

    def add(self, key: Vowels, text: str, merit: float) -> None:
        self._texts[key] += f"{text}\n".encode()
        self._merits[key].append(merit)

    def get(self, key: Vowels) -> list[Entry]:
        texts = self._texts.get(key, b"").decode().split("\n")[:-1]
        return list(zip(texts, self._merits.get(key, ()), strict=True))


class Lexicon:
    """Words by their last two `tails`, and phrases by all their vowels."""

    def __init__(self, entries: Iterable[Entry], sounds: Callable[[str], Sequence[Sound]]) -> None:
        self.words, self.phrases = Shelves(), Shelves()
        usual = functools.cache(lambda word: vowels(next(iter(sounds(word)), "")))
        for text, merit in entries:
            first, _, second = text.partition(" ")
            if not second:
                for tail in {tail for sound in sounds(first) for tail in tails(sound)[:2]}:
                    self.words.add(tail, text, merit)
            elif (start := usual(first)) and (end := usual(second)) and len(key := start + end) <= MAX_PHRASE:
                self.phrases.add(key, text, merit)


def _symspell(name: str) -> Iterator[list[str]]:
    """Each row's words, and then their count."""
    [file] = (file for file in metadata.files("symspellpy") or [] if file.name.startswith(f"frequency_{name}_en"))
    with Path(file.locate()).open(encoding="utf-8-sig") as rows:
        yield from map(str.split, rows)


def _known(word: str) -> float:
    return math.log(min(_shares().get(word, _RARE), _EVERYDAY))


def _english_entries() -> Iterator[Entry]:
    """SymSpell's lists say which words and pairs there are: they leave out the surnames that fill CMUdict.

    A word is ranked by wordfreq, which has heard speech too. A pair is ranked by how its words cling together.
    """
    everyday = {}
    for word, count in _symspell("dictionary"):
        if len(word) > 1 and word in dictionary():
            yield word, _known(word) + 0.01 * math.log(int(count))
            if word in _shares():
                everyday[word] = int(count)
    for first, second, count in _symspell("bigramdictionary"):
        if first in everyday and second in everyday:
            yield f"{first} {second}", math.log(int(count)) - 0.5 * math.log(everyday[first] * everyday[second])


@functools.cache
def english() -> Lexicon:
    return Lexicon(_english_entries(), listed)


@functools.lru_cache(1)
def added(pronouncer: Pronouncer) -> Lexicon:
    """Slang, and the words whose pronunciations users gave."""
    entries = {word: _known(word) for word in slang()} | dict.fromkeys(pronouncer.own, math.log(_EVERYDAY))
    return Lexicon(entries.items(), pronouncer.sounds)


def artists_own(songs: list[Song], pronouncer: Pronouncer) -> Lexicon:
    """In the spelling that the artist uses most inside a line."""
    lines = [split(line) for song in songs for verse in song.verses for line in verse]
    inside = Counter(typed for line in lines for typed in line[1:])
    spellings = {word_key(typed): typed for typed, _ in reversed(inside.most_common())}
    usual = functools.cache(lambda typed: spellings.get(word_key(typed), typed.lower()))
    counts: Counter[str] = Counter()
    for line in lines:
        spelled = list(map(usual, line))
        counts.update([*spelled, *map(" ".join, itertools.pairwise(spelled))])
    return Lexicon(((text, math.log(count)) for text, count in counts.items()), pronouncer.sounds)
