"""Inside-outside for a bracketing ITG, on a batch of pairs at once.

    A -> [A A] | <A A> | e/f | e/ε | ε/f

The chart has a tensor for each shape of bispan: `chart[a, b][i, u, pair]` covers `a` words of the challenge from `i`
and `b` words of the response from `u`. Pruning leaves out whole shapes, so every pair of a batch does the same work.
"""

import dataclasses
import functools
import math
from typing import NamedTuple

import torch
from torch import Tensor

Shape = tuple[int, int]
Part = tuple[Shape, int, int]  # a child's shape, and how far into its parent it starts on each side
Split = tuple[Part, Part]

# Every word's rule is multiplied by this. With float64, that keeps 80 words in range without logarithms.
_SCALE = 1e3


@dataclasses.dataclass(frozen=True)
class Band:
    """A bispan's sides may differ by `width` words, and the challenge's be longer by a further `slope` of itself."""

    width: float
    slope: float = 0.0

    def allows(self, a: int, b: int) -> bool:
        return -self.width <= a - b <= self.width + self.slope * a


UNPRUNED = Band(math.inf)


class Expectation(NamedTuple):
    likelihood: Tensor  # [pairs], in nats
    leaves: Tensor  # the expected uses of each leaf rule, laid out as their probabilities were
    structure: Tensor  # [2]: of the straight rule and the inverted, in all the pairs


@functools.lru_cache(4096)
def _splits(a: int, b: int, band: Band) -> tuple[list[Split], list[Split]]:
    """The straight ways to build a shape, and the inverted."""
    halves = [
        ((c, d), (a - c, b - d))
        for c in range(a + 1)
        for d in range(b + 1)
        if 0 < c + d < a + b and band.allows(c, d) and band.allows(a - c, b - d)
    ]
    return (
        [((left, 0, 0), (right, left[0], left[1])) for left, right in halves],
        [((left, 0, right[1]), (right, left[0], 0)) for left, right in halves],
    )


def _view(chart: dict[Shape, Tensor], part: Part, size: torch.Size) -> Tensor:
    """A child at every place of its parent. This is `[i:, u:]` cut to size, at a third of the cost of slicing."""
    shape, i, u = part
    strides = chart[shape].stride()
    return chart[shape].as_strided(size, strides, i * strides[0] + u * strides[1])


def _leaves(table: Tensor) -> dict[Shape, Tensor]:
    return {(1, 1): table[1:, 1:], (1, 0): table[1:, :1], (0, 1): table[:1, 1:]}


def inside_outside(leaves: Tensor, structure: list[float], lengths: Tensor, band: Band) -> Expectation:
    """`leaves[i, u, pair]` is the probability of the rule for two words, counted from 1: word 0 is ε.

    `structure` has those of the straight and inverted rules, and `lengths` is [2, pairs].
    """
    rows, columns, count = leaves.shape
    shapes = [(a, b) for a in range(rows) for b in range(columns) if a + b and band.allows(a, b)]
    inside = {(a, b): leaves.new_zeros(rows - a, columns - b, count) for a, b in shapes}
    for shape, rules in _leaves(leaves).items():
        inside[shape].add_(rules, alpha=_SCALE ** sum(shape))
    by_inversion = {}
    for shape, cell in inside.items():
        by_inversion[shape], size = torch.zeros_like(cell), cell.shape
        for target, chance, splits in zip((cell, by_inversion[shape]), structure, _splits(*shape, band), strict=True):
            for left, right in splits:
                target.addcmul_(_view(inside, left, size), _view(inside, right, size), value=chance)
        cell += by_inversion[shape]

    outside = {shape: torch.zeros_like(cell) for shape, cell in inside.items()}
    whole = leaves.new_zeros(count)
    for a, b in set(zip(*lengths.tolist(), strict=True)):
        root = (lengths[0] == a) & (lengths[1] == b)
        whole += root * inside[a, b][0, 0]
        outside[a, b][0, 0] = torch.where(root, 1 / inside[a, b][0, 0], 0)
    inverted = leaves.new_zeros(())
    for shape, cell in reversed(outside.items()):
        inverted += cell.flatten() @ by_inversion[shape].flatten()
        size = cell.shape
        for chance, splits in zip(structure, _splits(*shape, band), strict=True):
            for left, right in splits:
                _view(outside, left, size).addcmul_(cell, _view(inside, right, size), value=chance)
                _view(outside, right, size).addcmul_(cell, _view(inside, left, size), value=chance)

    uses = torch.zeros_like(leaves)
    for shape, rules in _leaves(uses).items():
        rules += outside[shape].sum_to_size(rules.shape) * _SCALE ** sum(shape)
    uses *= leaves
    straight = (uses.sum() - count - inverted).clamp(min=0)  # a binary tree has one node fewer than it has leaves
    likelihood = whole.log() - lengths.sum(0).to(whole.dtype) * math.log(_SCALE)
    return Expectation(likelihood, uses, torch.stack([straight, inverted]))
