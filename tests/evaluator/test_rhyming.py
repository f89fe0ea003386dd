import pytest

from services.evaluator.lexicon import artists_own
from services.evaluator.rhyming import find_rhymes
from shared.catalogues import Song
from shared.errors import SixteenError
from shared.language import level
from shared.phonetics.pronouncer import Pronouncer

PRONOUNCER = Pronouncer()


def kinds(phrase, pronouncer=PRONOUNCER, own=None, limit=30, language="clean"):
    return {rhyme["text"]: rhyme["kind"] for rhyme in find_rhymes(phrase, pronouncer, own, limit, language)}


@pytest.mark.parametrize(
    ("phrase", "rhyme", "kind"),
    [
        ("wind", "find", "perfect"),
        ("wind", "pinned", "perfect"),
        ("backpack", "black cat", "multi-word"),
        ("vloggers", "joggers", "perfect"),
        ("runnin'", "stunning", "slant"),
        ("24", "floor", "perfect"),
        ("cough", "though", None),
        ("time", "mine", "slant"),
        ("ugly", "love me", "multi-word"),
        ("Hold me down!", "town", "perfect"),
        ("night", "night", None),
        ("night", "tonight", None),
        ("night", "knight", None),
    ],
)
def test_rhymes(phrase, rhyme, kind):
    assert kinds(phrase).get(rhyme) == kind


def test_common_words_come_first_and_the_limit_is_for_each_kind():
    found = list(kinds("cat", limit=1000))
    assert found.index("fat") < found.index("rat") < found.index("gnat")
    assert list(kinds("backpack", limit=2).values()) == 2 * ["perfect"] + 2 * ["slant"] + 2 * ["multi-word"]


def test_the_artists_own_come_first_as_they_spell_them():
    own = artists_own([Song("Me", "One", [["Ride out to see Matt", "Bat on my tan sack, bat"]])], PRONOUNCER)
    first, second, *rest = find_rhymes("cat", PRONOUNCER, own, 5, "clean")
    assert [first, second] == [{"text": text, "kind": "perfect", "own": True} for text in ("bat", "Matt")]
    assert "bat" not in [rhyme["text"] for rhyme in rest]
    assert next(text for text, kind in kinds("backpack", own=own).items() if kind == "multi-word") == "tan sack"


def test_a_users_pronunciation_is_used_both_ways():
    pronouncer = Pronouncer({"xqz": ["Z AO1 R AH0 N JH"]})
    assert kinds("orange", pronouncer)["xqz"] == kinds("xqz", pronouncer)["orange"] == "perfect"


def test_language_applies():
    assert not any(map(level, kinds("hit", limit=200)))
    assert any(map(level, kinds("hit", limit=200, language="explicit")))


@pytest.mark.parametrize("phrase", ["🔥", "...", "привет"])
def test_what_cannot_be_said_is_refused(phrase):
    with pytest.raises(SixteenError, match="cannot say"):
        kinds(phrase)
