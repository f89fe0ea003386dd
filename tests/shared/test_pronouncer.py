import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.errors import NotFoundError, SixteenError
from shared.phonetics import own
from shared.phonetics.dictionary import PHONES, listed, slang
from shared.phonetics.pronouncer import Pronouncer
from shared.text import typed_words

PRONOUNCER = Pronouncer()


def bare(sound):
    return " ".join(phone.rstrip("012") for phone in sound.split())


@pytest.mark.parametrize(
    ("typed", "phones"),
    [
        ("wind", "W AY N D"),
        ("wind", "W IH N D"),
        ("Runnin’", "R AH N IH N"),
        ("chasin", "CH EY S IH N"),
        ("robin", "R AA B AH N"),
        ("tryna", "T R AY N AH"),
        ("playaz", "P L EY AH Z"),
        ("boyz", "B OY Z"),
        ("vibin", "V AY B IH N"),
        ("thuggin'", "TH AH G IH N"),
        ("vloggers", "V L AA G ER Z"),
        ("ghosted", "G OW S T IH D"),
        ("shawty's", "SH AO T IY Z"),
        ("mama'll", "M AA M AH AH L"),
        ("moneyclip", "M AH N IY K L IH P"),
        ("low-budget", "L OW B AH JH IH T"),
        ("ca$h", "K AE SH"),
        ("B.I.G.", "B IY AY JH IY"),
        ("LA", "EH L EY"),
        ("SUVs", "EH S Y UW V IY Z"),
        ("BMX", "B IY EH M EH K S"),
        ("sooooo", "S OW"),
        ("goooood", "G UH D"),
        ("yeahh", "Y AE"),
        ("cafe\u0301", "K AE F EY"),
        ("zorbly", "Z AO R B L IY"),
    ],
)
def test_words_as_rappers_type_them(typed, phones):
    assert typed_words(f"({typed})") == [typed]
    assert phones in map(bare, PRONOUNCER.sounds(typed))


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("24", "twenty four"),
        ("1994", "nineteen ninety four"),
        ("808", "eight oh eight"),
        ("500", "five hundred"),
        ("007", "oh oh seven"),
        ("1,200", "one thousand two hundred"),
        ("$20", "twenty dollars"),
        ("$5k", "five k dollars"),
        ("3rd", "third"),
        ("80s", "eighties"),
        ("3:30", "three thirty"),
        ("2.5", "two point five"),
        ("50%", "fifty percent"),
        ("9mm", "nine millimeter"),
        ("4ever", "four ever"),
        ("AK-47", "A.K. forty seven"),
    ],
)
def test_numbers_and_money(typed, said):
    assert bare(PRONOUNCER.sounds(typed)[0]) == " ".join(bare(PRONOUNCER.sounds(word)[0]) for word in said.split())


@given(st.text() | st.text("aeoy'skrz$&*-.,:0195%") | st.from_regex("[a-z0-9]{1,60}", fullmatch=True))
def test_every_latin_word_has_a_well_formed_sound(text):
    for word in typed_words(text):
        sounds = PRONOUNCER.sounds(word)
        assert sounds or not word.isascii()
        assert all(set(sound.split(" ")) <= set(PHONES[1:]) for sound in sounds)


def test_the_slang_list_is_well_formed():
    assert {phone for word in slang() for sound in listed(word) for phone in sound.split()} <= set(PHONES)


def test_a_user_adds_changes_and_forgets_a_pronunciation(store):
    before = own.pronouncer(store).sounds("Xochi")
    assert own.change(store, "Xochi", ["so chee", "Z OW CH IY"]).version == 1
    assert own.pronouncer(store).sounds("XOCHI") == ("S OW1 CH IY1", "Z OW1 CH IY0")
    assert own.pronouncer(store).sounds("Xochi's")[0] == "S OW1 CH IY1 Z"
    assert own.change(store, "xochi", ["so chee", "Z OW CH IY"]).version == 1
    assert own.change(store, "Xochi", []).sounds("Xochi") == before
    with pytest.raises(NotFoundError):
        own.change(store, "Xochi", [])


@pytest.mark.parametrize(
    ("word", "said", "cause"),
    [
        ("two words", "too", "not one word"),
        ("a", "K AX1 T", "not ARPAbet"),
        ("a", "K T", "no syllable"),
        ("a", "!", "no syllable"),
    ],
)
def test_a_bad_pronunciation_changes_nothing(store, word, said, cause):
    with pytest.raises(SixteenError, match=cause):
        own.change(store, word, [said])
    assert own.pronouncer(store).version == 0
