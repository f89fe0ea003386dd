import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import endings
from shared.rhyme.detection import detect
from shared.rhyme.endings import Endings, compare, last_syllables, shipped
from shared.rhyme.syllables import encoder

PRONOUNCER = Pronouncer()
WORDS = ["cat", "hat", "time", "mine", "wind", "find", "money", "honey", "the", "me", "fire", "24", "日本", "🔥"]
lines = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
verses = st.lists(lines | st.text(max_size=20), min_size=1, max_size=8)


def rhymes(*verse):
    return next(detect([list(verse)], PRONOUNCER))


def compared(a, b):
    rows = last_syllables(b"".join(encoder(PRONOUNCER)(word).rows for word in text.split()) for text in (a, b))
    return compare(Endings.of(rows, shipped()), np.array([0]), np.array([1]))


@pytest.mark.parametrize("frames", [("{}", "{}"), ("Every kid here heard me say {}", "It is clear the reply is {}")])
@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("wind", "find", True),
        ("wind", "pinned", True),
        ("backpack", "black cat", True),
        ("vloggers", "joggers", True),
        ("runnin'", "stunning", True),
        ("24", "floor", True),
        ("time", "mine", True),
        ("love me", "ugly", True),
        ("B.I.G.", "free", True),
        ("cough", "though", False),
        ("tough", "bough", False),
        ("cat", "shoe", False),
        ("money", "table", False),
    ],
)
def test_end_rhymes(frames, a, b, expected):
    found = rhymes(frames[0].format(a), frames[1].format(b))
    assert found.end_rhymes.tolist() == [[0, 1]] * expected
    assert found.rhymed[-1] == expected


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("cat", "hat", "perfect"),
        ("money", "honey", "perfect"),
        ("play", "lay", "perfect"),
        ("time", "mine", "other"),
        ("right", "write", "echo"),
        ("night", "nights", "repeat"),
        ("night", "tonight", "repeat"),
        ("sleep", "asleep", "repeat"),
        ("runnin", "running", "repeat"),
    ],
)
def test_kinds(a, b, kind):
    pair = compared(a, b)
    assert kind == ("repeat" if not pair.fresh else "perfect" if pair.perfect else "echo" if pair.echo else "other")


@given(lines, lines)
def test_a_pair_scores_the_same_both_ways(a, b):
    assert compared(a, b).chance(shipped()) == pytest.approx(compared(b, a).chance(shipped()), abs=1e-5)


def test_alternating_lines():
    found = rhymes(
        "We left the city in the rain",
        "With nothing but a broken phone",
        "And caught the early morning train",
        "To find a town to call our own",
    )
    assert found.end_rhymes.tolist() == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("verse", "rhymed"),
    [
        (["I fed the cat", "You wore a hat"], "...x...x"),
        (["Give me money", "Pass the honey"], "..xx..xx"),
        (["Zip up the backpack", "Run from a black cat"], "...xx...xx"),
        (["The cat with the hat went home"], ".x..x.."),
        (["The wind had me pinned up here"], ".x..x.."),
        (["I am a criminal", "It was subliminal"], "...xxx...xxx"),
        (["We keep the paper chase", "Up in the neighbor's place"], "...xxx...xxx"),
        (["Don't you back down", "Watch me crack down"], "..x...x."),
    ],
)
def test_density_is_rhymed_syllables_over_syllables(verse, rhymed):
    found = rhymes(*verse)
    assert "".join(".x"[flag] for flag in found.rhymed.tolist()) == rhymed
    assert found.density == rhymed.count("x") / len(rhymed)


@pytest.mark.parametrize("word", [*WORDS, "yeah", "banana", "hip-hop", "ooooh"])
@pytest.mark.parametrize("times", [1, 5])
def test_one_word_repeated_has_no_density(word, times):
    assert rhymes(*3 * [" ".join(times * [word])]).density == 0


@given(st.lists(verses, min_size=1, max_size=4))
def test_any_verse_gives_the_same_sound_result_alone_or_among_others(batch):
    for verse, found in zip(batch, detect(batch, PRONOUNCER), strict=True):
        alone = rhymes(*verse)
        assert 0 <= found.density == alone.density <= 1
        assert found.end_rhymes.tolist() == alone.end_rhymes.tolist()
        assert all(0 <= i < j < len(verse) and found.group[i] == found.group[j] for i, j in found.end_rhymes)


def test_a_long_verse_is_judged_the_same_in_blocks(monkeypatch):
    verse = 10 * ["The cat with the hat went home", "Give me money", "Pass the honey on the phone"]
    whole = rhymes(*verse)
    monkeypatch.setattr(endings, "_BLOCK", 7)
    assert rhymes(*verse).rhymed.tolist() == whole.rhymed.tolist()


def test_songs_written_in_couplets_are_heard_so(sample, clean):
    """Among verses of the sample, shuffling the lines must lose most of the adjacent rhymes."""
    songs = [clean(path.read_text()) for path in sorted((sample / "battle").glob("*.txt"))]
    written = [verse for song in songs for verse in song if len(verse) == 16]
    shuffled = [list(np.random.default_rng(n).permutation(verse)) for n, verse in enumerate(written)]

    def couplets(texts):
        return np.mean([found.group[::2] == found.group[1::2] for found in detect(texts, PRONOUNCER)])

    assert couplets(written) > 0.95
    assert couplets(shuffled) < 0.25
