import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.generator.writing import next_lines, rewrite_lines
from shared.errors import SixteenError
from shared.options import NextOptions, RewriteOptions
from shared.text import words

DRAFT = [
    "I woke up late with the rent on my mind",
    "  coffee gone cold and I'm runnin' behind (behind)",
    "Landlord knocking and he's asking for cash",
    "Zorbly old bike and I'm gone in a flash",
]
SUNG = [line.partition(" (")[0] for line in DRAFT]
ABAB = [DRAFT[0], DRAFT[2], SUNG[1], DRAFT[3]]


def suggest(voice, lines, **options):
    return next_lines(voice, NextOptions(draft="\n".join(lines), **options))


def rewrite(voice, lines, chosen, **options):
    return rewrite_lines(voice, RewriteOptions(draft="\n".join(lines), line=chosen, **options))[0]["lines"]


@pytest.mark.parametrize(
    ("lines", "options", "answered"),
    [
        (DRAFT[:1], {}, 1),
        (DRAFT[:3], {}, 3),
        (["[Verse 1]", *DRAFT[:3], "", ""], {}, 4),
        (ABAB[:3], {}, 2),
        (ABAB[:2], {"scheme": "ABAB"}, 1),
        (DRAFT * 20 + ["nights are long when they're zorbly"], {}, 81),
        (["they don't know a thing about me"], {}, 1),
    ],
)
def test_next_lines_are_different_ranked_and_answer_the_line_that_waits(voice, share_vowels, lines, options, answered):
    found = suggest(voice, lines, **options)
    assert len({words(one["lines"][0])[-1] for one in found}) == 5
    assert [one["merit"] for one in found] == sorted((one["merit"] for one in found), reverse=True)
    assert all(one["rhymes_with"] == answered and share_vowels(one["lines"][0], lines[answered - 1]) for one in found)


def test_after_a_couplet_a_line_may_keep_the_rhyme_or_begin_another(voice, share_vowels):
    found = suggest(voice, DRAFT, count=20)
    assert len({one["lines"][0] for one in found}) == 20
    assert {one["rhymes_with"] for one in found} == {4, None}
    assert all(share_vowels(one["lines"][0], DRAFT[3]) for one in found if one["rhymes_with"])


@pytest.mark.parametrize("lines", [[], [*DRAFT, "", "[Verse 2]"], ["привет мир"], ["la " * 600]])
def test_there_are_suggestions_for_any_draft(voice, lines):
    assert len(suggest(voice, lines)) == 5


@settings(max_examples=20)
@given(
    begin=st.sampled_from(["I told him", "zorbly, zorbly", "And then,", "On the long road home with nobody there to"]),
    include=st.sampled_from([[], ["Blarx"]]),
    end_word=st.sampled_from([None, "stash", "Quixplat"]),
    syllables=st.sampled_from([None, 16]),
    seed=st.integers(0, 2**50),
)
def test_a_begun_line_is_finished_under_every_control(voice, vowels, share_vowels, **asked):
    found = [one["lines"][0] for one in suggest(voice, DRAFT[:3], count=3, ban=["the money", "know"], **asked)]
    assert len(set(found)) == 3
    for line in found:
        assert line.startswith(f"{asked['begin']} ")
        assert all(phrase in line for phrase in asked["include"])
        assert line.endswith(f" {asked['end_word']}") if asked["end_word"] else share_vowels(line, DRAFT[2])
        assert len(vowels(line)) == (asked["syllables"] or len(vowels(line)))
        assert "know" not in words(line)


def test_a_begun_line_that_leaves_no_room_is_refused(voice):
    with pytest.raises(SixteenError, match=r"--begin .* has 8 syllables, .* --syllables is 8"):
        suggest(voice, DRAFT[:1], begin="one two three four five six more words", syllables=8)


@settings(max_examples=25)
@given(chosen=st.sets(st.integers(0, 3), min_size=1), crossed=st.booleans(), seed=st.integers(0, 2**50))
def test_chosen_lines_are_new_and_keep_their_rhymes_and_the_rest_stay(voice, share_vowels, chosen, crossed, seed):
    draft = ["[Verse]", *(ABAB if crossed else DRAFT), "", "an outro, left alone  "]
    lines = rewrite(voice, draft, [place + 2 for place in chosen], seed=seed)
    assert {place - 1 for place, (old, new) in enumerate(zip(draft, lines, strict=True)) if old != new} == chosen
    sung = [line.partition(" (")[0] for line in lines[1:5]]
    assert all(share_vowels(sung[a], sung[b]) for a, b in ([(0, 2), (1, 3)] if crossed else [(0, 1), (2, 3)]))


@pytest.mark.parametrize("gap", ["", "???", "something about bananas"])
@pytest.mark.parametrize(("place", "partner"), [(0, 1), (1, 0), (2, 3), (3, 2)])
def test_a_line_that_rhymed_with_nothing_answers_its_lone_neighbour(voice, share_vowels, gap, place, partner):
    draft = [*SUNG[:place], gap, *SUNG[place + 1 :], ""]
    assert share_vowels(rewrite(voice, draft, [place + 1])[place], SUNG[partner])


def test_a_rewritten_line_rhymes_before_and_after_to_any_depth(voice, vowels, share_vowels):
    draft = ["We keep it moving through the night", "???", "And nothing here can dim the light"]
    line = rewrite(voice, draft, [2], scheme="AAA", rhyme_depth=2, include=["Blarx"])[1]
    assert share_vowels(line, draft[0])
    assert share_vowels(line, draft[2])
    assert vowels(line)[-2:] == vowels(draft[0])[-2:]
    assert "Blarx" in line
