import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.evaluator.profile import Profile, features
from services.evaluator.style import style_features
from shared.catalogues import Song
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes, detect
from shared.rhyme.factor import rhyme_factor

PRONOUNCER = Pronouncer()


def test_style_features_of_a_worked_example():
    """Every word has one syllable. Words 0 to 5 are the first line, 6 to 11 the second, and 12 to 15 the third."""
    lines = ["a b c d e f", "a h i j k l", "m n o p"]
    found = [
        (0, 2, 1),  # with the next, a compound within the first line
        (1, 3, 1),
        (4, 10, 1),  # part of the end rhyme below
        (5, 6, 1),  # a link, and a chain with (6, 7)
        (5, 11, 2),
        (6, 7, 1),
        (8, 13, 1),  # a bridge
        (11, 15, 1),
    ]
    table, words = np.array(found), np.arange(16)
    chance, perfect = np.full(8, 1 / (1 + math.exp(-2))), np.arange(8) == 7
    rhymes = Rhymes(np.zeros(3), table[:0], words // 6, words, words, words, table[:, :2], table[:, 2], chance, perfect)
    assert style_features(rhymes, lines) == pytest.approx(
        {
            "syllables_per_line": 16 / 3,
            "syllables_per_word": 1,
            "syllable_variation": np.std([6, 6, 4]),
            "novel_word_proportion": (5 / 6 + 1) / 2,
            "rhymes_per_line": 7 / 3,
            "rhymes_per_syllable": 7 / 16,
            "rhyme_density": 13 / 16,
            "end_pairs_per_line": 2 / 3,
            "end_pairs_grown": 0,
            "end_pairs_shrunk": 1 / 2,
            "end_pairs_even": 1 / 2,
            "average_end_score": 2,
            "average_end_syllable_score": 1.5,
            "singles_per_rhyme": 6 / 7,
            "doubles_per_rhyme": 1 / 7,
            "triples_per_rhyme": 0,
            "quads_per_rhyme": 0,
            "longs_per_rhyme": 0,
            "perfect_rhymes": 1 / 7,
            "line_internals_per_line": 3 / 3,
            "links_per_line": 1 / 3,
            "bridges_per_line": 1 / 3,
            "compounds_per_line": 1 / 3,
            "chaining_per_line": 3 / 3,
        }
    )


VOWELS = {"cat": "a", "hat": "a", "see": "e", "go": "o", "happy": "ae", "taco": "Ao", "radio": "Eeo", "snowy": "oe"}


@given(st.lists(st.lists(st.sampled_from(list(VOWELS)), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=5))
def test_the_rhyme_factor_equals_brute_force(verse):
    text = " ".join(dict.fromkeys(verse)).split()
    stream = [(vowel, word) for word in text for vowel in VOWELS[word]]
    ends = np.cumsum([len(VOWELS[word]) for word in text])

    def agree(i, j, length):
        pairs = zip(stream[ends[i] - length : ends[i]], stream[ends[j] - length : ends[j]], strict=True)
        return all(a[0] == b[0] and a[1] != b[1] for a, b in pairs)

    def longest(i):
        runs = ((j, n) for j in range(max(0, i - 15), i) for n in range(2, min(ends[j], ends[i] - ends[j]) + 1))
        return max((n for j, n in runs if agree(i, j, n)), default=0)

    expected = np.mean([longest(i) for i in range(1, len(text))] or [0])
    assert rhyme_factor(next(detect([verse], PRONOUNCER)), verse) == pytest.approx(expected)


def test_unseen_verses_are_nearer_their_own_styles_profile(sample, clean):
    styles = [
        [clean(path.read_text()) for path in sorted((sample / name).glob("*.txt"))] for name in ("trap", "storyteller")
    ]
    profiles = [Profile.of([Song("Me", "", song) for song in songs[::2]], PRONOUNCER) for songs in styles]
    for own, songs in enumerate(styles):
        unseen = [verse for song in songs[1::2] for verse in song if len(verse) >= 8]
        distances = np.array(
            [[p.distance(row) for p in profiles] for row in map(features, detect(unseen, PRONOUNCER), unseen)]
        )
        assert np.mean(distances.argmin(1) == own) > 0.6
        assert 0.6 < np.median(distances[:, own]) < 1.3
