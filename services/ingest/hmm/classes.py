"""What a stanza emits. Each of its rhymes draws one of C latent classes, and its words come from that class.

A class gives a word by way of a spelling: the word itself if it is common, or its last two, three or four letters.
From a spelling to a word, chances are fixed at the words' frequencies. A rare word thus has no weight of its own
with which to fit the one verse that holds it, and EM stays exact.
"""

import numpy as np
from scipy import sparse

from services.ingest.hmm.stanzas import STATES, Verses, groups
from shared.arrays import Array

CLASSES = 64
_ENDINGS = (2, 3, 4)  # letters
_ENOUGH = 1 / 1500, 1, 20  # the share of the verses in which a spelling must be found, and its bounds in verses
_COMMON = 100  # verses. A word found in so many needs no other spelling
_DOUBT = 0.02
_LARGE = 100_000  # tokens

# Each rhyme of each state: the state, where the rhyme begins, and its places from there.
_RHYMES = [
    (state, group[0], tuple(place - group[0] for place in group))
    for state, scheme in enumerate(STATES)
    for group in groups(scheme)
]
_SHAPES = sorted({shape for *_, shape in _RHYMES}, key=len)
_MARGIN = 3


def _endings(word: str) -> list[str]:
    return sorted({form[-length:] for form in (word, word.removesuffix("s")) for length in _ENDINGS})


def spellings(words: list[str], counts: Array, spread: Array, verses: int) -> "sparse.csr_array":
    """[words, spellings]: a word's chance given each spelling, over its chance out of context.

    `counts` are the words' uses, and `spread` the verses in which each is found.
    """
    index: dict[str, int] = {}
    keys = ([f" {word}", *_endings(word) * int(seen < _COMMON)] for word, seen in zip(words, spread, strict=True))
    cells = [(row, index.setdefault(key, len(index))) for row, own in enumerate(keys) for key in own]
    table = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)))
    table = table[:, np.flatnonzero(table.T @ spread >= np.clip(_ENOUGH[0] * verses, *_ENOUGH[1:]))]
    table = sparse.hstack([table, np.ones((len(words), 1))], "csr")  # the empty spelling, which every word has
    return sparse.csr_array(table * (counts.sum() / (table.T @ counts)))


def seeds(words: list[str], counts: Array) -> Array:
    """[words, C], counts for EM to start from. Each class begins as the words of one common ending."""
    letters = 3 if counts.sum() > _LARGE else 2
    _, ending = np.unique([word.removesuffix("s")[-letters:] for word in words], return_inverse=True)
    rank = np.argsort(np.argsort(-np.bincount(ending, np.sqrt(counts)), kind="stable"))
    shares = _DOUBT + (rank[ending, None] == np.arange(CLASSES))
    seeded: Array = shares * (counts / shares.sum(1))[:, None]
    return seeded


def emit(ratios: Array, tokens: Array, prior: Array, verses: Verses) -> tuple[Array, dict[tuple[int, ...], Array]]:
    """`emitted` for the stanzas, and [T, C] for each shape of rhyme that could begin at each token."""
    count, table = len(tokens), ratios[np.pad(tokens, (0, _MARGIN))]
    products: dict[tuple[int, ...], Array] = {(0,): table[:count] * prior.astype(table.dtype)}
    for shape in _SHAPES[1:]:
        products[shape] = products[shape[:-1]] * table[shape[-1] : shape[-1] + count]
    ones = np.ones(len(prior), ratios.dtype)
    totals = {shape: np.pad(product @ ones, (0, _MARGIN)) for shape, product in products.items()}
    emitted = (verses.left[:, None] >= [len(state) for state in STATES]).astype(np.float64)
    for state, start, shape in _RHYMES:
        emitted[:, state] *= totals[shape][start : start + count]
    return emitted, products


def memberships(products: dict[tuple[int, ...], Array], stanzas: Array) -> tuple[Array, Array]:
    """The chance [T, C] that each token is of each class, and the expected number of rhymes of each class."""
    count, classes = products[0,].shape
    weights = {shape: np.zeros(count + _MARGIN, np.float32) for shape in _SHAPES}
    for state, start, shape in _RHYMES:
        weights[shape][start : start + count] += stanzas[:, state]
    members, rhymes = np.zeros((count + _MARGIN, classes), np.float32), np.zeros(classes)
    for shape, product in products.items():
        weight = weights[shape][:count] / (product @ np.ones(classes, np.float32))
        rhymes += weight @ product
        share = product * weight[:, None]
        for place in shape:
            members[place : place + count] += share
    return members[:count], rhymes
