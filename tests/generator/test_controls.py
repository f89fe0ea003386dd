import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.generator import meaning
from shared.errors import SixteenError
from shared.schemes import rhyme_groups
from shared.structure import sections
from shared.text import verse_words, words

FIRST_LINES = ["zorbly nights on the avenue", "It's 3 a.m., they can't find me", "ALL I GOT IS THIS CAFÉ (yeah)"]
PHRASES = ["pay the rent", "Blarx gang", "glass", "$100 bills", "no, never"]
END_WORDS = ["zorbly", "Flumpt", "rain", "again", "back home", "you", "bridge"]
BANS = ["money", "the", "I", "know", "in my", "like a boss"]


def maybe(values):
    return st.none() | st.sampled_from(values)


def has(lines, phrase):
    return f" {' '.join(words(phrase))} " in f" {' '.join(verse_words(lines))} "


@settings(max_examples=70)
@given(
    first_line=maybe(FIRST_LINES),
    include=st.lists(st.sampled_from(PHRASES), max_size=2, unique=True),
    end_word=maybe(END_WORDS),
    ban=st.lists(st.sampled_from(BANS), max_size=3),
    topic=maybe(["rain", "my brother's old car", "Quixplat"]),
    syllables=maybe([8, 11, 16]),
    scheme=st.sampled_from(["AABB", "ABAB", "AA", "ABBA"]),
    rhyme_depth=maybe([1, 2, 3]),
    seed=st.integers(0, 2**50),
)
def test_every_verse_meets_any_mix_of_controls(write, vowels, share_vowels, **asked):
    first, end, depth = asked["first_line"], asked["end_word"], asked["rhyme_depth"]
    asked["ban"] = [
        ban for ban in asked["ban"] if not any(has([text], ban) for text in (first or "", *asked["include"]))
    ]
    [verse] = write(lines=8, **asked)
    sung = [line.removesuffix(" (yeah)") for line in verse]
    assert len(verse) == 8
    assert not first or verse[0] == first
    assert not end or verse[-1].endswith(f" {end}")
    for phrase in asked["include"] + ["Quixplat"] * (asked["topic"] == "Quixplat"):
        assert any(phrase in line and has([line], phrase) for line in verse)
    assert not any(has(verse, ban) for ban in asked["ban"])
    assert not asked["syllables"] or {len(vowels(line)) for line in verse[bool(first) :]} == {asked["syllables"]}
    for (a, one), (b, other) in itertools.combinations(zip(sung, rhyme_groups(asked["scheme"], 8), strict=True), 2):
        if one == other:
            assert share_vowels(a, b)
            assert not depth or vowels(a)[-depth:] == vowels(b)[-depth:]
    assert not any(re.search(r"[<>]| ,|,,|  |^,|,$", line) for line in verse)


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ({"end_word": "orange", "rhyme_depth": 8}, "--rhyme-depth 8 needs 1 perfect rhyme for 'orange'"),
        ({"include": ["the Big Money"], "ban": ["big money"]}, "--include 'the Big Money' is both required and banned"),
        ({"end_word": "rain", "ban": ["RAIN"]}, "--end-word 'rain' is both required and banned"),
        ({"first_line": "I don't care", "ban": ["dont"]}, "--first-line .* both required and banned"),
        ({"end_word": "unbelievability", "syllables": 5}, "--end-word .* has 7 syllables, and --syllables is 5"),
        ({"include": ["one two three four five six"], "syllables": 5}, "--include .* has 6 syllables"),
        (
            {"include": ["red fox", "blue sky", "green tea"], "syllables": 4, "lines": 1},
            "No line has room for --include",
        ),
        ({"first_line": "Go", "rhyme_depth": 3}, "too few for --rhyme-depth 3"),
        ({"first_line": "my cat", "end_word": "blue", "scheme": "AA", "lines": 2}, "'blue' does not rhyme with 'cat'"),
        ({"first_line": "my cat", "end_word": "hat", "lines": 1}, "the only line is --first-line"),
        ({"end_word": "привет"}, "--end-word .* no word that Sixteen can hear"),
        ({"first_line": "привет мир", "scheme": "AA"}, "cannot be rhymed"),
    ],
)
def test_what_cannot_be_met_is_refused_before_any_search(voice, write, monkeypatch, asked, named):
    monkeypatch.setattr("services.generator.lstm.composer.search", lambda *_: pytest.fail("it searched"))
    with pytest.raises(SixteenError, match=named):
        write(**asked)


