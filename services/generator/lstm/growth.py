"""One step of the beam search, compiled: what each shortlisted word is worth to each line, and which lines go on.

Shapes: K lines in the beam, M words on each one's shortlist, L words on the palette.
"""

import heapq
from typing import NamedTuple

import numpy as np

from services.generator.compiled import compiled
from shared import phrases, stock
from shared.arrays import Array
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
def _wish(wishes: Array, granted: Array, row: int, word: int) -> tuple[int, float]:
    """The wish of one line that a word would add most to, and how much."""
    chosen, most = 0, 0.0
    for wish in range(len(wishes)):
        if wishes[wish, word] - granted[row, wish] > most:
            chosen, most = wish, wishes[wish, word] - granted[row, wish]
    return chosen, most


@compiled
def _echoes(echo: Array, written: int, word: int) -> bool:
    return written < len(echo) and echo[written, word]


@compiled
def best(scores: Array, kinds: Array, most_kinds: int, width: int) -> Array:
    """The places of those that stay in the beam, best first. One kind cannot crowd out the others."""
    waiting = [(-scores[place], place) for place in range(len(scores)) if scores[place] > MASKED / 2]
    heapq.heapify(waiting)
    kept, count = np.empty(most_kinds * width, np.int64), 0
    while waiting and count < len(kept):
        top, alike = heapq.heappop(waiting)[1], 0
        for place in kept[:count]:
            alike += kinds[place] == kinds[top]
        if alike < width:
            kept[count], count = top, count + 1
    return kept[:count]


@compiled
def _taken(values: Array, rows: Array, more: int = 0) -> Array:
    """values[rows] of a table, with `more` columns to fill. Numba takes seconds to compile such indexing."""
    taken = np.empty((len(rows), values.shape[1] + more), values.dtype)
    for place in range(len(rows)):
        for column in range(values.shape[1]):
            taken[place, column] = values[rows[place], column]
    return taken


@compiled
def _extended(beam: Beam, rows: Array, words: Array, scores: Array, kinds: Array, noise: Array, terms: Terms) -> Beam:
    """Each of the lines `rows`, with one of `words`."""
    grown = Beam(
        _taken(beam.columns, rows, 1),
        scores,
        beam.luck[rows],
        beam.left[rows],
        beam.written[rows],
        beam.echoing[rows],
        _taken(beam.granted, rows),
        kinds,
        beam.origin[rows],
        _taken(beam.h, rows),
        _taken(beam.c, rows),
    )
    for place, word in enumerate(words):
        wish, surplus = _wish(terms.wishes, grown.granted, place, word)
        grown.granted[place, wish] += surplus
        grown.columns[place, -1] = word
        grown.echoing[place] &= _echoes(terms.echo, grown.written[place], word)
        grown.luck[place] += noise[word]
        grown.left[place] -= terms.syllables[word]
        grown.written[place] += terms.syllables[word]
    return grown


@compiled
def grow(beam: Beam, room: Array, words: Array, likelihood: Array, steer: Array, noise: Array, terms: Terms) -> Beam:
    """Adds to the lines the best of `words` [K, M] that fit their `room` [K]. `steer` is [1 or K, L]."""
    scores, kinds = np.empty(words.size), np.empty(words.size, np.int64)
    rows, listed = np.empty(words.size, np.int64), np.empty(words.size, np.int64)
    for row in range(len(words)):
        line, written, steered = beam.columns[row], int(beam.written[row]), steer[row % len(steer)]
        for rank, word in enumerate(words[row]):
            place, size = row * words.shape[1] + rank, terms.syllables[word]
            score = beam.score[row] + likelihood[row, rank] + steered[word] + terms.worth[word]
            score += _wish(terms.wishes, beam.granted, row, word)[1]
            if written:
                score += _repetition(line, word, terms) + _familiarity(line, word, terms)
            if beam.echoing[row] and _echoes(terms.echo, written, word):
                score += terms.for_depth * (size - (not written))  # the first syllable has to rhyme anyway
            scores[place] = score if max(size, 1) <= room[row] else MASKED
            rows[place], listed[place], kinds[place] = row, word, word if beam.kind[row] < 0 else beam.kind[row]
    kept = best(scores, kinds, terms.kinds, terms.width)
    return _extended(beam, rows[kept], listed[kept], scores[kept], kinds[kept], noise, terms)
