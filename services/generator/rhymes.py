"""Which of a model's words can end a line, and which of them rhyme with any word at all."""

import functools
from collections import Counter, defaultdict

import numpy as np

from shared.arrays import Array
from shared.coefficients import log_odds
from shared.options import MAX_DEPTH
from shared.phonetics.dictionary import VOWELS, Sound
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import syllables
from shared.rhyme.endings import Endings, compare, last_syllables, shipped
from shared.step import MASKED
from shared.vocabulary import MARKS, Vocabulary

# Added to a word's score, in nats. Bare assonance is poor, and the same sound again a last resort.
PERFECT, _SLANT, _LOOSEST, _ECHO = 0.0, -1.0, -7.0, -20.0
_GOOD_ODDS = 1.0  # in nats: a slant rhyme that the scorer likes less than this loses more
_ENOUGH_PARTNERS = 8
_SPARE = 2  # words for each line of a rhyme: night rules out nights and tonight


@functools.lru_cache(1 << 16)
def _vowels(sound: Sound) -> tuple[int, ...]:
    return tuple(VOWELS.index(phone[:2]) + 1 for phone in sound.split() if phone[-1].isdigit())


def vowels(pronouncer: Pronouncer, typed: str) -> tuple[int, ...]:
    return _vowels(next(iter(pronouncer.sounds(typed)), ""))


