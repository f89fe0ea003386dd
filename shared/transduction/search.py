"""What the two decoders have in common."""

import abc
import dataclasses
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from shared.arrays import Array
from shared.transduction.language_model import LanguageModel
from shared.vocabulary import MARKS

Weights = dict[str, float]


@dataclasses.dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    score: float
    links: list[tuple[int, int]]  # places in the challenge and in the response


@dataclasses.dataclass(frozen=True)
class Derivation:
    tokens: list[int]
    links: list[tuple[int, int]]
    features: Array  # in the order of the decoder's weights


def firsts(keys: Array) -> Array:
    """Whether each key is the first of its value along the last axis."""
    order = np.argsort(keys, kind="stable")
    ordered, first = np.take_along_axis(keys, order, -1), np.ones(keys.shape, np.bool_)
    np.put_along_axis(first, order[..., 1:], ordered[..., 1:] != ordered[..., :-1], -1)
    return first


def state(rest: Array, context: Array) -> Array:
    """A hash of all that the future of a hypothesis depends on."""
    mixed: Array = rest.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + context
    return mixed


def survivors(scores: Array, states: Array, count: int) -> Array:
    """The places of `count` hypotheses along the last axis, best first.

    Of those in one state only the best can go on to win. The rest fill what room is left, for the sake of N-best lists.
    """
    order = np.argsort(-scores, kind="stable")
    leads = firsts(np.take_along_axis(states, order, -1)) & (np.take_along_axis(scores, order, -1) > -np.inf)
    return np.take_along_axis(order, np.sort(np.argsort(~leads, kind="stable")[..., :count]), -1)


def highest(scores: Array, count: int) -> Array:
    """The places of up to `count` scores along the last axis, in no order."""
    count = min(count, scores.shape[-1])
    return np.argpartition(-scores, count - 1)[..., :count]


class Decoder(abc.ABC):
    """Searches for the responses with the highest weighted sum of features."""

    UNTUNED: ClassVar[Weights]  # where tuning starts. The language model's comes first
    beam = 24

    def __init__(self, language: LanguageModel, weights: Weights | None = None) -> None:
        self.language = language
        self.weights = np.array([(weights or self.UNTUNED)[name] for name in self.UNTUNED])

    @abc.abstractmethod
    def _search(self, challenge: list[int], allowed: Array, beam: int) -> Iterator[Derivation]:
        """Best first. At least one word is allowed."""

    def derivations(self, challenge: list[int], allowed: Array, count: int) -> list[Derivation]:
        """The best one of each response."""
        allowed = allowed[: self.language.words] & (np.arange(self.language.words) >= len(MARKS))
        found: dict[tuple[int, ...], Derivation] = {}
        for derivation in self._search(challenge, allowed, max(self.beam, 2 * count)) if allowed.any() else ():
            if derivation.tokens and len(found) < count:
                found.setdefault(tuple(derivation.tokens), derivation)
        return list(found.values())

    def decode(self, challenge: list[int], allowed: Array, count: int) -> list[Hypothesis]:
        """Up to `count` distinct responses of the words that `allowed` marks, best first."""
        found = self.derivations(challenge, allowed, count)
        hypotheses = (Hypothesis(one.tokens, float(one.features @ self.weights), one.links) for one in found)
        return sorted(hypotheses, key=lambda hypothesis: -hypothesis.score)
