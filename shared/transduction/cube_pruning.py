"""The ITG decoder: CKY over the challenge with straight rules only, and cube pruning. Wu et al., section 3.3.

All the spans of one width are filled at once. So a span's candidates are not popped from a heap one by one: the best
corners of its cubes are taken together by the sum of their two parts, and the language model then scores only those.
"""

import functools
from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from shared.arrays import Array
from shared.transduction.language_model import ORDER, START, LanguageModel
from shared.transduction.packing import PAD, pack
from shared.transduction.rules import RuleScores
from shared.transduction.search import Decoder, Derivation, Weights, firsts, highest, state, survivors
from shared.vocabulary import LINE

_EDGE = ORDER - 1  # the words at each end of an item that the language model can still see
_POPS = 6  # candidates scored for each place in a beam
_INSERTIONS = 4  # words that may come from ε/f, at most one before each of the challenge's
_WIDEST = 3  # of the spans that do not start the line. Straight rules reach every response without wider ones


class _Items(NamedTuple):
    """Responses to spans of the challenge. Every array starts with the same axes."""

    score: Array
    language: Array  # the log probability of its words, the first of them with what context they have
    opening: Array  # the part of that which is for its first words, and will be scored again
    first: Array  # those words, then PAD
    context: Array  # its last words, packed
    length: Array
    leaves: Array  # for each word of the challenge, the number of its leaf; 0 outside the span
    identity: Array  # a hash of those: many bracketings build one item

    def at(self, *index: Array | slice) -> "_Items":
        return _Items(*(array[index] for array in self))

    def pruned(self, beam: int) -> "_Items":
        """From [spans, candidates]."""
        kept = survivors(self.score, state(pack(self.first), self.context), beam)
        return self.at(np.arange(len(kept))[:, None], kept)


@functools.lru_cache(8)
def _corner(size: int, pops: int) -> tuple[Array, Array]:
    """The cells of a sorted grid that can be among its best `pops`."""
    ranks = np.arange(1, size + 1)
    left, right = np.nonzero(ranks[:, None] * ranks <= pops)
    return left, right


