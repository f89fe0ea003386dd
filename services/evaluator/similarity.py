"""Max similarity (Potash et al., section 5.1): the cosine between a verse and the nearest verse of a catalogue."""

from collections import Counter, defaultdict

import numpy as np


class SimilarityIndex:
    """Weights are equation 4: w_ij = f_ij log(N / n_j). A word that the catalogue lacks counts for nothing."""

    def __init__(self, verses: list[list[str]]) -> None:
        postings = defaultdict(list)
        for row, verse in enumerate(verses):
            for word, frequency in Counter(verse).items():
                postings[word].append((row, frequency))
        self._terms = {}
        squares = np.zeros(len(verses))
        for word, entries in postings.items():
            rows, frequencies = np.array(entries).T
            idf = float(np.log(len(verses) / len(entries)))
            self._terms[word] = idf, rows, frequencies * idf
            squares[rows] += (frequencies * idf) ** 2
        self._norms = np.sqrt(np.where(squares > 0, squares, 1))

    def max_similarity(self, verse: list[str]) -> float:
        products, square = np.zeros(len(self._norms)), 0.0
        for word, frequency in Counter(verse).items():
            if word in self._terms:
                idf, rows, weights = self._terms[word]
                products[rows] += frequency * idf * weights
                square += (frequency * idf) ** 2
        return min(1.0, float((products / self._norms).max() / square**0.5)) if square else 0.0
