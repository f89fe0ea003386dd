import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.ingest.hmm import classes, stanzas
from services.ingest.hmm.detector import Detector, endings
from services.ingest.hmm.stanzas import START, STATES, Verses

TINY = st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=6), min_size=1, max_size=3)


def parses(length):
    if not length:
        yield ()
    for state, scheme in enumerate(STATES):
        if len(scheme) <= length:
            yield from ((state, *rest) for rest in parses(length - len(scheme)))


def chance(verse, parse, ratios, prior, transitions):
    total, tokens = math.prod(transitions[pair] for pair in itertools.pairwise((START, *parse))), iter(verse)
    for state in parse:
        stanza = [(letter, next(tokens)) for letter in STATES[state]]
        for rhyme in set(STATES[state]):
            total *= prior @ np.prod([ratios[word] for letter, word in stanza if letter == rhyme], 0)
    return total


@settings(max_examples=40)
@given(TINY, st.integers(0, 99))
def test_likelihood_counts_and_best_parse_equal_brute_force(verses, seed):
    rng = np.random.default_rng(seed)
    model = rng.gamma(1, size=(4, 3)), rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(START), START + 1)
    block = Verses(np.array([len(verse) for verse in verses]))
    emitted, _ = classes.emit(model[0], np.concatenate(verses), model[1], block)
    likelihood, _, moves = stanzas.expect(block, emitted, model[2])

    tables = [{parse: chance(verse, parse, *model) for parse in parses(len(verse))} for verse in verses]
    assert likelihood == pytest.approx(sum(math.log(sum(table.values())) for table in tables))
    expected = np.zeros_like(moves)
    for table in tables:
        for parse, weight in table.items():
            for pair in itertools.pairwise((START, *parse)):
                expected[pair] += weight / sum(table.values())
    assert moves == pytest.approx(expected)
    best = [state for table in tables for state in max(table, key=table.get)]
    assert stanzas.viterbi(block, emitted, model[2])[:, 1].tolist() == best


def invented(seed, verses):
    """Couplets on made-up rhymes, each spelled two ways."""
    rng = np.random.default_rng(seed)
    rhymes = [
        [start + end for start in "bdfgklmprt" for end in ends]
        for ends in (("ite", "yght"), ("oon", "une"), ("ax", "acq"), ("ow", "eau"), ("ee", "ey"), ("ub", "ubb"))
    ]
    return [[str(w) for r in rng.permutation(6)[:4] for w in rng.choice(rhymes[r], 2, False)] for _ in range(verses)]


@pytest.mark.parametrize("seed", range(4))
def test_em_never_lowers_the_likelihood(seed):
    detector = Detector(invented(seed, 5 + 20 * seed), [])
    curve = [detector.improve() for _ in range(25)]
    assert curve[-1] > curve[0]
    assert all(after >= before - 1e-3 for before, after in itertools.pairwise(curve))


def test_it_learns_rhymes_that_are_spelled_apart():
    detector, unseen = Detector(invented(0, 600), []), invented(1, 100)
    for _ in range(60):
        detector.improve()
    starts = np.arange(800) - detector.parse(unseen)
    assert np.mean(starts[::2] == starts[1::2]) > 0.9
    assert np.mean(starts[1:-1:2] == starts[2::2]) < 0.1


def test_tokens_are_last_words_and_words_before_commas():
    assert endings("Yeah, I paint the fence, then I catch the TRAIN,") == ["fence", "train"]
