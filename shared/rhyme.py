"""When two words rhyme. The generator chooses by these rules and the evaluator scores by them."""

import functools
import re
from typing import NamedTuple

from shared.phonetics import Phones, Syllable, syllables

PERFECT, SLANT, ASSONANT, NONE = 3, 2, 1, 0

# Words that carry no stress in a spoken line, whatever the dictionary says.
WEAK_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but nor of to in on at as by for from with than that if so i i'm i'll i'd i've my me you
        your you're he his him she her it its it's we our us they their them em is am are was were be been""",
    )
)

# Consonants that pass for each other at the end of a rhyme: time and mine, back and trap.
_FAMILIES = ("P T K B D G", "M N NG", "S Z SH ZH F V TH DH CH JH", "L", "R", "W Y HH")
_FAMILY = {phone: family for family, phones in enumerate(_FAMILIES) for phone in phones.split()}


class Ending(NamedTuple):
    """A word from its last stressed vowel on."""

    vowels: Phones
    onset: Phones
    codas: tuple[Phones, ...]
    shape: tuple[tuple[int, ...], ...]  # the codas, as far as a slant rhyme must keep them


def vowel(syllable: Syllable) -> str:
    """The unstressed vowels of "roses" and "Rosa's" are one sound."""
    return "AH" if syllable.vowel == "IH" and not syllable.stressed else syllable.vowel


def coda_shape(coda: Phones) -> tuple[int, ...]:
    """A coda's consonant families, less a last -s or -d: a rapper rhymes "line" with "mind" and "times"."""
    while len(coda) > 1 and coda[-1] in ("S", "Z", "T", "D"):
        coda = coda[:-1]
    return () if coda == ("Z",) else tuple(_FAMILY[phone] for phone in coda)


@functools.lru_cache(1 << 16)
def ending(word: str) -> Ending | None:
    if not (parts := syllables(word)):
        return None
    start = max((i for i, part in enumerate(parts) if part.stressed), default=0)
    tail = parts[start:]
    onset = (parts[start - 1].coda if start else tail[0].onset)[-1:]
    codas = tuple(part.coda for part in tail)
    return Ending(tuple(map(vowel, tail)), onset, codas, tuple(map(coda_shape, codas)))


@functools.lru_cache(1 << 16)
def _stem(word: str) -> str:
    return re.sub(r"(?<=\w\w)(?:in|ing|ed|'?s|z)$", "", word) if len(word) > 3 else word


def repeats(a: str, b: str) -> bool:
    """Whether two words are one word: night and nights, runnin and running, sleep and asleep, day and today."""
    short, long = sorted((_stem(a), _stem(b)), key=len)
    if not long.endswith(short):
        return a + "s" == b or b + "s" == a
    prefix = long.removesuffix(short)
    return prefix in ("", "a", "al", "be", "to", "un", "re", "in", "any") or (len(prefix) > 2 and len(short) > 2)


def strength(a: str, b: str) -> int:
    """How well two folded words rhyme, from PERFECT to NONE. Repetition is not rhyme."""
    first, second = ending(a), ending(b)
    if first is None or second is None or first.vowels != second.vowels:
        return NONE
    if repeats(a, b):
        return NONE
    if first.codas == second.codas:
        return ASSONANT if first.onset == second.onset else PERFECT  # "right" hardly answers "write"
    several = len(first.vowels) > 1
    return SLANT if first.shape == second.shape or (several and first.shape[-1] == second.shape[-1]) else ASSONANT