class RhymeIndex:
    """Every array is a bias on the words' scores. Lines end only on words whose sound is certain."""

    def __init__(self, vocabulary: Vocabulary, size: int, pronouncer: Pronouncer) -> None:
        self._size, self._encode = size, syllables.encoder(pronouncer)
        self.syllables = np.zeros(size, np.int64)
        self.elastic = np.zeros(size, np.bool_)  # people count its syllables differently, as in "every" and "fire"
        self._vowels = np.zeros((MAX_DEPTH, size), np.int8)  # last first
        self.sounds = np.zeros(size, np.int32)  # a number that close rhymes share, or 0 for a weak word
        self._numbers: dict[syllables.Key, int] = {}
        self._enders: dict[int, syllables.Word] = {}
        self._by_vowels: dict[syllables.Key, list[int]] = defaultdict(list)
        for word, token in list(vocabulary.index.items())[len(MARKS) :]:
            own, heard = vowels(pronouncer, spelling := vocabulary.spellings[token]), self._encode(spelling)
            self.syllables[token] = len(own)
            self.elastic[token] = any(len(_vowels(sound)) != len(own) for sound in pronouncer.sounds(spelling))
            self._vowels[: len(own), token] = own[::-1][:MAX_DEPTH]
            if not heard.keys:
                continue
            self.sounds[token] = self._numbers.setdefault(heard.keys[0], len(self._numbers) + 1)
            plain = word.replace("'", "").isalpha() and pronouncer.is_certain(word)
            if len(word) > 1 and (plain or word in pronouncer.own):
                self._enders[token] = heard
                self._by_vowels[heard.keys[0][:-1]].append(token)

        close = Counter(word.keys[0] for word in self._enders.values())
        self._close, self._loose = np.zeros(size, np.float32), np.zeros(size, np.float32)  # how many partners
        self._close[list(self._enders)] = [close[word.keys[0]] - 1 for word in self._enders.values()]
        self._loose[list(self._enders)] = [
            len(self._by_vowels[word.keys[0][:-1]]) - 1 for word in self._enders.values()
        ]
        self.trailing = np.zeros(size, np.float32)  # syllables after the last stress, all of which a rhyme must match
        self.trailing[list(self._enders)] = [len(word.keys[0]) - 2 for word in self._enders.values()]
        self._family = functools.lru_cache(512)(self._family_of)
        self._scores = functools.lru_cache(4096)(self._scores_of)
        self.openers = functools.lru_cache(4)(self._openers)

    def _openers(self, lines: int) -> Array:
        """For the first of so many lines that rhyme. It should end on a word that leaves the others a choice."""
        choice = (self._close / (_ENOUGH_PARTNERS + 2 * lines)).clip(1e-3, 1)
        possible = (self._close > 1) & (self._loose >= _SPARE * lines)
        return np.where(possible, 2 * np.log(choice), MASKED).astype(np.float32)

    def beat(self, word: str) -> syllables.Key:
        """The vowels from a word's last stress on. At the end of a line, even a weak word has one."""
        heard = self._encode(word)
        return (
            heard.keys[0][:-1] if heard.keys else tuple(syllables.as_array(heard.rows)[-1:, syllables.VOWEL].tolist())
        )

    def _family_of(self, beat: syllables.Key, whole: bool) -> tuple[Array, Array]:
        """The words with that beat or, unless it must be `whole`, with one that ends so; and their last syllables."""
        alike = (
            [self._by_vowels.get(beat, [])]
            if whole
            else [t for b, t in self._by_vowels.items() if b[-len(beat) :] == beat]
        )
        tokens = [token for family in alike for token in family]
        return np.array(tokens, np.int64), last_syllables(self._enders[token].rows for token in tokens)

    def _judged(self, word: str, tokens: Array, rows: Array) -> tuple[Array, Array]:
        others = np.arange(len(tokens))
        endings = Endings.of(np.concatenate([rows, last_syllables([self._encode(word).rows])]), shipped())
        pairs = compare(endings, np.full_like(others, len(tokens)), others)
        slant = (_SLANT + 2 * (log_odds(pairs.chance(shipped()), 1e-6) - _GOOD_ODDS)).clip(_LOOSEST, _SLANT)
        beats = endings.rows[np.arange(len(tokens) + 1), endings.stress][:, [syllables.ONSET, syllables.CORE]]
        echo = pairs.echo | (beats[:-1] == beats[-1]).all(1)  # right and write, but also city and cities
        scores = np.select([pairs.fresh == 0, echo, pairs.perfect], [MASKED, _ECHO, PERFECT], slant)
        return tokens[scores > MASKED], scores[scores > MASKED].astype(np.float32)

    def _scores_of(self, word: str) -> tuple[Array, Array]:
        """A word whose beat the model cannot answer is rhymed on as much of it as can be, as rappers do."""
        beat = self.beat(word)
        for start in range(len(beat)):
            tokens, rows = self._family(beat[start:], whole=start == 0)
            if len(tokens) and len((found := self._judged(word, tokens, rows))[0]) >= _SPARE:
                return found
        return np.empty(0, np.int64), np.empty(0, np.float32)

    def partners(self, word: str) -> Array:
        """For a line that must rhyme with `word`."""
        bias = np.full(self._size, MASKED, np.float32)
        tokens, scores = self._scores(word)
        bias[tokens] = scores
        return bias

    def same_sound(self, word: str) -> Array:
        return self._family(self.beat(word), whole=True)[0]

    def sound(self, word: str) -> int:
        """As `sounds` has them."""
        return next((self._numbers.get(key, 0) for key in self._encode(word).keys), 0)

    def answers(self, words: list[str]) -> Array:
        """[V]: whether each word rhymes closely with one of these."""
        heard = np.zeros(len(self._numbers) + 1, np.bool_)
        heard[[self.sound(word) for word in words]] = True
        heard[0] = False
        return heard.take(self.sounds)

    def echo(self, tail: list[tuple[int, int]]) -> Array:
        """[depth, V]: which words carry on a line's `tail`, when so many syllables of its answer are written.

        The word that stands there in the line does not.
        """
        fits = (self._vowels[:1] > 0).repeat(len(tail), 0)
        for written in range(len(tail)):
            for own, (vowel, token) in zip(self._vowels, tail[written:], strict=False):
                fits[written] &= (own == vowel) | (own == 0)
                fits[written, token] = False
        return fits
