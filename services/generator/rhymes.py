"""Which of a model's words can end a line, and which rhyme with which."""

import functools
from collections import Counter, defaultdict

import numpy as np

from shared.coefficients import Array, log_odds
from shared.options import MAX_DEPTH
from shared.phonetics.dictionary import VOWELS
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


def _sound_tables(vocabulary: Vocabulary, size: int, pronouncer: Pronouncer) -> tuple[Array, Array]:
    """Each word's last vowels, last first, [MAX_DEPTH, V]; and a number [V] that close rhymes share, 0 if weak."""
    vowels, sounds = np.zeros((MAX_DEPTH, size), np.int8), np.zeros(size, np.int32)
    encode = syllables.encoder(pronouncer)
    numbers: dict[syllables.Key, int] = {}
    for word, token in vocabulary.index.items():
        if token >= len(MARKS) and (said := pronouncer.sounds(word)):
            own = [VOWELS.index(phone[:2]) + 1 for phone in said[0].split()[::-1] if phone[-1].isdigit()][:MAX_DEPTH]
            vowels[: len(own), token] = own
            sounds[token] = numbers.setdefault(keys[0], len(numbers) + 1) if (keys := encode(word).keys) else 0
    return vowels, sounds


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
        self._vowels, self.sounds = _sound_tables(vocabulary, size, pronouncer)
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

    def answers(self, line: list[int]) -> Array:
        """[V]: 1 for a word that rhymes closely with one of `line`, and is none of them."""
        heard = np.zeros(self.sounds.max() + 1, np.float32)
        heard[self.sounds[line]] = 1
        heard[0] = 0
        answers: Array = heard[self.sounds]
        answers[line] = 0
        return answers

    def echo(self, line: list[int], depth: int) -> Array:
        """[depth, V]: which words carry on the vowels of `line`, when so many syllables of its answer are written.

        The word that stands there in `line` does not.
        """
        tail = [(vowel, token) for token in line[::-1] for vowel in self._vowels[:, token].tolist() if vowel][:depth]
        fits = np.tile(self._vowels[0] > 0, (depth, 1))
        fits[len(tail) :] = False
        for written in range(len(tail)):
            for own, (vowel, token) in zip(self._vowels, tail[written:], strict=False):
                fits[written] &= (own == vowel) | (own == 0)
                fits[written, token] = False
        return fits

    def same_sound(self, token: int) -> list[int]:
        """The words with the same vowels from their last stress on."""
        return self._by_vowels[self._words[token].keys[0][:-1]]
