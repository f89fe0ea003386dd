import itertools
import math

import numpy as np
import pytest

from services.trainer.responses.phrase_extraction import consistent, fit_phrases
from services.trainer.responses.word_alignment import Aligned, align, symmetrise
from shared.transduction.packing import PAD, unpack
from shared.vocabulary import UNKNOWN


def grid(size, links):
    cells = np.zeros((1, *size), bool)
    cells[(0, *np.array(links).T)] = True
    return cells


def entries(table):
    def words(run):
        return tuple(token for token in unpack(np.array(run)).tolist() if token != PAD)

    return {
        (words(s), words(t)): (np.exp(p.astype(float)), a) for s, t, p, a in zip(*vars(table).values(), strict=True)
    }


def test_words_are_aligned_by_what_they_occur_with_before_their_place(bitext):
    rng = np.random.default_rng(0)
    lines = [rng.permutation(np.arange(4, 14))[:3] for _ in range(300)]
    taught = bitext([(line, line + 10) for line in lines])
    [batch] = align(bitext([([4, 5, 6], [15, 14, 16])]), 24, also=taught)
    assert np.argwhere(batch.links[0]).tolist() == [[0, 1], [1, 0], [2, 2]]


def test_symmetrising_grows_from_the_links_of_both_directions():
    forward = grid((5, 5), [(0, 0), (1, 1), (1, 2), (4, 4), (3, 0)])
    backward = grid((5, 5), [(0, 0), (1, 1), (0, 1), (2, 3), (4, 0)])
    # (0, 1) joins two words that have links. (3, 0) and (4, 0) touch none, and their column is taken.
    assert np.argwhere(symmetrise(forward, backward)[0]).tolist() == [[0, 0], [1, 1], [1, 2], [2, 3], [4, 4]]


def test_the_phrases_are_all_the_boxes_that_no_link_leaves():
    links = np.random.default_rng(0).random((40, 5, 6)) < 0.15
    for a, b in itertools.product(range(1, 5), repeat=2):
        expected = [
            (pair, i, u)
            for pair, i, u in itertools.product(range(40), range(6 - a), range(7 - b))
            for sides in [[(i <= x < i + a, u <= y < u + b) for x, y in np.argwhere(links[pair])]]
            if (True, True) in sides and all(x == y for x, y in sides)
        ]
        assert list(zip(*consistent(links, a, b), strict=True)) == expected != []


def test_phrase_scores_are_those_worked_by_hand():
    crossed = Aligned(np.array([[4, 5]]), np.array([[6, 9, 7]]), grid((2, 3), [(0, 2), (1, 0)]))
    single = Aligned(np.array([[4], [4], [4]]), np.array([[8], [7], [UNKNOWN]]), np.ones((3, 1, 1), bool))
    table = entries(fit_phrases([crossed, single], 10))
    assert {target for source, target in table if source == (4,)} == {(7,), (8,), (9, 7)}
    assert table[(4,), (7,)][0] == pytest.approx([2 / 5, 1, 2 / 4, 1], abs=0.01)
    assert table[(7,), (4,)][0] == pytest.approx([1, 2 / 5, 1, 2 / 4], abs=0.01)
    scores, links = table[(4, 5), (6, 9, 7)]
    assert (math.prod(scores), links) == (pytest.approx(2 / 4, abs=0.01), 1 << 2 | 1 << 4)
    assert table[(6, 9, 7), (4, 5)][1] == 1 << 1 | 1 << 8
