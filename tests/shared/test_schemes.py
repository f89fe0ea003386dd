import pytest

from shared.errors import SixteenError
from shared.schemes import rhyme_groups


def test_each_repeat_of_a_scheme_takes_new_sounds():
    assert rhyme_groups("aBa", 5) == [(0, "A"), (0, "B"), (0, "A"), (1, "A"), (1, "B")]


@pytest.mark.parametrize(
    ("scheme", "lines", "cause"),
    [("A1B2", 16, "must be letters"), ("", 16, "must be letters"), ("AABB", 2, "needs 4 lines"), ("AB", 8, "ABAB")],
)
def test_an_impossible_scheme_names_the_cause(scheme, lines, cause):
    with pytest.raises(SixteenError, match=cause):
        rhyme_groups(scheme, lines)
