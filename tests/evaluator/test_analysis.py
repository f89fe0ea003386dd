import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.evaluator.analysis import analyze
from services.evaluator.scoring import Reference
from shared.catalogues import Song
from shared.errors import SixteenError
from shared.phonetics.pronouncer import Pronouncer
from shared.text import typed_words

PRONOUNCER = Pronouncer()
COUPLET = "I paint the fence before the rain\nThen wait to catch the early train"
REFERENCE = Reference([Song("Me", "Fence", [COUPLET.splitlines(), ["Another verse", "For better or worse"]])], 3)


def verses(text, reference=None):
    return analyze(text, PRONOUNCER, reference, 5)["verses"]


def spelled(verse):
    return [[verse["lines"][s["line"]][s["start"] : s["end"]] for s in family] for family in verse["families"]]


def test_lines_stay_as_typed_while_headers_and_ad_libs_go_unheard():
    typed = ["[Verse 1]", "  I fed the CAT (yeah, yeah)", "\x1b[1mYou wore a hat!\x1b[0m x2"]
    first, second = verses("\ufeff" + "\r\n".join(typed) + "\r\n \r\n\r\nGive me money\nPass the honey\n")
    assert (first["lines"], first["scheme"], first["end_rhymes"], first["syllables"]) == (
        typed,
        "-AA",
        [[1, 2]],
        [0, 4, 4],
    )
    assert (spelled(first), spelled(second)) == ([["CAT", "hat"]], [["money", "honey"]])


def test_a_family_takes_in_a_rhyme_across_words():
    assert spelled(verses("They tell me that I'm ugly\nI know that you still love me")[0])[-1] == ["ugly", "love me"]


def test_text_without_sounds_gets_a_result_and_a_notice():
    result = analyze("🔥🔥\nПривет мир\n\nHello", PRONOUNCER, REFERENCE, 5)
    assert [(verse["scheme"], verse["scores"]["rhyme_density"]) for verse in result["verses"]] == [("--", 0), ("A", 0)]
    assert "2 of the words" in result["notices"][0]
    with pytest.raises(SixteenError, match="no text"):
        verses(" \n\u200b\n")


def test_letters_are_used_again_only_when_long_idle():
    [verse] = verses(
        "\n".join(20 * ["the cat", "a hat", "my shoe", "is blue", "the time", "a dime", "go far", "by car"])
    )
    assert verse["scheme"].startswith("AABBCCDDEEFF")
    for i, j in ((i, i + gap) for i in range(156) for gap in range(1, 5)):
        assert (verse["scheme"][i] == verse["scheme"][j]) == ([i, j] in verse["end_rhymes"])


def test_the_signature_changes_with_what_the_scores_depend_on():
    settings = [(PRONOUNCER, None), (PRONOUNCER, REFERENCE), (Pronouncer({"rain": ["R AH1 N"]}, 1), None)]
    signatures = [analyze(COUPLET, *setting, 5)["verses"][0]["scores"]["signature"] for setting in settings]
    assert len(set(signatures)) == 3
    assert signatures[1].endswith("pronunciations:0|catalogue:me/3")


@given(
    st.text() | st.lists(st.sampled_from([*COUPLET.split(), "\n", "\n\n", "(", ")", "[Hook]", "é", "ﬁ"])).map(" ".join)
)
def test_any_text_gives_finite_scores_and_spans_that_do_not_overlap(text):
    result = verses(f"{text}\nend", REFERENCE)
    json.dumps(result, allow_nan=False)
    for verse in result:
        assert len(verse["scheme"]) == len(verse["syllables"]) == len(verse["lines"])
        spans = sorted((s["line"], s["start"], s["end"]) for family in verse["families"] for s in family)
        assert all(typed_words(verse["lines"][line][start:end]) for line, start, end in spans)
        assert all((a[0], a[2]) <= b[:2] for a, b in itertools.pairwise(spans))
