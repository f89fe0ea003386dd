"""The phrase-based decoder, after Moses: a stack of hypotheses for each number of the challenge's words covered."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from shared.arrays import Array
from shared.transduction.language_model import START, LanguageModel
from shared.transduction.packing import LONGEST, PAD, pack, unpack
from shared.transduction.phrase_table import PhraseTable
from shared.transduction.search import Decoder, Derivation, Weights, highest, state, survivors
from shared.vocabulary import LINE

REACH = 4  # a phrase starts fewer than this many words after the first that is not yet covered
_POPS = 12  # extensions that the language model scores, for each place in a stack
_GUESSES = 5  # common words that stand in for one with no phrase. Moses would copy it, but it may be unknown or banned
_GUESSED = -12.0  # nats: each of their four scores


class _Options(NamedTuple):
    """The phrases that apply to a challenge."""

    start: Array
    end: Array
    tokens: Array  # [options, LONGEST], PAD first
    features: Array  # but the language model's and the distortion, which are 0
    links: Array


class _Hypotheses(NamedTuple):
    features: Array
    covered: Array  # a bit for each word of the challenge
    size: Array  # how many are set
    end: Array  # of the last phrase, in the challenge
    context: Array
    future: Array  # an estimate of the score still to come
    parent: Array
    option: Array


class StackDecoder(Decoder):
    UNTUNED: ClassVar[Weights] = {  # Moses's defaults, over its language model's
        "language": 1.0,
        "forward": 0.4,
        "backward": 0.4,
        "lexical_forward": 0.4,
        "lexical_backward": 0.4,
        "words": 2.0,
        "phrases": 0.4,
        "distortion": -0.6,
    }

    def __init__(self, tables: list[PhraseTable], language: LanguageModel, weights: Weights | None = None) -> None:
        """A phrase may come from any of the tables: a base's, and an artist's."""
        super().__init__(language, weights)
        self._tables = tables

    def _options(self, challenge: list[int], allowed: Array) -> _Options:
        n, padded = len(challenge), np.array(challenge + [PAD] * LONGEST)
        starts, sizes = np.nonzero(np.arange(n)[:, None] + np.arange(LONGEST) < n)
        places = np.arange(LONGEST)
        sources = pack(np.where(places <= sizes[:, None], padded[starts[:, None] + places], PAD))
        found = []
        for table in self._tables:
            first, last = table.source.searchsorted(sources), table.source.searchsorted(sources, "right")
            spans, rows = np.arange(len(sources)).repeat(last - first), np.concatenate([*map(np.arange, first, last)])
            tokens = unpack(table.target[rows])
            kept = (allowed[tokens] | (tokens == PAD)).all(1)
            found.append((spans[kept], tokens[kept], table.scores[rows[kept]], table.links[rows[kept]]))

        bare = np.setdiff1d(np.flatnonzero(sizes == 0), np.concatenate([spans for spans, *_ in found]))
        common = highest(np.where(allowed, self.language.unigrams, -np.inf), min(_GUESSES, allowed.sum()))
        guesses = unpack(pack(np.tile(common, len(bare))[:, None]))
        scores = np.full((len(guesses), 4), _GUESSED)
        found.append((bare.repeat(len(common)), guesses, scores, np.zeros(len(guesses), np.uint16)))

        spans, tokens, scores, links = map(np.concatenate, zip(*found, strict=True))
        zeros = np.zeros(len(spans))
        features = np.column_stack([zeros, scores, (tokens != PAD).sum(1), zeros + 1, zeros])
        return _Options(starts[spans], (starts + sizes + 1)[spans], tokens, features, links)

    def _stacks(self, n: int, options: _Options, beam: int) -> _Hypotheses:
        """All of them, end to end."""
        weights, sizes = self.weights, options.end - options.start
        bits = (1 << options.end) - (1 << options.start)
        alone = self.language.follow(np.zeros(len(sizes), np.uint64), options.tokens)[0].sum(1)
        promise = options.features @ weights + weights[0] * alone
        # A word's future score is its share of the best phrase that covers it.
        covers = (bits[:, None] >> np.arange(n) & 1).astype(np.bool_)
        outlook = np.where(covers, (promise / sizes)[:, None], -np.inf).max(0)
        spent = covers @ outlook

        zero = np.zeros(1, np.int64)
        every = _Hypotheses(np.zeros((1, len(weights))), zero, zero, zero, START[None], outlook.sum()[None], zero, zero)
        for size in range(1, n + 1):
            live = np.flatnonzero(every.size >= size - LONGEST)
            covered = every.covered[live, None]
            gap = np.bitwise_count((covered & ~(covered + 1)).astype(np.uint64))  # the first word not covered
            fits = (every.size[live, None] + sizes == size) & (covered & bits == 0) & (options.start < gap + REACH)
            parent, option = np.nonzero(fits)
            parent = live[parent]
            jump = np.abs(options.start[option] - every.end[parent])
            guess = (every.features @ weights + every.future)[parent] + (promise - spent)[option] + weights[-1] * jump
            popped = highest(guess, _POPS * beam)
            parent, option, jump = parent[popped], option[popped], jump[popped]

            ending = np.full(len(option), LINE if size == n else PAD)
            logs, context = self.language.follow(every.context[parent], np.c_[options.tokens[option], ending])
            features = every.features[parent] + options.features[option]
            features[:, 0] += logs.sum(1)
            features[:, -1] += jump
            covered, end = every.covered[parent] | bits[option], options.end[option]
            future = every.future[parent] - spent[option]
            new = _Hypotheses(features, covered, np.full_like(end, size), end, context, future, parent, option)
            kept = survivors(features @ weights + future, state(covered << 8 | end, context), beam)
            every = _Hypotheses(*(np.concatenate([old, added[kept]]) for old, added in zip(every, new, strict=True)))
        return every

    def _search(self, challenge: list[int], allowed: Array, beam: int) -> Iterator[Derivation]:
        options = self._options(challenge, allowed)
        every = self._stacks(len(challenge), options, beam)
        for whole in np.flatnonzero(every.size == len(challenge)):
            path, tokens, links = [whole], list[int](), []
            while parent := every.parent[path[-1]]:
                path.append(parent)
            for option in every.option[path[::-1]]:
                inside = (divmod(bit, LONGEST) for bit in range(LONGEST**2) if int(options.links[option]) >> bit & 1)
                links += [(int(options.start[option]) + i, len(tokens) + u) for i, u in inside]
                tokens += [token for token in options.tokens[option].tolist() if token != PAD]
            yield Derivation(tokens, sorted(links), every.features[whole])
