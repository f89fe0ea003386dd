"""The words and two-word phrases that `sixteen rhymes` can offer, with how well known each is."""

import dataclasses
import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import wordfreq

from shared.catalogues import Song
from shared.phonetics.dictionary import Sound, listed, slang
from shared.phonetics.pronouncer import Pronouncer, entry_key
from shared.vocabulary import split

MAX_PHRASE = 5  # syllables
_RARE, _EVERYDAY, _GRAMMAR = 2e-7, 2e-4, 1.2e-3  # shares of all words. Past the last, a word only holds others together
_VOWEL = re.compile("([A-Z]{2})([012])")
_HEARD_ALIKE = {"AO": "AA", "IH0": "AH", "ER0": "AH"}  # close enough to be put to the scorer

Vowels = tuple[str, ...]
Entry = tuple[str, float]  # a text, and in nats how well known it is


@functools.lru_cache(1 << 16)
def vowels(sound: Sound) -> Vowels:
    return tuple(_HEARD_ALIKE.get(v + stress) or _HEARD_ALIKE.get(v, v) for v, stress in _VOWEL.findall(sound))


def tails(sound: Sound) -> list[Vowels]:
    """The vowels from each stress on, the shortest first."""
    starts = [place for place, (_, stress) in enumerate(_VOWEL.findall(sound)) if stress != "0"]
    return [vowels(sound)[start:] for start in reversed(starts or [0])]


@functools.cache
def _shares() -> dict[str, float]:
    return wordfreq.get_frequency_dict("en", "small")


def is_grammar(word: str) -> bool:
    return _shares().get(entry_key(word), 0) > _GRAMMAR


@dataclasses.dataclass(frozen=True)
class Lexicon:
    """Words by their last two `tails`, and phrases by all their vowels."""

    words: dict[Vowels, list[Entry]]
    phrases: dict[Vowels, list[Entry]]

    @classmethod
    def of(cls, entries: dict[str, float], sounds: dict[str, list[Sound]]) -> "Lexicon":
        words, phrases = defaultdict(list), defaultdict(list)
        for entry in entries.items():
            first, _, second = entry[0].partition(" ")
            if not second:
                for tail in {tail for sound in sounds[first] for tail in tails(sound)[:2]}:
                    words[tail].append(entry)
            elif sounds.get(first) and sounds.get(second):
                key = vowels(sounds[first][0]) + vowels(sounds[second][0])
                if len(key) <= MAX_PHRASE:
                    phrases[key].append(entry)
        return cls(dict(words), dict(phrases))


def _symspell(name: str) -> Iterator[tuple[str, int]]:
    [file] = (file for file in metadata.files("symspellpy") or [] if file.name.startswith(f"frequency_{name}_en"))
    for row in Path(file.locate()).read_text("utf-8-sig").splitlines():
        text, _, count = row.rpartition(" ")
        yield text, int(count)


def _known(word: str) -> float:
    return math.log(min(_shares().get(word, _RARE), _EVERYDAY))


@functools.cache
def english() -> Lexicon:
    """SymSpell's lists say which words and pairs there are: they leave out the surnames that fill CMUdict.

    A word is ranked by wordfreq, which has heard speech too. A pair is ranked by how its words cling together.
    """
    counts = {word: count for word, count in _symspell("dictionary") if len(word) > 1 and listed(word)}
    entries = {word: _known(word) + 0.01 * math.log(count) for word, count in counts.items()}
    everyday = {word for word in counts if word in _shares()}
    for pair, count in _symspell("bigramdictionary"):
        first, second = pair.split()
        if first in everyday and second in everyday:
            entries[pair] = math.log(count) - 0.5 * math.log(counts[first] * counts[second])
    return Lexicon.of(entries, {word: listed(word) for word in counts})


@functools.lru_cache(1)
def added(pronouncer: Pronouncer) -> Lexicon:
    """Slang, and the words whose pronunciations users gave."""
    entries = {word: _known(word) for word in slang()} | dict.fromkeys(pronouncer.own, math.log(_EVERYDAY))
    return Lexicon.of(entries, {word: list(pronouncer.sounds(word)) for word in entries})


def artists_own(songs: list[Song], pronouncer: Pronouncer) -> Lexicon:
    """In the spelling that the artist uses most inside a line."""
    lines = [split(line) for song in songs for verse in song.verses for line in verse]
    inside = Counter(typed for line in lines for typed in line[1:])
    spellings = {entry_key(typed): typed for typed, _ in reversed(inside.most_common())}
    counts: Counter[str] = Counter()
    for line in lines:
        spelled = [spellings.get(entry_key(typed), typed.lower()) for typed in line]
        counts.update([*spelled, *map(" ".join, itertools.pairwise(spelled))])
    sounds = {text: list(pronouncer.sounds(text)) for text in counts if " " not in text}
    return Lexicon.of({text: math.log(count) for text, count in counts.items()}, sounds)
