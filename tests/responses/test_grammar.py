import math

import numpy as np
import pytest

from services.generator.transduction.grammar import Grammar
from services.generator.transduction.viterbi import best_links
from services.trainer.responses.rule_graph import check_parity, export_rules
from shared.errors import InternalError
from shared.transduction.rules import RuleCounts, Scorer, open_rules
from shared.vocabulary import UNKNOWN


def counts(words, rules):
    first, second, values = map(np.array, zip(*rules, strict=True))
    return RuleCounts.of(first, second, values.astype(float), np.ones(words), np.array([200.0, 100]))


BASE = counts(10, [(4, 5, 40), (6, 7, 30), (8, 8, 20), (UNKNOWN, 4, 9)])
OWN = counts(13, [(4, 11, 5), (6, 7, 10)])


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    export_rules(BASE, folder)
    return folder


@pytest.fixture
def grammar(exported):
    return Grammar(Scorer(open_rules(exported), OWN))


def test_the_graph_agrees_with_torch_for_any_artist_and_another_grammar_does_not(exported):
    for own in (OWN, RuleCounts.none(10), RuleCounts.none(500)):
        assert check_parity(exported, BASE, own) < 1e-5
    with pytest.raises(InternalError, match="differs from the induced grammar"):
        check_parity(exported, counts(10, [(4, 5, 41)]), OWN)


def test_the_rules_probabilities_sum_to_one(grammar):
    rules = grammar.scorer(list(range(13)))
    lexical, singleton = np.exp(rules.lexical), np.exp(rules.singleton)
    assert lexical.sum() + 2 * singleton.sum() + np.exp(rules.structure).sum() == pytest.approx(1, abs=1e-5)
    np.testing.assert_allclose(lexical.sum(1) + singleton, np.exp(rules.marginal), rtol=1e-5)


def test_associations_are_of_the_base_and_the_artist_together(grammar):
    found = grammar.associations([6, 11, 12, UNKNOWN, 4])
    assert (found.shape, found.dtype) == ((5, 13), np.float32)
    links = 2 * (40 + 30 + 9 + 5 + 10) + 20 + 13 * 0.5
    assert found[0, 7] == pytest.approx(math.log(41 / (40.5 * 40.5 / links + 1)), abs=1e-5)
    assert found[0, 5] < 0 < found[1, 4] == found[4, 11]
    assert np.abs(found[2]).max() < 0.15
    assert not found[3].any()
    assert not found[:, UNKNOWN].any()


def test_counts_survive_saving(tmp_path):
    large = counts(10, [(4, 5, 1e6), (6, 6, 0.25)])
    large.save(tmp_path)
    np.testing.assert_allclose(RuleCounts.load(tmp_path).lexical.toarray(), large.lexical.toarray(), rtol=0.005)


def test_an_alignment_crosses_where_the_words_do(grammar):
    assert grammar.align([4, 12, 6], [5, 7]) == [(0, 0), (2, 1)]
    assert grammar.align([4, 6], [7, 9, 5]) == [(0, 2), (1, 0)]
    assert grammar.align([12], [9]) == []


@pytest.mark.parametrize("size", [(3, 3), (4, 2), (1, 3), (2, 3)])
def test_the_links_are_those_of_the_best_of_all_the_trees(parses, size):
    kinds = list({(frozenset(tree), *nodes) for tree, *nodes in parses(*size)})
    rng = np.random.default_rng(0)
    for _ in range(30):
        leaves, structure = rng.normal(-4, 2, np.add(size, 1)), rng.normal(-1, 1, 2)
        leaves[1:, 1:] -= 4
        best = max(kinds, key=lambda kind: sum(leaves[leaf] for leaf in kind[0]) + structure @ kind[1:])[0]
        expected = sorted((i - 1, u - 1) for i, u in best if i and u)
        assert best_links(leaves[1:, 1:], leaves[1:, 0], leaves[0, 1:], structure) == expected


def test_an_order_that_no_itg_has_loses_its_weakest_link():
    lexical = np.full((4, 4), -50.0)
    lexical[range(4), [1, 3, 0, 2]] = -1, -1, -2, -1
    assert best_links(lexical, np.full(4, -9), np.full(4, -9), np.array([-1, -1])) == [(0, 1), (1, 3), (3, 2)]


def test_long_lines_keep_their_strongest_links():
    lexical = np.where(np.eye(40), np.linspace(-5, -1, 40), -50)
    links = best_links(lexical, np.full(40, -9), np.full(40, -9), np.array([-1, -2]))
    assert links == [(i, i) for i in range(27, 40)]
