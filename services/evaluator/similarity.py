"""Max similarity (Potash et al., section 5.1): the cosine between a verse and the nearest verse of a catalogue."""

import numpy as np
from scipy import sparse

from services.evaluator.corpus import GAP, CodedVerses

_COMMON = 192  # words, which between them make up most of any verse
_ROUNDING = 1e-5


class SimilarityIndex:
    """Weights are equation 4: w_ij = f_ij log(N / n_j). A word that the catalogue lacks counts for nothing.

    The search is exact. Rare words are looked up in an inverted index. What the common ones could add is bounded by
    the Cauchy-Schwarz inequality, and is worked out only for the verses that could still win.
    """

    def __init__(self, verses: CodedVerses) -> None:
        self._encode, count = verses.encode, len(verses.starts) - 1
        ones, shape = np.ones(len(verses.text), np.float32), (count, len(verses.codes) + 1)
        weights = sparse.csr_array((ones, verses.text.copy(), verses.starts.astype(np.int32)), shape)
        weights.sum_duplicates()
        spread = np.bincount(weights.indices, minlength=shape[1])
        spread[GAP] = count
        self._idf = np.log(count / spread).astype(np.float32)
        weights.data *= self._idf[weights.indices]
        norms = np.sqrt(np.add.reduceat(weights.data**2, weights.indptr[:-1]))
        weights.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(weights.indptr))

        self._common = np.argsort(-spread, kind="stable")[:_COMMON]
        self._dense = weights[:, self._common].toarray()
        self._dense_norms = np.sqrt(np.einsum("vw,vw->v", self._dense, self._dense))
        weights.data[np.isin(weights.indices, self._common)] = 0
        weights.eliminate_zeros()
        self._rare = weights.tocsc()

    def nearest(self, words: list[str]) -> tuple[float, int | None]:
        """The cosine, and which verse has it. There is none where no word of any weight is shared."""
        codes = self._encode(words)
        terms, counts = np.unique(codes[codes > GAP], return_counts=True)
        query = counts.astype(np.float32) * self._idf[terms]
        if not query.any():
            return 0.0, None
        query /= np.linalg.norm(query)
        common = (self._common[:, None] == terms) @ query
        partial = self._rare[:, terms] @ query
        leader = partial.argmax()
        reached = partial[leader] + self._dense[leader] @ common
        rivals = np.flatnonzero(partial + np.linalg.norm(common) * self._dense_norms >= reached - _ROUNDING)
        few = 4 * len(rivals) < len(partial)
        cosines = partial[rivals] + (self._dense[rivals] @ common if few else (self._dense @ common)[rivals])
        return min(1.0, float(cosines.max())), int(rivals[cosines.argmax()])
