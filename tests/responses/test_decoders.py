import dataclasses
import itertools
import math

import numpy as np
import pytest

from services.trainer.responses.kneser_ney import fit_ngrams
from services.trainer.responses.tuning import Merit, tune
from shared.transduction.cube_pruning import CubeDecoder
from shared.transduction.language_model import START, LanguageModel
from shared.transduction.packing import PAD, pack
from shared.transduction.phrase_table import PhraseTable
from shared.transduction.rules import RuleScores
from shared.transduction.stack_decoding import REACH, StackDecoder
from shared.vocabulary import LINE, MARKS, UNKNOWN

WORDS = 9
EVERY = np.ones(WORDS, bool)


@pytest.fixture(scope="module")
def language(bitext):
    rng = np.random.default_rng(0)
    lines = [[rng.integers(4, WORDS, rng.integers(1, 8)) for _ in "ab"] for _ in range(150)]
    return LanguageModel([(1, fit_ngrams(bitext(lines), WORDS))], WORDS)


def fluency(language, responses):
    longest = max(map(len, responses))
    lines = np.array([[*tokens, LINE] + [PAD] * (longest - len(tokens)) for tokens in responses])
    return language.follow(START[None], lines)[0].sum(1)


def ranked(language, derivations):
    """Each response's score and the links that earn it, best first, from (tokens, links, other scores)."""
    derivations = [derivation for derivation in derivations if derivation[0]]
    scores = fluency(language, [tokens for tokens, *_ in derivations]) + [rest for *_, rest in derivations]
    best = {}
    for number in np.argsort(-scores):
        score, links = best.setdefault(tuple(derivations[number][0]), (scores[number], []))
        links += [sorted(derivations[number][1])] * math.isclose(score, scores[number])
    return best


def assert_same(found, expected, count):
    assert [tuple(one.tokens) for one in found] == list(expected)[:count]
    for one in found:
        score, links = expected[tuple(one.tokens)]
        assert one.score == pytest.approx(score)
        assert one.links in links


def scorer_of(lexical, singleton):
    marginal = np.log(np.exp(lexical).sum(1) + np.exp(singleton))
    return lambda tokens: RuleScores(None, lexical[tokens], singleton, marginal, None)


def random_grammar(seed):
    rng = np.random.default_rng(seed)
    return scorer_of(rng.normal(-5, 1.5, (WORDS, WORDS)), rng.normal(-5, 1, WORDS))


@pytest.mark.parametrize(("challenge", "words"), [([4], [4, 5, 6]), ([5, 7, UNKNOWN], [5, 6]), ([8, 4, 6, 7, 5], [4])])
@pytest.mark.parametrize("seed", range(2))
def test_with_a_wide_beam_cube_pruning_is_exhaustive_search(language, challenge, words, seed):
    weights = {"language": 1, "forward": 0.4, "backward": 0.7, "words": 2.5, "singletons": -0.5, "reflexive": -1}
    scorer = random_grammar(seed)
    _, lexical, singleton, marginal, _ = scorer(list(range(WORDS)))
    empty = math.log(np.exp(singleton).sum())

    def rule(e, f):
        joint = lexical[e, f] if None not in (e, f) else singleton[f if e is None else e]
        given_e, given_f = (joint - (empty if side is None else marginal[side]) for side in (e, f))
        return 0.4 * given_e + 0.7 * given_f + 2.5 * (f is not None) - 0.5 * (None in (e, f)) - (e == f)

    derivations = []
    for choice in itertools.product(itertools.product([None, *words], repeat=2), repeat=len(challenge)):
        tokens, links, score = [], [], 0
        for place, (extra, answer) in enumerate(choice):
            tokens += [token for token in (extra, answer) if token]
            links += [(place, len(tokens) - 1)] * bool(answer)
            score += rule(challenge[place], answer) + (rule(None, extra) if extra else 0)
        derivations.append((tokens, links, score))

    decoder = CubeDecoder(scorer, language, weights)
    decoder.beam = len(derivations)
    assert_same(decoder.decode(challenge, np.isin(range(WORDS), words), 8), ranked(language, derivations), 8)


def table_of(phrases):
    """From (source, target, scores). Each links its first words."""
    sides = [[[PAD] * (4 - len(row[side])) + list(row[side]) for row in phrases] for side in (0, 1)]
    table = PhraseTable(*pack(np.array(sides)), np.array([row[2] for row in phrases]), np.ones(len(phrases), np.uint16))
    return table.at(np.argsort(table.source))


