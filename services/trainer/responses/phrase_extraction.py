"""Extracts the phrase pairs that agree with a word alignment, and scores them as Koehn, Och and Marcu do."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from services.trainer.responses.bitext import EMPTY
from services.trainer.responses.word_alignment import Aligned
from shared.arrays import Array
from shared.progress import Progress, silent
from shared.transduction.packing import LONGEST, pack, unpack
from shared.transduction.phrase_table import PhraseTable
from shared.vocabulary import UNKNOWN

_KEPT = 20  # targets for each source, as in Moses
_NOTHING = PhraseTable(
    np.zeros(0, np.uint64), np.zeros(0, np.uint64), np.zeros((0, 4), np.float16), np.zeros(0, np.uint16)
)


def _word_chances(aligned: list[Aligned], words: int) -> sparse.csr_array:
    """w(f | e), from the links of both directions. A word with none is linked to the empty word."""
    firsts, seconds = [], []
    for source, target, links in [*aligned, *(batch.mirrored() for batch in aligned)]:
        pair, i, u = np.nonzero(links)
        alone = source[~links.any(2)]
        firsts += [source[pair, i], alone, np.full_like(alone, EMPTY)]
        seconds += [target[pair, u], np.full_like(alone, EMPTY), alone]
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    return sparse.csr_array((1 / np.bincount(first)[first], (first, second)), shape=(words, words))


def _lexical_weights(batch: Aligned, chances: sparse.csr_array) -> Array:
    """[pairs, m]: the log of each target word's mean chance from those that it is linked to."""
    source, target, links = batch
    pair, i, u = np.nonzero(links)
    total, count = np.zeros(target.shape), links.sum(1)
    if len(pair):
        np.add.at(total, (pair, u), chances[source[pair, i], target[pair, u]])
    unlinked = chances[[EMPTY]].toarray()[0][target]
    weights: Array = np.log(np.where(count > 0, total / count.clip(min=1), unlinked))
    return weights


def consistent(links: Array, a: int, b: int) -> tuple[Array, ...]:
    """The pair and the two starts of every box of `a` by `b` words that has a link, and none that leaves it."""
    sums = np.pad(links.cumsum(1, np.int16).cumsum(2, np.int16), ((0, 0), (1, 0), (1, 0)))
    rows = sums[:, a:] - sums[:, :-a]
    inside = rows[:, :, b:] - rows[:, :, :-b]
    return np.nonzero((inside > 0) & (inside == rows[:, :, -1:]) & (inside == sums[:, -1:, b:] - sums[:, -1:, :-b]))


def _extract(batch: Aligned, chances: sparse.csr_array) -> Iterator[PhraseTable]:
    """Every use of a phrase pair, both ways round. `scores` has only the lexical weights."""
    forward, backward = _lexical_weights(batch, chances), _lexical_weights(batch.mirrored(), chances)
    bits = 1 << np.arange(LONGEST**2).reshape(LONGEST, LONGEST)
    for a, b in itertools.product(*(range(1, min(LONGEST, size) + 1) for size in batch.links.shape[1:])):
        pair, i, u = consistent(batch.links, a, b)
        rows, columns = (pair[:, None], i[:, None] + np.arange(a)), (pair[:, None], u[:, None] + np.arange(b))
        source, target = pack(batch.source[rows]), pack(batch.target[columns])
        weights = np.stack([forward[columns].sum(1), backward[rows].sum(1)], 1).astype(np.float16)
        links = sliding_window_view(batch.links, (a, b), (1, 2))[pair, i, u]
        yield PhraseTable(source, target, weights, (links * bits[:a, :b]).sum((1, 2), np.uint16))
        yield PhraseTable(target, source, weights[:, ::-1], (links * bits.T[:a, :b]).sum((1, 2), np.uint16))


def fit_phrases(aligned: list[Aligned], words: int, progress: Progress = silent) -> PhraseTable:
    if not aligned:
        return _NOTHING
    chances, parts = _word_chances(aligned, words), []
    for done, batch in enumerate(aligned):
        progress(done / len(aligned), "extracting phrases")
        parts += [tuple(vars(part).values()) for part in _extract(batch, chances)]
    uses = PhraseTable(*map(np.concatenate, zip(*parts, strict=True)))
    del parts

    # A pair that was aligned in several ways keeps the one with the best lexical weights.
    uses = uses.at(np.lexsort((-uses.scores.sum(1), uses.target, uses.source)))
    firsts = np.flatnonzero(np.append(True, (np.diff(uses.source) != 0) | (np.diff(uses.target) != 0)))
    pairs, counts = uses.at(firsts), np.diff(firsts, append=len(uses.source))
    phrases, totals = np.unique(uses.source, return_counts=True)  # by symmetry, these are the targets' too
    del uses
    relative = (np.log(counts / totals[phrases.searchsorted(side)]) for side in (pairs.source, pairs.target))
    scores = np.column_stack([*(side.astype(np.float16) for side in relative), pairs.scores])

    order = np.lexsort((-scores.sum(1), -counts, pairs.source))
    order = order[
        np.concatenate([(unpack(part) != UNKNOWN).all(1) for part in np.array_split(pairs.target[order], 16)])
    ]
    sources = pairs.source[order]
    best = order[np.arange(len(order)) - sources.searchsorted(sources) < _KEPT]
    return PhraseTable(pairs.source, pairs.target, scores, pairs.links).at(best)
