"""Which of a model's words can end a line, and which rhyme with which."""

import functools
from collections import Counter, defaultdict

import numpy as np

from shared.coefficients import Array, log_odds
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import syllables
from shared.rhyme.endings import Endings, compare, last_syllables, shipped
from shared.step import MASKED
from shared.vocabulary import MARKS, Vocabulary

# Added to a word's score, in nats. Bare assonance is a last resort.
_SLANT, _LOOSEST = -1.0, -7.0
_GOOD_ODDS = 1.0  # in nats: a slant rhyme that the scorer likes less than this loses more
_ENOUGH_PARTNERS = 8
_SPARE = 2  # words for each line of a rhyme: night rules out nights and tonight


class RhymeIndex:
    """Every array is a bias on the words' scores. Lines end only on words whose sound is certain."""

    def __init__(self, vocabulary: Vocabulary, size: int, pronouncer: Pronouncer) -> None:
        self._size, encode = size, syllables.encoder(pronouncer)
        self._words = {
            token: encode(word)
            for word, token in vocabulary.index.items()
            if token >= len(MARKS) and len(word) > 1
            if word in pronouncer.own or (word.replace("'", "").isalpha() and pronouncer.is_certain(word))
            if encode(word).keys  # a weak word has none
        }
        self._by_vowels: dict[syllables.Key, list[int]] = defaultdict(list)
        for token, word in self._words.items():
            self._by_vowels[word.keys[0][:-1]].append(token)
        close = Counter(word.keys[0] for word in self._words.values())
        self._close, self._loose = np.zeros(size, np.float32), np.zeros(size, np.float32)  # how many partners
        self._close[list(self._words)] = [close[word.keys[0]] - 1 for word in self._words.values()]
        self._loose[list(self._words)] = [len(self.same_sound(token)) - 1 for token in self._words]
        self._endings = functools.lru_cache(256)(self._endings_of)
        self._scores = functools.lru_cache(4096)(self._scores_of)
        self.openers = functools.lru_cache(4)(self._openers)

    def _openers(self, lines: int) -> Array:
        """For the first of so many lines that rhyme. It should end on a word that leaves the others a choice."""
        choice = (self._close / (_ENOUGH_PARTNERS + 2 * lines)).clip(1e-3, 1)
        possible = (self._close > 1) & (self._loose >= _SPARE * lines)
        return np.where(possible, 2 * np.log(choice), MASKED).astype(np.float32)

    def _endings_of(self, vowels: syllables.Key) -> Endings:
        return Endings.of(last_syllables(self._words[token].rows for token in self._by_vowels[vowels]), shipped())

    def _scores_of(self, token: int) -> Array:
        others = np.arange(len(family := self.same_sound(token)))
        endings = self._endings(self._words[token].keys[0][:-1])
        pairs = compare(endings, np.full_like(others, family.index(token)), others)
        odds = log_odds(pairs.chance(shipped()), 1e-6)
        slant = (_SLANT + 2 * (odds - _GOOD_ODDS)).clip(_LOOSEST, _SLANT)
        scores: Array = np.select([pairs.fresh == 0, pairs.echo, pairs.perfect], [MASKED, _LOOSEST, 0], slant)
        return scores.astype(np.float32)

    def partners(self, token: int) -> Array:
        """For a line that must rhyme with `token`."""
        bias = np.full(self._size, MASKED, np.float32)
        bias[self.same_sound(token)] = self._scores(token)
        return bias

    def same_sound(self, token: int) -> list[int]:
        """The words with the same vowels from their last stress on."""
        return self._by_vowels[self._words[token].keys[0][:-1]]
