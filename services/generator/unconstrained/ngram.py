"""Potash et al.'s baseline, section 4.2. It counts in the verses themselves, so one model has every order."""

from collections.abc import Iterator

import numpy as np

from shared.arrays import Array
from shared.verse_tokens import START_VERSE


class NGramModel:
    def __init__(self, tokens: Array, words: int) -> None:
        """`tokens` are verses end to end, over a vocabulary of `words`."""
        self._tokens, self._words = tokens, words
        starts = np.flatnonzero(tokens == START_VERSE)
        ends = np.append(starts[1:], len(tokens))
        self._following = ends.repeat(ends - starts) - np.arange(len(tokens)) - 1  # tokens, in the same verse
        self._places = np.argsort(tokens, kind="stable")
        self._firsts = tokens[self._places].searchsorted(np.arange(words + 1))

    def _shares(self, places: Array) -> Array:
        return np.bincount(self._tokens[places], minlength=self._words) / len(places)

    def chances(self, order: int, history: list[int]) -> Iterator[Array]:
        """Of the next token: after the longest context that the verses have, and then after each back-off from that.

        The whole context, of `order` - 1 tokens, gives equation 2. Equation 3 puts a wildcard for its *newest* token,
        and so on until only the oldest is left. Last come the tokens' own shares, for when even that is no use.
        """
        context, matches = history[max(0, len(history) - order + 1) :], []
        if context:
            places = self._places[self._firsts[context[0]] : self._firsts[context[0] + 1]]
            places = places[self._following[places] >= len(context)]
            for offset, token in enumerate(context):
                if not len(places := places[self._tokens[places + offset] == token]):
                    break
                matches.append(places)
        for places in reversed(matches):
            yield self._shares(places + len(context))
        yield self._shares(np.flatnonzero(self._tokens != START_VERSE))
