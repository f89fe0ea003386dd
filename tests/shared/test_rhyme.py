import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared import rhyme
from shared.errors import SixteenError
from shared.phonetics import count_syllables, dictionary
from shared.schemes import rhyme_groups


@pytest.mark.parametrize(
    ("a", "b", "strength"),
    [
        ("cat", "hat", rhyme.PERFECT),
        ("money", "honey", rhyme.PERFECT),
        ("runnin", "stunnin", rhyme.PERFECT),
        ("runnin", "stunning", rhyme.SLANT),
        ("time", "mine", rhyme.SLANT),
        ("back", "trap", rhyme.SLANT),
        ("cat", "man", rhyme.ASSONANT),
        ("right", "write", rhyme.ASSONANT),
        ("cough", "though", rhyme.NONE),
        ("night", "night", rhyme.NONE),
        ("night", "nights", rhyme.NONE),
        ("sleep", "asleep", rhyme.NONE),
        ("day", "today", rhyme.NONE),
        ("cat", "zzqx", rhyme.NONE),
    ],
)
def test_strength(a, b, strength):
    assert rhyme.strength(a, b) == strength


@given(st.data())
def test_strength_is_the_same_both_ways(data):
    words = st.sampled_from([word for word in dictionary() if word.endswith("ight")])
    a, b = data.draw(words), data.draw(words)
    assert rhyme.strength(a, b) == rhyme.strength(b, a)


@pytest.mark.parametrize(("text", "count"), [("I'm runnin' daily", 5), ("hip-hop", 2), ("zorbly", 2), ("...", 0)])
def test_syllables(text, count):
    assert count_syllables(text) == count


def test_each_repeat_of_a_scheme_takes_new_sounds():
    assert rhyme_groups("aBa", 5) == [(0, "A"), (0, "B"), (0, "A"), (1, "A"), (1, "B")]


@pytest.mark.parametrize(
    ("scheme", "lines", "cause"),
    [("A1B2", 16, "must be letters"), ("", 16, "must be letters"), ("AABB", 2, "needs 4 lines"), ("AB", 8, "ABAB")],
)
def test_an_impossible_scheme_names_the_cause(scheme, lines, cause):
    with pytest.raises(SixteenError, match=cause):
        rhyme_groups(scheme, lines)
