"""Rhyme density (Potash et al., section 5.2): rhymed syllables over all syllables."""

from collections import defaultdict
from typing import NamedTuple

from shared import rhyme
from shared.phonetics import count_syllables, syllables
from shared.text import Verse, words

_INTERNAL_REACH, _END_REACH = 1, 3  # lines back that an ear still connects


class _Beat(NamedTuple):
    """One syllable of the verse."""

    word: str
    line: int
    vowel: str  # empty where the word's sound is unknown
    shape: tuple[int, ...]
    stressed: bool
    ends_word: bool
    ends_line: bool


def _beats(verse: Verse) -> list[_Beat]:
    beats = []
    for number, line in enumerate(map(words, verse)):
        for place, word in enumerate(line, 1):
            parts = syllables(word)
            for index, part in enumerate(parts, 1):
                last, final = index == len(parts), place == len(line)
                stressed = part.stressed and (final or word not in rhyme.WEAK_WORDS)
                shape = rhyme.coda_shape(part.coda)
                beats.append(_Beat(word, number, rhyme.vowel(part), shape, stressed, last, last and final))
            if not parts:
                beats += [_Beat(word, number, "", (), False, False, False)] * count_syllables(word)
    return beats


def _rhymed_length(beats: list[_Beat], first: int, second: int) -> int:
    """How many syllables rhyme from two stressed ones on, or 0.

    Shared vowels are enough up to the ends of two lines, or over several syllables. One syllable inside a line must
    end its word, and agree in its consonants as well.
    """
    best = 0
    for offset in range(min(second - first, len(beats) - second)):
        a, b = beats[first + offset], beats[second + offset]
        if not a.vowel or a.vowel != b.vowel or rhyme.repeats(a.word, b.word):
            break
        if a.ends_line and b.ends_line:
            return offset + 1
        near = b.line - a.line <= _INTERNAL_REACH
        if near and a.ends_word and b.ends_word and (offset or a.shape == b.shape):
            best = offset + 1
        if a.ends_line or b.ends_line:
            break
    return best


def rhyme_density(verse: Verse) -> float:
    """From 0 to 1. A word never rhymes with itself, so repetition earns nothing."""
    beats = _beats(verse)
    rhymed: set[int] = set()
    heard: dict[str, list[int]] = defaultdict(list)
    for second, beat in enumerate(beats):
        if not beat.stressed:
            continue
        for first in reversed(heard[beat.vowel]):
            if beat.line - beats[first].line > _END_REACH:
                break
            length = _rhymed_length(beats, first, second)
            rhymed.update(range(first, first + length), range(second, second + length))
        heard[beat.vowel].append(second)
    return len(rhymed) / len(beats) if beats else 0.0
