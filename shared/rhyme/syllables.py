"""Words as rows of numbers, one row for each syllable, so that many can be compared at once."""

import functools
import re
import struct
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shared.arrays import Array
from shared.phonetics.dictionary import CONSONANTS, FAMILIES, VOWELS, Sound, listed
from shared.phonetics.dictionary import count_vowels as count
from shared.phonetics.pronouncer import Pronouncer
from shared.text import word_key

# The columns. Within a word, every consonant after a vowel closes that vowel's syllable. A row of zeros is no syllable.
VOWEL, CODA, CORE, FIRST, LAST, FAMILY, ONSET, STRESS, ENDS_WORD, ROOT, LETTERS, RIME = range(COLUMNS := 12)
UNSTRESSED, PRIMARY, SECONDARY, WEAK = range(4)
_ROW = struct.Struct(f"={COLUMNS}i")
ROW_BYTES = _ROW.size

# Words that carry no stress in a spoken line, whatever the dictionary says.
WEAK_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but nor of to in on at as by for from with than that if so i i'm i'll i'd i've my me you
        your you're he his him she her it its it's we our us they their them em ya is am are was were be been""",
    )
)

_CONSONANT = {phone: code for code, phone in enumerate(CONSONANTS, 1)}
_FAMILY = {phone: code for code, phones in enumerate(FAMILIES, 1) for phone in phones.split()}
_PREFIX = re.compile("(?:any|every|some|al|be|to|un|re|in|a)(?=..)")
_SUFFIX = re.compile("(?:in|ing|ed|'?s|z)$")
_STRETCHED = re.compile(r"(.)\1{2,}")
_SPELLED_RIME = re.compile("(?:[aeiouy]+[^aeiouy]+e[sd]?|[aeiouy]+[^aeiouy]*)$")
_NUCLEUS = re.compile("([A-Z]{2}[012])")

Row = tuple[int, ...]
Key = tuple[int, ...]
"""What close rhymes share: the vowels from the last stress on, then the family of the last consonant."""


class Word(NamedTuple):
    rows: bytes  # of its likeliest sound
    variants: tuple[bytes, ...]  # those rows, then each other sound that ends differently
    syllables: int
    keys: tuple[Key, ...]  # for each variant. Empty for a weak word


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) >> 1


def root(word: str) -> str:
    """What repetitions share: night, nights and tonight; runnin and running; sleep and asleep."""
    word = _STRETCHED.sub(lambda run: run[1], word.rpartition("-")[2])
    if (prefix := _PREFIX.match(word)) and (whole := listed(word)):
        rest = word[prefix.end() :]
        if any(count(part) < count(whole[0]) and whole[0].endswith(part) for part in listed(rest)):
            word = rest
    stem = _SUFFIX.sub("", word)
    return stem if len(stem) > 1 and re.search("[aeiouy0-9]", stem) else word


def _core(coda: list[str]) -> list[str]:
    """A coda less a last -s or -d: a rapper rhymes "line" with "mind" and "times"."""
    while len(coda) > 1 and coda[-1] in ("S", "Z", "T", "D"):
        coda = coda[:-1]
    return [] if coda == ["Z"] else coda


@functools.lru_cache(1 << 13)
def _rime(vowel: str, coda: str) -> tuple[int, ...]:
    """The columns from VOWEL to FAMILY, given a vowel with its stress and the consonants after it."""
    phones = coda.split()
    core, edges = _core(phones), (_CONSONANT[phones[0]], _CONSONANT[phones[-1]]) if phones else (0, 0)
    number = VOWELS.index("AH" if vowel == "IH0" else vowel[:2]) + 1  # roses and Rosa's
    return number, _hash(" ".join(phones)), _hash(" ".join(core)), *edges, _FAMILY[core[-1]] if core else 0


@functools.lru_cache(1 << 12)
def _onset(consonants: str, inside: bool) -> int:
    """What a syllable begins with. Inside a word, that is one consonant, or two as in "com-plain"."""
    phones = consonants.split()
    if inside:
        phones = phones[-2:] if phones[-1:] in (["L"], ["R"], ["W"]) else phones[-1:]
    return _hash(" ".join(phones))


def _rows(sound: Sound, weak: bool, whole_word: tuple[int, ...]) -> list[Row]:
    parts = _NUCLEUS.split(sound)  # consonants and vowels by turns
    return [
        (
            *_rime(parts[place], parts[place + 1]),
            _onset(parts[place - 1], place > 1),
            WEAK if weak else int(parts[place][2]),
            place == len(parts) - 2,
            *whole_word,
        )
        for place in range(1, len(parts), 2)
    ]


def _tail(rows: list[Row]) -> list[Row]:
    return rows[max((place for place, row in enumerate(rows) if row[STRESS]), default=0) :]


@functools.lru_cache(1 << 14)
def _shared(keys: tuple[Key, ...]) -> tuple[Key, ...]:
    """One copy for all the words that rhyme alike."""
    return keys


def encode(typed: str, sounds: tuple[Sound, ...]) -> Word:
    word = word_key(typed)
    rime = _SPELLED_RIME.search(word)
    whole_word = _hash(root(word)), _hash(word[-3:]), _hash(rime[0] if rime else word)
    variants: dict[tuple[tuple[int, int], ...], list[Row]] = {}
    for rows in (_rows(sound, word in WEAK_WORDS, whole_word) for sound in sounds):
        variants.setdefault(tuple((row[VOWEL], row[CODA]) for row in _tail(rows)), rows)
    packed = tuple(b"".join(_ROW.pack(*row) for row in rows) for rows in variants.values()) or (b"",)
    keys = tuple((*(row[VOWEL] for row in _tail(rows)), rows[-1][FAMILY]) for rows in variants.values())
    return Word(packed[0], packed, len(packed[0]) // ROW_BYTES, () if word in WEAK_WORDS else _shared(keys))


@functools.lru_cache(2)
def encoder(pronouncer: Pronouncer) -> Callable[[str], Word]:
    """From a word as it was typed."""
    return functools.lru_cache(1 << 17)(lambda typed: encode(typed, pronouncer.work_out(typed)))


def as_array(rows: bytes) -> Array:
    return np.frombuffer(rows, np.int32).reshape(-1, COLUMNS)


def stressed(rows: Array) -> Array:
    """Which syllables carry a beat. Those of weak words do not."""
    beats: Array = (rows[..., STRESS] == PRIMARY) | (rows[..., STRESS] == SECONDARY)
    return beats
