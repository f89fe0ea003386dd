"""The HMM over stanzas: forward-backward and Viterbi, for many verses at once.

Verses lie end to end as T tokens. `emitted[t, s]` is the chance of the tokens from t on as a stanza of state s,
and 0 where that stanza would run past its verse.
"""

import dataclasses
import functools

import numpy as np

from shared.arrays import Array

STATES = ("A", "AA", "ABA", "AAA", "ABAB", "AABA", "ABAA", "BAAA", "AAAA")
LENGTHS = np.array([len(state) for state in STATES])
START = len(STATES)  # the row of the transitions that begins a verse
_ALL = np.arange(len(STATES))
_MARGIN = int(LENGTHS.max())


def groups(state: str) -> list[list[int]]:
    """The places in a stanza that rhyme together."""
    return [[place for place, letter in enumerate(state) if letter == rhyme] for rhyme in sorted(set(state))]


@dataclasses.dataclass(frozen=True)
class Verses:
    sizes: Array  # in tokens, none of them 0

    @functools.cached_property
    def ends(self) -> Array:
        return np.cumsum(self.sizes)

    @functools.cached_property
    def left(self) -> Array:
        """[T], the tokens from each one to the end of its verse."""
        left: Array = np.repeat(self.ends, self.sizes) - np.arange(self.ends[-1])
        return left

    @functools.cached_property
    def columns(self) -> list[Array]:
        """Every verse's first token, then every second token, and so on."""
        place = np.repeat(self.sizes, self.sizes) - self.left
        return np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum()[:-1])


def expect(verses: Verses, emitted: Array, transitions: Array) -> tuple[float, Array, Array]:
    """The log likelihood, the chance [T, S] that each stanza is there, and the expected count of each transition.

    Nothing is rescaled, so verses must be short and `emitted` a ratio to some baseline.
    """
    count = len(emitted)
    before, entered = np.zeros((count + _MARGIN, START + 1)), np.zeros_like(emitted)
    final = np.zeros((count + _MARGIN, START))
    for place, column in enumerate(verses.columns):
        if not place:
            before[column, START] = 1
        entered[column] = reached = before[column] @ transitions * emitted[column]
        last = verses.left[column, None] == LENGTHS
        final[column] = reached * last
        before[column[:, None] + LENGTHS, _ALL] += reached * ~last
    likelihood = np.add.reduceat(final[:count].sum(1), verses.ends - verses.sizes)

    after, rest = np.zeros((count + _MARGIN, START)), np.zeros_like(emitted)
    weight = np.repeat(1 / likelihood, verses.sizes)
    for column in reversed(verses.columns):
        last = verses.left[column, None] == LENGTHS
        rest[column] = onward = np.where(last, weight[column, None], after[column[:, None] + LENGTHS, _ALL])
        after[column] = (onward * emitted[column]) @ transitions[:START].T
    return float(np.log(likelihood).sum()), entered * rest, transitions * (before[:count].T @ (rest * emitted))


def viterbi(verses: Verses, emitted: Array, transitions: Array) -> Array:
    """[stanzas, 2]: the first token and the state of each stanza of the likeliest parses, in order."""
    with np.errstate(divide="ignore"):
        emission, transition = np.log(emitted), np.log(transitions)
    best = np.zeros((len(emitted) + _MARGIN, START + 1))  # the score of the rest of the verse, after each state
    choice = np.zeros((len(emitted), START + 1), np.int8)
    for column in reversed(verses.columns):
        onward = np.where(verses.left[column, None] > LENGTHS, best[column[:, None] + LENGTHS, _ALL], 0)
        scores = transition + (emission[column] + onward)[:, None]
        choice[column], best[column] = scores.argmax(2), scores.max(2)

    found, token, state = [], verses.columns[0], np.full(len(verses.sizes), START)
    while len(token):
        state = choice[token, state].astype(np.int64)
        found.append(np.stack([token, state], 1))
        more = verses.left[token] > LENGTHS[state]
        token, state = (token + LENGTHS[state])[more], state[more]
    stanzas = np.concatenate(found)
    ordered: Array = stanzas[stanzas[:, 0].argsort()]
    return ordered
