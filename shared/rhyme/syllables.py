"""Words as rows of numbers, one row for each syllable, so that many can be compared at once."""

import functools
import re
import struct
import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shared.coefficients import Array
from shared.phonetics.dictionary import CONSONANTS, FAMILIES, VOWELS, Sound, listed
from shared.phonetics.dictionary import count_vowels as count
from shared.phonetics.pronouncer import Pronouncer, entry_key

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
    word = re.sub("(.)\\1{2,}", "\\1", word.rpartition("-")[2])
    whole = listed(word)
    if (prefix := _PREFIX.match(word)) and whole:
        rest = word[prefix.end() :]
        if any(count(part) < count(whole[0]) and whole[0].endswith(part) for part in listed(rest)):
            word = rest
    stem = re.sub("(?:in|ing|ed|'?s|z)$", "", word)
    return stem if len(stem) > 1 and re.search("[aeiouy0-9]", stem) else word


def _core(coda: list[str]) -> list[str]:
    """A coda less a last -s or -d: a rapper rhymes "line" with "mind" and "times"."""
    while len(coda) > 1 and coda[-1] in ("S", "Z", "T", "D"):
        coda = coda[:-1]
    return [] if coda == ["Z"] else coda


def _onset(phones: list[str], vowel: int, nuclei: list[int]) -> str:
    """What a syllable begins with. Inside a word, that is one consonant, or two as in "com-plain"."""
    if vowel == nuclei[0]:
        return " ".join(phones[:vowel])
    between = phones[nuclei[nuclei.index(vowel) - 1] + 1 : vowel]
    return " ".join(between[-2:] if between[-1:] in (["L"], ["R"], ["W"]) else between[-1:])


def _rows(word: str, sound: Sound) -> list[list[int]]:
    phones = sound.split()
    nuclei = [place for place, phone in enumerate(phones) if phone[-1].isdigit()]
    rime = re.search("(?:[aeiouy]+[^aeiouy]+e[sd]?|[aeiouy]+[^aeiouy]*)$", word)
    whole_word = [_hash(root(word)), _hash(word[-3:]), _hash(rime[0] if rime else word)]
    rows = []
    for start, end in zip(nuclei, [*nuclei[1:], len(phones)], strict=True):
        vowel, stress, coda = phones[start][:2], int(phones[start][2]), phones[start + 1 : end]
        if vowel == "IH" and not stress:  # roses and Rosa's
            vowel = "AH"
        core, stress = _core(coda), WEAK if word in WEAK_WORDS else stress
        row = [VOWELS.index(vowel) + 1, _hash(" ".join(coda)), _hash(" ".join(core))]
        row += [_CONSONANT[coda[0]], _CONSONANT[coda[-1]]] if coda else [0, 0]
        row += [_FAMILY[core[-1]] if core else 0, _hash(_onset(phones, start, nuclei))]
        rows.append([*row, stress, end == len(phones), *whole_word])
    return rows


def _tail(rows: list[list[int]]) -> list[list[int]]:
    return rows[max((place for place, row in enumerate(rows) if row[STRESS]), default=0) :]


@functools.lru_cache(1 << 14)
def _shared(keys: tuple[Key, ...]) -> tuple[Key, ...]:
    """One copy for all the words that rhyme alike."""
    return keys


def encode(typed: str, sounds: tuple[Sound, ...]) -> Word:
    word = entry_key(typed)
    variants: dict[tuple[tuple[int, int], ...], list[list[int]]] = {}
    for rows in (_rows(word, sound) for sound in sounds):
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
