import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.ingest.cleaning import clean

FIRST, SECOND = "I paint the fence before the rain", "Then wait to catch the early train"


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\r\n{SECOND}\r\n",
        f"  {FIRST}\t\r{SECOND}",
        f"[Verse 1: Somebody]\n{FIRST}\n{SECOND}",
        f"Verse One:\n{FIRST}\n{SECOND}",
        f"(Chorus x2)\n{FIRST}\n{SECOND}",
        f"Hook: {FIRST}\n{SECOND}",
        f"[Hook] {FIRST}\n{SECOND}",
        f"Chorus - repeat the last two lines\n{FIRST}\n{SECOND}",
        f"12 ContributorsFence Lyrics[Intro]\n{FIRST}\n{SECOND}41Embed",
        f"{FIRST}\nYou might also like{SECOND}",
        f"Artist: Somebody\nSong: Fence\nTyped by: typist@example.com\n\n{FIRST}\n{SECOND}",
        f"{FIRST} (yeah, yeah)\n{SECOND} x2",
        f"{FIRST} {{*thunder*}}\n{SECOND} [?]",
        f"{FIRST.replace(' ', chr(0x2009)).replace('fence', 'fеnce')}\n{SECOND}\u200d\u200b",
        f"{FIRST}\n{SECOND}\n\n[Hook]\n{FIRST}\n{SECOND}",
    ],
)
def test_debris_goes(text):
    assert clean(text) == [[FIRST, SECOND]]


@pytest.mark.parametrize(
    "line",
    [
        "You might also like the way I move",
        "Plant the thought and then embed it",
        "I told you 100 times",
        "Park the X5",
        "Title: I took it, and the belt came too",
        "Hook you up with a verse for free",
        "Bridge over nothing, I built it from rope",
        "go go go",
        "Painting all night 👩\u200d🎨",
        "Café on the corner",
    ],
)
def test_a_lyric_that_resembles_debris_stays(line):
    assert clean(f"{FIRST}\n{line}") == [[FIRST, line]]


def test_a_line_wholly_in_brackets_is_sung():
    assert clean(f"{FIRST}\n({SECOND})") == [[FIRST, SECOND]]


def test_double_spacing_is_not_a_verse_a_line():
    lines = [f"Line number {name} is here" for name in ("one", "two", "three", "four", "five", "six")]
    assert clean("\n\n".join(lines[:3]) + "\n\n\n\n" + "\n\n".join(lines[3:])) == [lines[:3], lines[3:]]


@given(st.text())
def test_any_text_gives_tidy_lines(text):
    for verse in clean(text):
        assert verse
        assert all(line and line == " ".join(line.split()) for line in verse)
