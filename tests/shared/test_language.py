import pytest

from shared.language import CLEAN, EXPLICIT, UNCENSORED, level


@pytest.mark.parametrize(
    "word", ["class", "assassin", "cocktail", "hello", "shell", "title", "spice", "gung-ho", "who'll"]
)
def test_harmless_words_are_clean(word):
    assert level(word) == CLEAN


@pytest.mark.parametrize("word", ["shit", "Bullshit", "SHIT'S", "fuckin'", "muhfucka", "a$$", "punk-ass", "f**k"])
def test_swearing_in_any_spelling(word):
    assert level(word) == EXPLICIT


@pytest.mark.parametrize("word", ["retard", "Retarded", "n***a"])
def test_slurs_need_uncensored(word):
    assert level(word) == UNCENSORED
