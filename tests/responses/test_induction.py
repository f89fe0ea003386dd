import dataclasses
import math
from collections import Counter

import numpy as np
import pytest
import torch

from services.trainer.responses.biparsing import UNPRUNED, Band, inside_outside
from services.trainer.responses.induction import PLAIN_EM, Induction, Schedule, induce
from shared.transduction.rules import RuleCounts

CPU = torch.device("cpu")
WORDS = 30


def random_pairs(count, longest, seed=0):
    rng = np.random.default_rng(seed)
    return [[rng.integers(4, 12, rng.integers(1, longest + 1)).tolist() for _ in "ab"] for _ in range(count)]


@pytest.mark.parametrize("band", [UNPRUNED, Band(1), Band(1, 0.5)])
def test_inside_probabilities_and_expected_counts_are_those_of_all_the_trees(parses, band):
    sizes = [size for size in [(3, 3), (3, 2), (2, 3), (1, 1), (3, 1), (2, 2)] if band.allows(*size)]
    leaves, structure = np.random.default_rng(0).uniform(0.001, 0.1, (4, 4, len(sizes))), np.array([0.3, 0.15])
    got = inside_outside(torch.tensor(leaves), structure.tolist(), torch.tensor(sizes).T, band)

    uses, nodes = np.zeros_like(leaves), np.zeros(2)
    for pair, size in enumerate(sizes):
        kinds = Counter((frozenset(tree), *counts) for tree, *counts in parses(*size, band.allows))
        chances = {
            kind: trees * math.prod(leaves[i, u, pair] for i, u in kind[0]) * np.prod(structure ** kind[1:])
            for kind, trees in kinds.items()
        }
        total = sum(chances.values())
        assert float(got.likelihood[pair]) == pytest.approx(math.log(total))
        for (tree, *counts), chance in chances.items():
            uses[(*np.array(list(tree)).T, pair)] += chance / total
            nodes += np.array(counts) * chance / total
    np.testing.assert_allclose(got.leaves, uses, atol=1e-12)
    np.testing.assert_allclose(got.structure, nodes)


def test_a_pass_of_plain_em_is_that_of_enumerating_both_directions(parses, bitext):
    pairs = [([4, 5], [5, 6]), ([4], [6, 4, 4]), ([7, 6], [5])]
    induction = Induction(bitext(pairs), RuleCounts.none(8), 8, dataclasses.replace(PLAIN_EM, least_count=0), CPU)

    def table(counts):
        leaves = counts.lexical.toarray()
        leaves[0], leaves[:, 0] = counts.singletons, counts.singletons
        return leaves

    induction.one_pass()
    before = induction.counts()
    leaves, structure = table(before) / before.total(), before.structure / before.total()
    uses, nodes, likelihood = np.zeros((8, 8)), np.zeros(2), 0
    for first, second in pairs + [pair[::-1] for pair in pairs]:
        trees = [
            ([([0, *first][i], [0, *second][u]) for i, u in tree], np.array(counts))
            for tree, *counts in parses(len(first), len(second))
        ]
        chances = np.array([math.prod(leaves[rule] for rule in rules) * np.prod(structure**n) for rules, n in trees])
        likelihood += math.log(chances.sum())
        for (rules, counts), chance in zip(trees, chances / chances.sum(), strict=True):
            np.add.at(uses, tuple(np.array(rules).T), chance)
            nodes += counts * chance

    assert induction.one_pass() == pytest.approx(likelihood / 22)
    np.testing.assert_allclose(table(induction.counts()), uses, atol=1e-8)
    np.testing.assert_allclose(induction.counts().structure, nodes)


def test_unpruned_em_never_lowers_the_likelihood(bitext):
    schedule = dataclasses.replace(PLAIN_EM, tolerance=-math.inf, max_passes=12)
    curve = induce(bitext(random_pairs(40, 4)), WORDS, CPU, schedule)[1]["likelihood"]
    assert len(curve) == 12
    assert np.diff(curve).min() > 0


def test_batch_em_does_not_depend_on_how_a_device_divides_the_pairs(bitext, monkeypatch):
    text, schedule = bitext(random_pairs(400, 4)), Schedule(incremental=False, max_passes=2)
    whole = induce(text, WORDS, CPU, schedule)[0]
    monkeypatch.setattr("services.trainer.responses.induction._CELLS", {"cpu": 1})
    np.testing.assert_allclose(induce(text, WORDS, CPU, schedule)[0].lexical.toarray(), whole.lexical.toarray())


def test_every_pair_of_up_to_forty_words_has_a_parse_in_its_band(bitext):
    rng = np.random.default_rng(0)
    sizes = [(1, 1), (2, 1), (1, 3), (9, 2), (5, 13), (40, 1), (16, 15), (41, 5)]
    pairs = [[rng.integers(4, WORDS, size).tolist() for size in pair] for pair in sizes]
    counts, report = induce(bitext(pairs), WORDS, CPU, Schedule(max_passes=1, least_count=0))
    assert (report["selected_pairs"], report["pairs"]) == (16, 14)
    assert math.isfinite(report["likelihood"][0])
    assert counts.lexical.sum() + counts.singletons.sum() == pytest.approx(sum(map(sum, sizes[:-1])))


def test_it_learns_which_words_answer_each_other_even_out_of_order(bitext):
    """Word w is answered by w + 10, and each two words before the last change places."""
    lines = np.random.default_rng(0).integers(4, 14, (150, 5))
    pairs = [(line, line[[1, 0, 3, 2, 4]] + 10) for line in lines]
    counts, report = induce(bitext(pairs), WORDS, CPU, Schedule())
    assert report["stopped"] == "converged"
    assert counts.lexical.toarray()[4:14].argmax(1).tolist() == list(range(14, 24))
    assert counts.structure[1] / counts.structure.sum() == pytest.approx(0.5, abs=0.1)


def test_a_prior_settles_what_an_artists_pairs_leave_open_and_is_not_counted_again(bitext):
    pair = bitext([([4, 5, 8], [6, 7, 9])])
    for answer in (6, 7):
        prior = RuleCounts.of(np.array([4]), np.array([answer]), np.array([50.0]), np.ones(9), np.array([50.0, 50]))
        own = induce(pair, 10, CPU, Schedule(), prior)[0].lexical
        assert 0.9 < own[4, answer] <= 1
        assert own[8, 9] == pytest.approx(1)


def test_with_no_time_the_first_guess_still_has_the_endings(bitext):
    counts, report = induce(bitext([([4, 5], [6, 7, 8])]), 9, CPU, Schedule(), seconds=-1)
    assert (report["stopped"], report["likelihood"]) == ("time", [])
    assert counts.lexical[5, 8] == counts.lexical[8, 5] == pytest.approx(1)
