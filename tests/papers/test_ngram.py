import functools

import numpy as np
import pytest

from services.generator.unconstrained.ngram import NGramModel
from services.generator.unconstrained.sampling import Sampler
from services.trainer.lexicon import Lexicon
from shared.catalogues import Song
from shared.verse_tokens import encode

# <verse> a b c <line> a b d <line> <end>
# <verse> a e c <line> <end>
# <verse> b b c <line> <end>
VERSES = [["a b, c", "a b d"], ["a e c"], ["b b c"]]
VOCABULARY = Lexicon([Song("x", "y", VERSES)]).closed()
MODEL = NGramModel(np.array(encode(VERSES, VOCABULARY)), len(VOCABULARY))
ALONE = {"a": 3, "b": 4, "c": 3, "d": 1, "e": 1, "<line>": 4, "<end>": 3}


@pytest.mark.parametrize(
    ("order", "history", "counts"),
    [
        (1, "<verse> a", []),
        (2, "<verse> a b", [{"b": 1, "c": 2, "d": 1}]),
        (2, "c <line>", [{"a": 1, "<end>": 3}]),
        (3, "<verse>", [{"a": 2, "b": 1}]),  # a history shorter than the context
        (3, "<verse> a b", [{"c": 1, "d": 1}, {"c": 2, "d": 1}]),  # a b, then a *
        (3, "<verse> a c", [{"c": 2, "d": 1}]),  # a *. The usual back-off, to c, would give <line>
        (4, "a b b", [{"<line>": 2}, {"<line>": 3}]),  # a b *, then a * *
        (4, "<verse> a d", [{"c": 2}, {"c": 3}]),
        (4, "b e e", [{"a": 1, "<end>": 2, "<line>": 1}]),  # b * *
        (4, "c a a", [{"b": 1}]),  # the other two c are too near the end of their verses
        (4, "d a a", []),
        (3, "<unknown> a", []),
    ],
)
def test_chances_are_those_worked_out_by_hand(order, history, counts):
    levels = MODEL.chances(order, [VOCABULARY.index[word] for word in history.split()])
    found = [{VOCABULARY.spellings[token]: level[token] for token in np.flatnonzero(level)} for level in levels]
    assert found == [
        pytest.approx({word: n / sum(one.values()) for word, n in one.items()}) for one in [*counts, ALONE]
    ]


@pytest.mark.parametrize(("temperature", "share"), [(1, 2 / 3), (0.5, 4 / 5)])
def test_words_are_drawn_by_their_chances(temperature, share):
    rng, chances = np.random.default_rng(0), functools.partial(MODEL.chances, 3)
    verses = [Sampler(VOCABULARY, chances, rng, temperature=temperature).write() for _ in range(1000)]
    assert np.mean([verse[0].startswith("A") for verse in verses]) == pytest.approx(share, abs=0.04)


def test_a_model_that_ends_nothing_is_ended():
    only_a = np.eye(len(VOCABULARY))[VOCABULARY.index["a"]]
    verse = Sampler(VOCABULARY, lambda history: [only_a], np.random.default_rng(0)).write()
    assert (len(verse), len(verse[0].split())) == (128, 80)
