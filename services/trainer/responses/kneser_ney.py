"""Fits the 4-gram model, by interpolated Kneser-Ney smoothing."""

import numpy as np

from services.trainer.responses.bitext import Bitext
from shared.arrays import Array, distinct
from shared.transduction.language_model import ORDER, NGrams
from shared.transduction.packing import BITS, last, pack

_LARGE = 1_000_000  # words. From here on, runs of three and four that count once are left out, as SRILM does
_SHARES = np.linspace(0.05, 0.95, 19)


def _discount(counts: Array) -> float:
    """Ney's estimate, kept sensible where there is too little text for one."""
    once, twice = (counts == 1).sum(), (counts == 2).sum()
    return float(np.clip(once / max(1, once + 2 * twice), 0.1, 0.95))


def fit_ngrams(text: Bitext, words: int, prune: bool | None = None) -> NGrams:
    prune = len(text.tokens) >= _LARGE if prune is None else prune
    seen, longer = text.runs(ORDER), np.zeros(0, np.uint64)
    shares, backoffs = [], []
    for order in range(ORDER, 0, -1):
        # The longest runs, and those that start a line, count their uses. Others count the words that come before them.
        whole = (seen == last(seen, order)) & (seen != last(seen, order - 1))
        runs, counts = np.unique(np.append(seen[whole], last(longer, order)), return_counts=True)
        kept = counts > (prune and order > 2)
        contexts, context = np.unique(runs >> BITS, return_inverse=True)
        share = kept * (counts - _discount(counts)) / np.bincount(context, counts)[context]
        shares.append((runs[kept], share[kept]))
        backoff = 1 - np.bincount(context, share)
        backoffs.append((contexts[backoff < 1], backoff[backoff < 1]))
        longer = runs

    vocabulary = pack(np.arange(words)[:, None])
    backoffs.pop()
    runs = distinct(np.concatenate([vocabulary, *(runs for runs, _ in shares + backoffs)]))
    model = NGrams(runs, np.zeros(len(runs), np.float32), np.ones(len(runs), np.float32))
    for column, entries in ((model.shares, shares), (model.backoffs, backoffs)):
        for keys, values in entries:
            column[runs.searchsorted(keys)] = values
    model.shares[:words] += (1 - shares[-1][1].sum()) / words
    return model


def artists_share(base: NGrams, text: Bitext, words: int) -> float:
    """The weight of an artist's model beside the base's that best predicts their held-out lines."""
    unseen = text.side(held=True).runs(ORDER)
    own, shared = fit_ngrams(text.side(held=False), words).chances(unseen), base.chances(unseen)
    return round(float(max(_SHARES, key=lambda share: np.log(share * own + (1 - share) * shared).sum())), 2)
