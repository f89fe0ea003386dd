"""One step of the beam search, compiled: what each shortlisted word is worth to each line, and which lines go on.

Shapes: K lines in the beam, M words on each one's shortlist, L words on the palette.
"""

from typing import NamedTuple

import numpy as np

from services.generator.compiled import compiled
from shared import phrases, stock
from shared.coefficients import Array
from shared.step import MASKED

_slot, _codes, _has = compiled(stock.slot), compiled(phrases.codes), compiled(phrases.has)


class Beam(NamedTuple):
    columns: Array  # [K, steps], last word first, after at least two marks. The model has yet to read the newest
    score: Array
    luck: Array  # the part of the score that is noise
    left: Array  # syllables
    written: Array
    echoing: Array  # whether every syllable so far is an echo
    granted: Array  # [K, wishes]
    kind: Array  # the first word that the model chose, or -1
    origin: Array  # for the caller to follow a line by
    h: Array
    c: Array

    def rows(self, rows: Array) -> "Beam":
        return Beam(*[values[rows] for values in self])


class Terms(NamedTuple):
    """A brief in terms of a palette. `Brief` and `Taste` say what the names mean."""

    tokens: Array  # [L], and so are the next three
    syllables: Array
    sounds: Array
    worth: Array  # what a word gains that has no say in the shortlist, less the wishes that do
    wishes: Array  # [wishes, L]
    echo: Array  # [depth, L]
    phrases: tuple[Array, Array]
    stock_pairs: Array
    used_pairs: Array
    kinds: int
    width: int
    for_depth: float
    for_rhyme: float
    known_pair: float
    known_triple: float
    stock: float
    used_pair: float
    again: float


@compiled
def _repetition(line: Array, word: int, terms: Terms) -> float:
    """For a sound that the line already has, and against a word or a pair of words that it has."""
    if word == line[-1] or word == line[-2]:  # a stutter, with or without a comma in it
        return MASKED
    again = rhymes = False
    for place in range(len(line)):
        if line[place] == word:
            if place and line[place - 1] == line[-1]:
                return MASKED
            again = True
        rhymes |= terms.sounds[line[place]] == terms.sounds[word] > 0
    return -terms.again if again else terms.for_rhyme * rhymes


@compiled
def _familiarity(line: Array, word: int, terms: Terms) -> float:
    """For a phrase that people have written, and against a pair of words that is worn out."""
    before, last, token = terms.tokens[line[-2]], terms.tokens[line[-1]], terms.tokens[word]
    (pair, triple), (usual, own), place = _codes(before, last, token), terms.phrases, _slot(last, token)
    known = terms.known_pair * (_has(usual, pair) | _has(own, pair))
    known += terms.known_triple * (_has(usual, triple) | _has(own, triple))
    return float(known - terms.stock * terms.stock_pairs[place] - terms.used_pair * terms.used_pairs[place])


@compiled
def _wish(granted: Array, word: int, terms: Terms) -> tuple[int, float]:
    """The wish that a word would add most to, and how much."""
    chosen, most = 0, 0.0
    for wish in range(len(granted)):
        if terms.wishes[wish, word] - granted[wish] > most:
            chosen, most = wish, terms.wishes[wish, word] - granted[wish]
    return chosen, most


@compiled
def _echoes(echoing: bool, written: int, word: int, terms: Terms) -> bool:
    return echoing and written < len(terms.echo) and terms.echo[written, word]


@compiled
def best(scores: Array, kinds: Array, most_kinds: int, width: int) -> Array:
    """The places of those that stay in the beam, best first. One kind cannot crowd out the others."""
    scores, kept, count = scores.copy(), np.empty(most_kinds * width, np.int64), 0
    while count < len(kept):
        top = 0
        for place in range(len(scores)):
            top = place if scores[place] > scores[top] else top
        if scores[top] <= MASKED / 2:
            break
        scores[top], alike = MASKED, 1
        for place in kept[:count]:
            alike += kinds[place] == kinds[top]
        if alike <= width:
            kept[count], count = top, count + 1
    return kept[:count]


@compiled
def _taken(values: Array, rows: Array, more: int) -> Array:
    """values[rows], with room for `more` columns. Numba takes seconds to compile that indexing."""
    taken = np.empty((len(rows), values.shape[1] + more), values.dtype)
    for place in range(len(rows)):
        source, target = values[rows[place]], taken[place]
        for column in range(len(source)):
            target[column] = source[column]
    return taken


@compiled
def grow(beam: Beam, room: Array, words: Array, likelihood: Array, steer: Array, noise: Array, terms: Terms) -> Beam:
    """Adds to the lines the best of `words` [K, M] that fit their `room` [K]. `steer` is [1 or K, L]."""
    lines, listed = words.shape
    scores, kinds = np.empty(words.size), np.empty(words.size, np.int64)
    for row in range(lines):
        line, written, granted = beam.columns[row], beam.written[row], beam.granted[row]
        for place in range(listed):
            word = words[row, place]
            size, gain = terms.syllables[word], MASKED
            if max(size, 1) <= room[row]:
                gain = likelihood[row, place] + steer[row % len(steer), word] + terms.worth[word]
                gain += _wish(granted, word, terms)[1]
                if written:
                    gain += _repetition(line, word, terms) + _familiarity(line, word, terms)
                if _echoes(beam.echoing[row], written, word, terms):
                    gain += terms.for_depth * (size - (not written))  # the first syllable has to rhyme anyway
            scores[row * listed + place] = beam.score[row] + gain
            kinds[row * listed + place] = word if beam.kind[row] < 0 else beam.kind[row]

    kept = best(scores, kinds, terms.kinds, terms.width)
    count = len(kept)
    rows, left, written, kind, origin = (
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    for new in range(count):
        rows[new] = kept[new] // listed
    grown = Beam(
        _taken(beam.columns, rows, 1),
        np.empty(count),
        np.empty(count),
        left,
        written,
        np.empty(count, np.bool_),
        _taken(beam.granted, rows, 0),
        kind,
        origin,
        _taken(beam.h, rows, 0),
        _taken(beam.c, rows, 0),
    )
    for new in range(count):
        row, word = rows[new], words[rows[new], kept[new] % listed]
        wish, surplus = _wish(beam.granted[row], word, terms)
        grown.columns[new, -1] = word
        grown.score[new] = scores[kept[new]]
        grown.luck[new] = beam.luck[row] + noise[word]
        grown.left[new] = beam.left[row] - terms.syllables[word]
        grown.written[new] = beam.written[row] + terms.syllables[word]
        grown.echoing[new] = _echoes(beam.echoing[row], beam.written[row], word, terms)
        grown.granted[new, wish] += surplus
        grown.kind[new] = kinds[kept[new]]
        grown.origin[new] = beam.origin[row]
    return grown