def test_the_users_words_may_fill_a_line_or_end_a_couplet(write):
    assert "one two three four" in write(include=["one two three four"], syllables=4, lines=4)[0]
    [[_, second]] = write(first_line="I fed my cat", end_word="hat", scheme="AA", lines=2)
    assert second.endswith(" hat")
    [[_, unrhymed]] = write(first_line="I fed my cat", end_word="blue", lines=2)
    assert unrhymed.endswith(" blue")


def test_a_phrase_inside_a_longer_word_is_not_yet_included(write):
    [[_, second]] = write(first_line="I missed my train", include=["rain"], lines=2)
    assert has([second], "rain")


def test_the_users_words_are_exempt_from_the_guard_and_the_filter(write, songs, longest_copy):
    copied = " ".join(songs[0][:12])
    [verse] = write(first_line=copied, include=["damn shit"], lines=4, max_copy=4)
    assert verse[0] == copied
    assert longest_copy(verse) == 12
    assert longest_copy(verse[1:]) <= 4
    assert has(verse, "damn shit")


def test_a_ban_takes_a_words_other_forms_and_a_phrase_crosses_line_breaks(write):
    [plain] = write(topic="love", lines=32, seed=1)
    forms = {"love", "loved", "loves", "lovin", "loving", "love's"}
    assert forms & set(verse_words(plain))
    assert not forms & set(verse_words(write(topic="love", ban=["Love"], lines=32, seed=1)[0]))
    across = " ".join(words(plain[0])[-2:] + words(plain[1])[:1])
    assert not has(write(topic="love", ban=[across], lines=32, seed=1)[0], across)


def test_verses_keep_to_their_topic_and_do_not_harp_on_it(write):
    topics = ["rain", "prison", "basketball", "my daughter", "a song about cooking dinner"]
    verses = [write(topic=topic, seed=seed)[0] for seed, topic in enumerate(topics)]
    named = [topic.split()[-1] for topic in topics]
    others = [list(set(verse_words(verse)) - set(named)) for verse in verses]
    near = np.array([(meaning.directions(said) @ meaning.directions(named).T > 0.4).sum(0) for said in others])
    assert near.diagonal().mean() > 2.5 * near[~np.eye(len(topics), dtype=bool)].mean()
    uses = [sum(word in words(line) for line in verse) for word, verse in zip(named, verses, strict=True)]
    assert sum(uses) >= 3
    assert max(uses) <= 4


def test_a_hook_is_short_and_comes_back_to_its_refrain(write, vowels, share_vowels):
    [hook] = write(structure="hook", include=["Zorbly love"])
    assert len(hook) == 4
    assert hook[0] == hook[2]
    assert "Zorbly love" in hook[0]
    assert share_vowels(hook[0], hook[1])
    assert share_vowels(hook[1], hook[3])
    mean = np.mean([len(vowels(line)) for verse in write(count=3, lines=4) for line in verse])
    assert np.mean([len(vowels(line)) for verse in write(structure="hook", count=3) for line in verse]) < mean - 1


@pytest.mark.parametrize("topic", [None, "winter"])
def test_a_song_has_its_structure_and_one_hook(write, longest_copy, topic):
    asked = {"first_line": "zorbly nights on the avenue", "end_word": "snow", "include": ["cold hands"], "max_copy": 4}
    verse, hook, short, again = song = write(structure="Verse, hook, verse:4, chorus", lines=8, topic=topic, **asked)
    assert list(map(len, song)) == [8, 4, 4, 4]
    assert hook == again
    assert (verse[0], hook[-1].split()[-1]) == (asked["first_line"], "snow")
    assert "cold hands" in hook[0]
    assert not set(verse) & set(short)
    assert longest_copy([line for part in song for line in part]) <= 4


@pytest.mark.parametrize("structure", ["", "bridge", "verse, outro", "verse:x", "verses"])
def test_a_structure_with_anything_else_in_it_is_refused(structure):
    with pytest.raises(SixteenError, match="must be verses and hooks"):
        sections(structure, None)
