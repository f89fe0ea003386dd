"""Which of a model's words can end a line, and which rhyme with which."""

import functools
from collections import defaultdict

import numpy as np

from shared import rhyme
from shared.phonetics import Phones, in_dictionary
from shared.step import MASKED, Array
from shared.vocabulary import MARKS, Vocabulary

# Added to a word's score, in nats. Bare assonance is a last resort.
_PREFERENCE = {rhyme.PERFECT: 0.0, rhyme.SLANT: -1.0, rhyme.ASSONANT: -7.0, rhyme.NONE: MASKED}
_ENOUGH_PARTNERS = 8
_SPARE = 2  # words for each line of a rhyme: night rules out nights and tonight


class RhymeIndex:
    """Every array is a bias on the words' scores."""

    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        self._size = size
        self._words = {
            token: word
            for word, token in vocabulary.index.items()
            if token >= len(MARKS) and word.replace("'", "").isalpha() and len(word) > 1
            if word not in rhyme.WEAK_WORDS and in_dictionary(word)
        }
        self._by_vowels: dict[Phones, list[int]] = defaultdict(list)
        close = defaultdict(list)
        for token, word in self._words.items():
            if ending := rhyme.ending(word):
                self._by_vowels[ending.vowels].append(token)
                close[ending.vowels, ending.shape[-1]].append(token)
        self._close, self._loose = np.zeros(size, np.float32), np.zeros(size, np.float32)  # how many partners
        for (vowels, _), family in close.items():
            self._close[family], self._loose[family] = len(family) - 1, len(self._by_vowels[vowels]) - 1
        self._partners: dict[int, tuple[Array, Array]] = {}
        self.openers = functools.lru_cache(4)(self._openers)

    def _openers(self, lines: int) -> Array:
        """For the first of so many lines that rhyme. It should end on a word that leaves the others a choice."""
        choice = (self._close / (_ENOUGH_PARTNERS + 2 * lines)).clip(1e-3, 1)
        possible = (self._close > 1) & (self._loose >= _SPARE * lines)
        return np.where(possible, 2 * np.log(choice), MASKED).astype(np.float32)

    def partners(self, token: int) -> Array:
        """For a line that must rhyme with `token`."""
        if token not in self._partners:
            word = self._words[token]
            ending = rhyme.ending(word)
            others = self._by_vowels[ending.vowels] if ending else []
            scores = [_PREFERENCE[rhyme.strength(word, self._words[other])] for other in others]
            self._partners[token] = np.array(others, np.int32), np.array(scores, np.float32)
        bias = np.full(self._size, MASKED, np.float32)
        bias.put(*self._partners[token])
        return bias

    def same_sound(self, token: int) -> list[int]:
        ending = rhyme.ending(self._words[token])
        return self._by_vowels[ending.vowels] if ending else []
