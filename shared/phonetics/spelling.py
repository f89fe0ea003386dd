"""Guesses a sound from spelling alone. A small network sees each letter among its neighbours, and names its phones.

`scripts/fit_spelling.py` fits it to CMUdict.
"""

import functools
import re

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients, embed, load, perceptron
from shared.phonetics.dictionary import PHONES, Sound, count_vowels

_REACH = 5  # letters on each side
_SYMBOLS = 27
INPUTS = (2 * _REACH + 3) * _SYMBOLS


def windows(word: str) -> Array:
    """For each letter of a word from a to z: its neighbours, and the groups of vowels before and after it."""
    codes = [0] * _REACH + [ord(letter) - 96 for letter in word] + [0] * _REACH
    starts = np.zeros(len(word), np.int64)
    starts[[group.start() for group in re.finditer("[aeiouy]+", word)]] = 1
    before = starts.cumsum()
    letters = np.lib.stride_tricks.sliding_window_view(codes, 2 * _REACH + 1)
    columns = np.column_stack([letters, before.clip(max=6), (before[-1] - before).clip(max=6)])
    inputs: Array = columns + _SYMBOLS * np.arange(columns.shape[1])
    return inputs


@functools.cache
def _shipped() -> Coefficients:
    return load("spelling")


def guess(word: str, coefficients: Coefficients | None = None) -> Sound:
    """Always with one syllable or more, and a stress."""
    coefficients = coefficients or _shipped()
    best = perceptron(coefficients, "letters", embed(coefficients, "letters", windows(word))).argmax(1)
    sound = " ".join(PHONES[phone] for phone in coefficients["phones"][best].astype(int).flat if phone)
    if not count_vowels(sound):
        return f"{sound} AH1".strip()
    return sound if "1" in sound else sound.replace("2" if "2" in sound else "0", "1", 1)
