import json
import os
import pty

import pytest

from shared.catalogues import DEMO_ARTIST
from shared.text import verse_words

DEMO = ("--artist", DEMO_ARTIST)
DRAFT = [
    "[Verse 1]",
    "I woke up late with the rent on my mind",
    "Café gone cold and I’m running behind",
    "???",
    "I need cash",
]
CHALLENGE = "You talk a big game but you never left the block"


@pytest.fixture
def draft(tmp_path):
    """As Notepad saves it."""
    (file := tmp_path / "draft.txt").write_bytes("\r\n".join(DRAFT).encode("utf-16"))
    return file


def test_write_takes_every_control_at_once_and_the_api_the_same_fields(stack, share_vowels):
    asked = {"topic": "the city at night", "first_line": "zorbly nights on the avenue", "include": "Blarx gang"}
    asked |= {"end_word": "rain", "ban": "money, you know", "syllables": 10, "scheme": "ABAB", "rhyme_depth": 2}
    asked |= {"lines": 8, "seed": 4}
    options = [part for name, value in asked.items() for part in (f"--{name.replace('_', '-')}", value)]
    [verse] = stack.json("write", *DEMO, *options)["verses"]
    lines = verse["lines"]
    assert (lines[0], lines[-1].split()[-1]) == (asked["first_line"], "rain")
    assert any("Blarx gang" in line for line in lines)
    assert share_vowels(lines[0], lines[2])
    job = stack.http.post("/v1/verses?wait=60", json=asked | {"artist": DEMO_ARTIST}).json()
    assert job["result"]["verses"] == [verse]


def test_a_song_is_printed_under_headers(stack):
    printed = stack.run("write", *DEMO, "--structure", "verse:4,hook,verse:2,hook", "--topic", "winter").split("\n\n")
    assert [part.splitlines()[0] for part in printed[:4]] == ["[Verse]", "[Hook]"] * 2
    assert printed[1] == printed[3]
    assert [(one["kind"], len(one["lines"])) for one in stack.json("write", *DEMO, "--hook")["verses"]] == [("hook", 4)]


def test_next_and_rewrite_work_on_a_file(stack, draft, share_vowels):
    suggestions = stack.json("next", draft, *DEMO, "--begin", "So I")["suggestions"]
    assert len(suggestions) == 5
    assert all(one["lines"][0].startswith("So I ") and one["scores"]["rhyme_density"] > 0 for one in suggestions)
    assert all(share_vowels(line, "the block") for line in stack.run("next", "--after", CHALLENGE, *DEMO).splitlines())
    lines = stack.run("rewrite", draft, *DEMO, "--line", "2,4-4").splitlines()
    assert lines[::2] == DRAFT[::2]
    assert share_vowels(lines[1], DRAFT[2])
    assert share_vowels(lines[3], DRAFT[4])


def test_saved_language_and_bans_hold_until_they_are_lifted(stack):
    def said():
        return set(verse_words(stack.json("write", *DEMO, "--topic", "rain", "--seed", 1)["verses"][0]["lines"]))

    saved = stack.json("artists", "set", *DEMO, "--language", "explicit", "--ban", "Rain, the", "--ban", "my block")
    try:
        assert saved == {"artist": DEMO_ARTIST, "language": "explicit", "ban": ["Rain", "the", "my block"]}
        assert stack.http.get("/v1/preferences", params={"artist": DEMO_ARTIST}).json() == saved
        assert not {"rain", "the"} & said()
        assert "both required and banned" in stack.refusal("write", *DEMO, "--end-word", "rain")
    finally:
        lifted = stack.json("artists", "set", *DEMO, "--language", "clean", "--unban", "rain,THE,my block")
    assert lifted["ban"] == []
    assert {"rain", "the"} <= said()


def test_respond_answers_a_line_or_a_file(stack, draft, share_vowels):
    [shown] = stack.demo["responses"]
    assert share_vowels(shown["challenge"], shown["lines"][0])
    answers = stack.json("respond", *DEMO, *CHALLENGE.split(), "--count", 3)["responses"]
    assert [one["challenge"] for one in answers] == [CHALLENGE] * 3
    assert all(one["alignment"] and one["scores"]["rhyme_density"] > 0 for one in answers)
    result = stack.json("respond", *DEMO, "--file", draft)
    assert [one["challenge"] for one in result["responses"]] == [DRAFT[1], DRAFT[2], DRAFT[4]]
    assert len(result["notices"]) == 2


def test_a_battle_in_a_terminal_goes_on_after_a_bad_line_and_does_not_repeat_itself(stack, share_vowels):
    keyboard, terminal = pty.openpty()
    with stack.start("battle", *DEMO, "--seed", 1, stdin=terminal) as battle:
        os.write(keyboard, f"{CHALLENGE}\n?!\n{CHALLENGE}\n{CHALLENGE}\n\n".encode())
        out, err = battle.communicate(timeout=120)
    os.close(keyboard)
    os.close(terminal)
    answers = [line.lstrip("> ") for line in out.splitlines() if line.strip("> ")]
    assert (battle.returncode, len(set(answers))) == (0, 3)
    assert all(share_vowels(answer, CHALLENGE) for answer in answers)
    assert "no word that Sixteen can hear" in err


@pytest.mark.parametrize(
    ("path", "fields", "named"),
    [
        ("verses", {"topic": "  "}, "topic: It has no word"),
        ("verses", {"first_line": "one\ntwo"}, "first_line: It must be on one line"),
        ("verses", {"include": ["ok", None]}, "include"),
        ("verses", {"end_word": "a\ud800"}, "end_word: It holds half of a Unicode character"),
        ("verses", {"structure": "verse,bridge"}, "must be verses and hooks"),
        ("verses", {"structure": "verse,hook", "count": 51}, "at most 100 parts"),
        ("verses", {"structure": "verse:0"}, "1 to 128 lines"),
        ("lines", {"draft": "x" * 2001}, "SIXTEEN_MAX_LINE_CHARS"),
        ("rewrites", {"draft": "one\ntwo", "line": 3}, "the draft's 2 lines"),
        ("responses", {"challenge": ""}, "Give a line to answer"),
        ("responses", {"challenge": ["go"] * 1001}, "At most 1,000"),
        ("responses", {"challenge": "go", "engine": "itg", "syllables": 8}, "knows nothing of sounds"),
    ],
)
def test_a_bad_request_is_refused_before_it_is_a_job(stack, path, fields, named):
    body = json.dumps(fields | {"artist": DEMO_ARTIST})
    response = stack.http.post(f"/v1/{path}", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert named in response.json()["error"]["message"]
