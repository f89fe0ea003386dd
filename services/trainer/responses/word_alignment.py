"""Aligns words for the phrase-based baseline: IBM Model 2 in each direction, and then grow-diag-final-and.

The model of positions is fast_align's, which favours the diagonal. As every pair is learned both ways round, one
table of t(f | e) serves both directions.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from services.trainer.responses.bitext import EMPTY, Bitext
from shared.arrays import Array, distinct
from shared.progress import Progress, silent

_PASSES = 4
_UNALIGNED, _TENSION = 0.08, 4.0  # fast_align's
_ADDED = 0.01  # to every count, lest a rare word explain all of the line opposite (Moore)
_BATCH = 4096


class Aligned(NamedTuple):
    """Pairs of one shape."""

    source: Array  # [pairs, n]
    target: Array  # [pairs, m]
    links: Array  # [pairs, n, m]

    def mirrored(self) -> "Aligned":
        return Aligned(self.target, self.source, self.links.swapaxes(1, 2))


def _shapes(text: Bitext) -> Iterator[tuple[Array, Array]]:
    shapes = text.lengths[text.pairs] @ [text.lengths.max() + 1, 1]
    for shape in np.unique(shapes):
        pairs = text.pairs[shapes == shape]
        for batch in np.split(pairs, range(_BATCH, len(pairs), _BATCH)):
            yield text.padded(batch[:, 0]).T, text.padded(batch[:, 1]).T


def _posterior(chances: Array) -> Array:
    """From t(f | e) as [pairs, 1 + n, m], where e = 0 is the empty word: which e each f comes from."""
    n, m = chances.shape[1] - 1, chances.shape[2]
    near = np.exp(-_TENSION * np.abs(np.arange(1, n + 1)[:, None] / n - np.arange(1, m + 1) / m))
    joint = chances * np.vstack([np.full(m, _UNALIGNED), (1 - _UNALIGNED) * near / near.sum(0)]).astype(np.float32)
    posterior: Array = joint / joint.sum(1, keepdims=True)
    return posterior


def symmetrise(forward: Array, backward: Array) -> Array:
    """grow-diag-final-and, on [pairs, n, m]: the links of both, then those of either that touch them or stand alone."""
    _, n, m = forward.shape
    links = np.pad((forward & backward).transpose(1, 2, 0), ((1, 1), (1, 1), (0, 0)))
    free_rows, free_columns = links.sum(1) == 0, links.sum(0) == 0

    def add(candidates: Array, growing: bool) -> bool:
        added = False
        for i, u in itertools.product(range(1, n + 1), range(1, m + 1)):
            if growing:
                new = (free_rows[i] | free_columns[u]) & links[i - 1 : i + 2, u - 1 : u + 2].any((0, 1))
            else:
                new = free_rows[i] & free_columns[u]
            if (new := new & candidates[:, i - 1, u - 1]).any():
                links[i, u, new], free_rows[i, new], free_columns[u, new], added = True, False, False, True
        return added

    while add(forward | backward, growing=True):
        pass
    for candidates in (forward, backward):
        add(candidates, growing=False)
    return links[1:-1, 1:-1].transpose(2, 0, 1)


def align(text: Bitext, words: int, also: Bitext | None = None, progress: Progress = silent) -> list[Aligned]:
    """Each pair of `text`, one way round. Those of `also` are learned from, and not returned."""
    batches = list(_shapes(text))
    directions = [way for batch in [*batches, *(_shapes(also) if also else ())] for way in (batch, batch[::-1])]
    if not batches:
        return []
    cells = [
        (np.pad(source, ((0, 0), (1, 0)), constant_values=EMPTY)[..., None] * words + target[:, None]).astype(np.int32)
        for source, target in directions
    ]
    codes = distinct(np.concatenate([batch.ravel() for batch in cells]))
    for batch in cells:
        batch[:] = codes.searchsorted(batch)
    table = np.ones(len(codes), np.float32)
    for done in range(_PASSES):
        progress(done / _PASSES, "aligning words")
        counts = np.zeros_like(table)
        for batch in cells:
            np.add.at(counts, batch.ravel(), _posterior(table[batch]).ravel())
        totals = np.bincount(codes // words, counts)[codes // words]
        table = ((counts + _ADDED) / (totals + _ADDED * words)).astype(np.float32)

    def viterbi(batch: Array) -> Array:
        links: Array = _posterior(table[batch]).argmax(1)[:, None] == np.arange(1, batch.shape[1])[:, None]
        return links

    return [
        Aligned(*batch, symmetrise(viterbi(forward), viterbi(backward).swapaxes(1, 2)))
        for batch, forward, backward in zip(batches, cells[::2], cells[1::2], strict=False)
    ]
