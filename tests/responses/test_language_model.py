import dataclasses

import numpy as np
import pytest

from services.trainer.responses.kneser_ney import artists_share, fit_ngrams
from shared.transduction.language_model import START, LanguageModel
from shared.transduction.packing import PAD, pack, unpack
from shared.vocabulary import LINE, VERSE

A, B, C = 4, 5, 6


def chance(model, *tokens):
    return float(model.chances(pack(np.array([tokens])))[0])


def random_text(bitext, words, seed=0, pairs=60):
    rng = np.random.default_rng(seed)
    return bitext([[rng.integers(4, words, rng.integers(1, 7)) for _ in "ab"] for _ in range(pairs)])


def test_runs_pack_and_unpack():
    assert unpack(pack(np.array([[0, PAD, 65534, 7], [PAD] * 4]))).tolist() == [[PAD, 0, 65534, 7], [PAD] * 4]


def test_the_probabilities_are_those_worked_by_hand(bitext):
    """Of the lines "a b", "a b", "a c" and "c b", with ^ and $ for their ends."""
    model = fit_ngrams(bitext([([A, B], [A, B]), ([A, C], [C, B])]), 7)
    # Words that come before each: a 1, b 2, c 2, $ 2. The discount is 1 / (1 + 2 * 3).
    b, end, unseen = ((count + 4 / 7 / 7) / 7 for count in (2 - 1 / 7, 2 - 1 / 7, 0))
    assert (chance(model, B), chance(model, 0)) == pytest.approx((b, unseen))
    # ^a 3 and ^c 1, by use; ab 1, ac 1, cb 1, c$ 1 and b$ 2, by the words before. The discount is 5 / 7.
    a_b, b_end = (1 - 5 / 7) / 2 + 5 / 7 * b, (2 - 5 / 7) / 2 + 5 / 7 / 2 * end
    assert (chance(model, A, B), chance(model, B, LINE)) == pytest.approx((a_b, b_end))
    # ^ab 2, ^ac 1 and ^cb 1; ab$, ac$ and cb$ 1 each. The discount is 5 / 7 again.
    assert chance(model, VERSE, A, B) == pytest.approx((2 - 5 / 7) / 3 + 5 / 7 * 2 / 3 * a_b)
    # ^ab$ 2, ^ac$ 1 and ^cb$ 1. The discount is 1 / 2.
    assert chance(model, VERSE, A, B, LINE) == pytest.approx(1.5 / 2 + 0.5 / 2 * (1 - 5 / 7 + 5 / 7 * b_end))
    assert chance(model, B, B, A, B) == pytest.approx(a_b)


@pytest.mark.parametrize("prune", [False, True])
def test_the_probabilities_after_any_context_sum_to_one(bitext, prune):
    base, own = fit_ngrams(random_text(bitext, 8), 9, prune), fit_ngrams(random_text(bitext, 11, 1), 12)
    contexts = np.random.default_rng(0).integers(0, 12, (300, 3))
    contexts = np.concatenate([pack(contexts), pack(contexts[:, :1]), pack(np.c_[[VERSE] * 300, contexts[:, :2]])])
    words = np.broadcast_to(np.arange(12)[:, None], (len(contexts), 12, 1))
    logs, _ = LanguageModel([(0.7, base), (0.3, own)], 12).follow(contexts[:, None], words)
    np.testing.assert_allclose(np.exp(logs).sum(1), 1, atol=1e-5)
    assert (len(base.runs) < len(fit_ngrams(random_text(bitext, 8), 9, False).runs)) == prune


def test_a_phrase_is_scored_word_by_word_past_its_padding(bitext):
    model = fit_ngrams(random_text(bitext, 7), 7)
    logs, context = LanguageModel([(1, model)], 7).follow(START[None], np.array([[A, PAD, B, C, A]]))
    runs = (VERSE, A), (VERSE, A, B), (VERSE, A, B, C), (A, B, C, A)
    assert np.exp(logs[0, [0, 2, 3, 4]]).tolist() == pytest.approx([chance(model, *run) for run in runs])
    assert (logs[0, 1], unpack(context).tolist()) == (0, [[PAD, B, C, A]])


def test_an_artist_unlike_the_base_gets_more_weight(bitext):
    base, held = fit_ngrams(random_text(bitext, 8, pairs=500), 30), np.arange(120) < 30
    like, unlike = (dataclasses.replace(random_text(bitext, words, 1), held=held) for words in (8, 30))
    assert artists_share(base, like, 30) < 0.5 < artists_share(base, unlike, 30)