class CubeDecoder(Decoder):
    UNTUNED: ClassVar[Weights] = {
        "language": 1.0,
        "forward": 0.25,  # log p(f | e)
        "backward": 1.0,  # log p(e | f)
        "words": 1.5,
        "singletons": -5.0,
        "reflexive": -5.0,
    }

    def __init__(
        self, scorer: Callable[[list[int]], RuleScores], language: LanguageModel, weights: Weights | None = None
    ) -> None:
        super().__init__(language, weights)
        self._scorer = scorer

    def _rules(self, challenge: Array, allowed: Array, count: int) -> tuple[Array, Array]:
        """For each word of the challenge, its leaves: [words, leaves, 2] tokens, and their features but the first.

        A leaf is an ε/f or nothing, and then an e/f or e/ε.
        """
        rules, (language, forward, backward, _, _, reflexive) = self._scorer(challenge.tolist()), self.weights.tolist()
        singleton, marginal, rows = rules.singleton, rules.marginal, np.arange(len(challenge))[:, None]
        empty = np.log(np.exp(singleton).sum())  # the marginal of ε
        outlook = np.where(allowed, language * self.language.unigrams - backward * marginal, -np.inf).astype(np.float32)

        def features(joint: Array, source: Array, target: Array, words: int, alone: int, same: Array) -> Array:
            return np.stack(np.broadcast_arrays(joint - source, joint - target, words, alone, same), -1)

        promise = (forward + backward) * rules.lexical + outlook
        promise[rows[:, 0], challenge] += reflexive
        answers, own, never = highest(promise, min(count, allowed.sum())), challenge[:, None], np.zeros(1)
        answered = features(rules.lexical[rows, answers], marginal[own], marginal[answers], 1, 0, answers == own)
        deleted = features(singleton[own], marginal[own], empty, 0, 1, never)
        extras = highest((forward + backward) * singleton + outlook, min(_INSERTIONS, allowed.sum()))
        inserted = features(singleton[extras], empty, marginal[extras], 1, 1, never)

        before, after = np.append(extras, PAD)[:, None], np.append(answers, np.full_like(own, PAD), 1)[:, None]
        tokens = np.stack(np.broadcast_arrays(before, after), -1)
        both = np.pad(inserted, ((0, 1), (0, 0)))[:, None] + np.append(answered, deleted, 1)[:, None]
        return tokens.reshape(len(challenge), -1, 2), both.reshape(len(challenge), -1, both.shape[-1])

    def _words(self, tokens: Array, features: Array) -> _Items:
        """The leaves as items. The first word's follow the start of the line, and the last word's end it."""
        n, count, _ = tokens.shape
        phrases = np.pad(tokens, ((0, 0), (0, 0), (0, 1)), constant_values=PAD)
        phrases[-1, :, -1] = LINE
        phrases = np.take_along_axis(phrases, np.argsort(phrases == PAD, kind="stable"), -1)
        contexts = np.zeros((n, count), np.uint64)
        contexts[0] = START
        logs, contexts = self.language.follow(contexts, phrases)
        language, length = logs.sum(-1), (phrases != PAD).sum(-1)
        phrases[0], length[0] = PAD, _EDGE  # nothing can come before these
        leaves = np.eye(n, dtype=np.int32)[:, None] * np.arange(count, dtype=np.int32)[:, None]
        identity = np.random.default_rng(0).integers(1 << 63, size=(n, count), dtype=np.uint64)
        score = self.weights[0] * language + features @ self.weights[1:]
        return _Items(score, language, language, phrases, contexts, length, leaves, identity)

    def _join(self, left: _Items, right: _Items) -> _Items:
        """A -> [A A]."""
        logs, context = self.language.follow(left.context, right.first)
        change, places = logs.sum(-1) - right.opening, np.arange(_EDGE) - left.length[..., None]
        return _Items(
            left.score + right.score + self.weights[0] * change,
            left.language + right.language + change,
            left.opening + (logs * (np.arange(_EDGE) + left.length[..., None] < _EDGE)).sum(-1),
            np.where(places < 0, left.first, np.take_along_axis(right.first, places.clip(min=0), -1)),
            np.where(right.length < _EDGE, context, right.context),
            left.length + right.length,
            left.leaves + right.leaves,
            left.identity + right.identity,
        )

    def _parse(self, words: _Items, beam: int) -> _Items:
        """The items of the whole challenge."""
        n, (i, j) = len(words.score), _corner(beam, _POPS * beam)
        # The chart is flat. A span's items are at (width * n + start) * beam, best first.
        chart = _Items(*(np.zeros(((n + 1) * n * beam, *array.shape[2:]), array.dtype) for array in words))
        chart.score[:], chart.first[:] = -np.inf, PAD

        def enter(width: int, items: _Items) -> None:
            spans, count = items.score.shape
            places = (width * n + np.arange(spans)[:, None]) * beam + np.arange(count)
            for column, array in zip(chart, items, strict=True):
                column[places] = array

        enter(1, words.pruned(beam))
        for width in range(2, n + 1):
            starts = np.arange(n - width + 1 if width <= _WIDEST else 1)[:, None]
            splits = np.arange(max(1, width - _WIDEST), width)
            left = (((splits * n + starts) * beam)[..., None] + i).reshape(len(starts), -1)
            right = ((((width - splits) * n + starts + splits) * beam)[..., None] + j).reshape(len(starts), -1)
            guess = chart.score[left] + chart.score[right]
            guess[~firsts(chart.identity[left] + chart.identity[right])] = -np.inf
            popped = starts, highest(guess, _POPS * beam)
            joined = self._join(chart.at(left[popped]), chart.at(right[popped]))
            joined.score[guess[popped] == -np.inf] = -np.inf
            enter(width, joined.pruned(beam))
        return chart.at(slice(n * n * beam, (n * n + 1) * beam))

    def _search(self, challenge: list[int], allowed: Array, beam: int) -> Iterator[Derivation]:
        tokens, features = self._rules(np.array(challenge), allowed, 2 * beam)
        whole, places = self._parse(self._words(tokens, features), beam), np.arange(len(challenge))
        for item in np.flatnonzero(whole.score > -np.inf):
            chosen = places, whole.leaves[item]
            real = tokens[chosen] != PAD
            written = real.sum(1).cumsum() - 1
            links = list(zip(places[real[:, 1]].tolist(), written[real[:, 1]].tolist(), strict=True))
            totals = np.append(whole.language[item], features[chosen].sum(0))
            yield Derivation(tokens[chosen][real].tolist(), links, totals)
