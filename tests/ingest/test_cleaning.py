import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.ingest.cleaning.characters import plain
from services.ingest.cleaning.sections import sections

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
        f"3 ContributorsTranslationsEspañolFence Lyrics{FIRST}\n{SECOND}1.2KEmbed",
        f"9 ContributorsFence LyricsA song about a fence and the… Read More [Verse 1]\n{FIRST}\n{SECOND}Embed",
        f"Fence Lyrics\n{FIRST}You might also like{SECOND}You might also likeEmbed",
        f"{FIRST}\nSee Somebody LiveGet tickets as low as $40You might also like\n{SECOND}",
        f"* send corrections to the typist\n\n[Produced by Somebody]\n{FIRST} 2X\n{SECOND} (repeat)\n(Repeat 4X)",
        f"{FIRST}*\n{SECOND} *coughs*\n\n* the fence is in Ohio,\nnear the station",
        f"{{*rain falls\non a roof*}}\n{FIRST} ???\n{SECOND}\nRepeat to fade",
        f"[Verse 2: Somebody &\nAnother\n]\n{FIRST}\n{SECOND}",
        "+I paint+ the +fence+ before the rain\nThen wait to catch the +early train+",
        f'[Hook]\n+ sample\n+ "a line from a film"\n{FIRST}\n{SECOND}\n+ various ad libs',
        f"1. {FIRST}\n2. {SECOND}",
        f"**VERSE SIX**\n- {FIRST}<br>- <i>{SECOND}</i>",
    ],
)
def test_debris_goes(clean, text):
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
        "Repeat it one more time for the people in the back",
        "Produced by the block, I was written in the rain",
        "They all want to steal my lyrics",
        "Question: who left the gate wide open?",
        "What the f**k is this s***",
        "1, 2, 3, 4",
        "An A+ in art and a B+ in math",
        "Me + you + the open road",
        "Painting all night 👩\u200d🎨",
        "Café on the corner",
    ],
)
def test_a_lyric_that_resembles_debris_stays(clean, line):
    assert clean(f"{FIRST}\n{line}") == [[FIRST, line]]


def test_a_line_wholly_in_brackets_is_sung(clean):
    assert clean(f"{FIRST}\n({SECOND})") == [[FIRST, SECOND]]


def test_double_spacing_is_not_a_verse_a_line(clean):
    lines = [f"Line number {name} is here" for name in ("one", "two", "three", "four", "five", "six")]
    assert clean("\n\n".join(lines[:3]) + "\n\n\n\n" + "\n\n".join(lines[3:])) == [lines[:3], lines[3:]]


@pytest.mark.parametrize(
    ("header", "kind", "voice"),
    [
        ("[Verse 1: Ann Lee]", "verse", "Ann Lee"),
        ("[Verse 2 - Bo]", "verse", "Bo"),
        ("Verse Two: Bo", "verse", "Bo"),
        ("[Bo - Chorus]", "hook", "Bo"),
        ("[Pre-Chorus: Bo (Ann Lee)]", "hook", "Bo"),
        ("[Bo talking]", "verse", "Bo"),
        ("[Bo] + (Ann Lee)", "verse", "Bo"),
        ("(Ann Lee)", "verse", "Ann Lee"),
        ("Ann:", "verse", "Ann"),
        ("(Chorus)", "hook", ""),
        ("HOOK (x2)", "hook", ""),
        ("[Chorus: 2X]", "hook", ""),
        ("[Verse 1: 16 bars]", "verse", ""),
        ("[Verse 3: Double Time]", "verse", ""),
        ("[slow down here]", "verse", ""),
        ("[Part II]", "verse", ""),
        ("[Skit]", "skit", ""),
    ],
)
def test_a_header_gives_kind_and_voice(header, kind, voice):
    [section] = sections([header, FIRST], ["Ann Lee"])
    assert (section.kind, section.voice, section.lines) == (kind, voice, [FIRST])


def test_a_line_in_another_voice_does_not_take_over_the_verse():
    found = sections(["[Ann] " + FIRST, "[Bo] Say it again now", SECOND], [])
    assert [(section.voice, section.lines) for section in found] == [
        ("Ann", [FIRST, SECOND]),
        ("Bo", ["Say it again now"]),
    ]


@pytest.mark.parametrize("name", ["Jo-Jo", "4Real", "Ca$h B.", "Bo"])
@pytest.mark.parametrize("colon", [":", " :"])
def test_a_name_set_out_like_the_artists_is_a_header(name, colon):
    found = sections([name + colon, FIRST, "Cy" + colon, SECOND], ["Cy"])
    assert [(section.voice, section.lines) for section in found] == [(name, [FIRST]), ("Cy", [SECOND])]


def test_a_writers_own_labels_are_no_guests():
    lines = ["Monday:", FIRST, "Tuesday:", SECOND]
    assert [(section.voice, section.lines) for section in sections(lines, ["Cy"])] == [("", lines)]


def test_a_guests_hook_ends_at_a_blank_line_and_a_guests_verse_does_not():
    lines = ["[Hook: Bo]", FIRST, "", SECOND, "", "[Verse 2: Bo]", FIRST, "", SECOND]
    assert [section.voice for section in sections(lines, [])] == ["Bo", "", "Bo", "Bo"]


PIECES = [
    FIRST,
    "go",
    "Bo",
    "Hook",
    "Verse 2",
    "Embed",
    "41",
    "x2",
    "You might also like",
    " Lyrics",
    "&amp;",
    "amp;",
    "е",
]
PIECES += [*"[](){}*:-,?!. \n\n\u200b\u2009’", "repeat", "Ã©", "<i>", "Title:", "#"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_cleaning_twice_equals_cleaning_once(text):
    def cleaned(lyrics):
        return [
            section.lines for section in sections([" ".join(line.split()) for line in plain(lyrics).splitlines()], [])
        ]

    once = cleaned(text)
    assert all(line and line == " ".join(line.split()) for verse in once for line in verse)
    assert cleaned("\n\n".join("\n".join(verse) for verse in once)) == once