def random_phrases(seed):
    rng = np.random.default_rng(seed)
    sources = [(4,), (4,), (5,), (6,), (7,), (8,), (8,), (4, 5), (5, 6), (6, 7, 8), (5, 6, 7, 8)]
    return [(source, rng.integers(4, WORDS, rng.integers(1, 4)).tolist(), rng.normal(-2, 1, 4)) for source in sources]


@pytest.mark.parametrize("seed", range(3))
def test_with_a_wide_beam_stack_decoding_is_exhaustive_search(language, seed):
    challenge, phrases, derivations = (4, 5, 6, 7, 8), random_phrases(seed), []

    def extend(left, end, tokens, links, score):
        if not left:
            derivations.append((tokens, links, score))
        for start, (source, target, scores) in itertools.product(left, phrases):
            span = set(range(start, start + len(source)))
            if challenge[start:][: len(source)] == source and span <= left and start < min(left) + REACH:
                gain = 0.4 * scores.sum() + 2 * len(target) + 0.4 - 0.1 * abs(start - end)
                extend(left - span, max(span) + 1, tokens + target, [*links, (start, len(tokens))], score + gain)

    extend(set(range(5)), 0, [], [], 0)
    tables = [table_of(phrases[::2]), table_of(phrases[1::2])]
    decoder = StackDecoder(tables, language, StackDecoder.UNTUNED | {"distortion": -0.1})
    decoder.beam = len(derivations)
    found, expected = decoder.decode(list(challenge), EVERY, 8), ranked(language, derivations)
    assert_same(found, expected, 8)


@pytest.fixture(params=["itg", "pbsmt"])
def decoder(request, language):
    if request.param == "itg":
        return CubeDecoder(random_grammar(0), language)
    return StackDecoder([table_of(random_phrases(0))], language)


@pytest.mark.parametrize("challenge", [[UNKNOWN], [4], [4, 5, 6, 7, 8] * 8, [UNKNOWN] * 40])
def test_any_challenge_is_answered_with_allowed_words_alone(decoder, challenge):
    found = decoder.decode(challenge, np.arange(WORDS) != 5, 3)
    assert 0 < len({tuple(one.tokens) for one in found}) == len(found) <= 3
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    for one in found:
        assert min(one.tokens) >= len(MARKS)
        assert 5 not in one.tokens
        assert all(i < len(challenge) and u < len(one.tokens) for i, u in one.links)
    assert set(decoder.decode(challenge, np.arange(WORDS) == 6, 1)[0].tokens) == {6}
    assert decoder.decode(challenge, ~EVERY, 1) == []


def test_merit_is_for_an_attested_ending_and_heard_runs_and_against_copying(bitext):
    text = dataclasses.replace(bitext([([4, 5], [6, 7]), ([8], [8])]), held=np.array([True, True, False, False]))
    merit = Merit(text)
    assert merit([4, 5], [6, 7]) == 2
    assert merit([4, 5], [4, 5]) == 0
    assert merit([4, 5], [7]) == pytest.approx(1 + 1 / 3 - 1 / 2)
    assert merit([8], [8]) == -1


def test_tuning_stops_a_decoder_from_copying_and_keeps_the_signs_of_its_weights(bitext, language):
    lines = np.random.default_rng(0).integers(4, 6, (12, 3))
    text = dataclasses.replace(bitext([(line, line + 2) for line in lines]), held=np.ones(24, bool))
    lexical = np.full((WORDS, WORDS), -20.0)
    lexical[range(WORDS), range(WORDS)], lexical[[4, 5, 6, 7], [6, 7, 4, 5]] = -2, -9
    decoder = CubeDecoder(scorer_of(lexical, np.full(WORDS, -12.0)), language)
    assert decoder.decode([4, 5, 4], EVERY, 1)[0].tokens == [4, 5, 4]
    assert tune(decoder, text, deadline=0)["weights"] == CubeDecoder.UNTUNED

    weights = tune(decoder, text, math.inf)["weights"]
    tuned = CubeDecoder(scorer_of(lexical, np.full(WORDS, -12.0)), language, weights)
    assert tuned.decode([4, 5, 4], EVERY, 1)[0].tokens == [6, 7, 6]
    assert weights["singletons"] < 0 < weights["forward"]
