import csv
import gzip
import html
import io
import json
import zipfile

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.ingest import readers, sources
from services.ingest.raw import Dropped
from shared.catalogues import Catalogues
from shared.errors import LimitError, SixteenError

VERSES = [
    ["The café's shut, I'm walking home", "With half a verse and a dying phone"],
    ["The porch light hums, the street is bare", "I find my keys and climb the stair"],
]
TEXT = "\n\n".join("\n".join(verse) for verse in VERSES)
OTHER = "Sunday market, plums and thyme\nCounting change and keeping time"
SONG = {"title": "Home", "lyrics": TEXT, "description": {"plain": "A song about a walk."}}
OHHLA = f"\nArtist: Me f/ You\nAlbum:  Porch\nSong:   Home\nTyped by: typist@example.com\n\n{TEXT}"
FIRST_HTML, SECOND_HTML = ("<br/>".join(f"<a><span>{html.escape(line)}</span></a>" for line in v) for v in VERSES)


def row(**fields):
    return json.dumps(fields).encode() + b"\n"


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def zipped(files):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
            for name, content in files.items():
                target.writestr(name, content)

    return saved(save)


def table(*rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for cells in rows:
        book.active.append(cells)
    return saved(book.save)


def document(title, paragraphs):
    made = docx.Document()
    made.add_heading(title, 0)
    for paragraph in paragraphs:
        made.add_paragraph(paragraph)
    return saved(made.save)


def stamped(line_format):
    return "\n".join(line_format.format(n=n, line=line) for n, line in enumerate(["Home", *TEXT.split("\n")]))


FORMS = [
    ("Me/Home.txt", TEXT),
    ("Me/Home.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
    ("Me/Home.txt", TEXT.replace("\n", "\r").encode("utf-16")),
    ("Me/Home.txt", TEXT.replace("'", "’").encode("cp1252")),
    ("Me/Home.txt", TEXT.encode().decode("cp1252").encode()),
    ("Me/Home.txt", TEXT.replace("\n", "\n\n")),
    ("Me/Home.txt", TEXT.replace("\n", "\r\r\n")),
    ("Me/Home.txt", f"home\n\n{TEXT}".replace("home", "Home", 1)),
    ("Me/draft 3.txt", f"Home\n\n{TEXT}"),
    ("Me/draft.txt", f'"Home"\nby Me\n\nVerse 1:\n{TEXT}'),
    ("Me/draft.txt", f"Title: Home\n\n{TEXT}"),
    ("Me/draft.txt", f"Home\n====\n{TEXT}"),
    ("Me/notes.md", "# Home\n\n## Verse 1\n" + TEXT.replace("dying", "**dying** ~~flat~~").replace("\n", "  \n")),
    ("Me/notes.md", f"---\ntitle: Home\ntags: [walk]\n---\n{TEXT}"),
    ("Me/notes.docx", document("Home", TEXT.split("\n"))),
    ("Me/notes.docx", document("Home", TEXT.split("\n\n"))),
    ("Me/Home.rtf", r"{\rtf1\ansi{\fonttbl\f0 Arial;}\f0 " + TEXT.replace("é", r"\'e9").replace("\n", "\\par\n") + "}"),
    ("Me/Home.txt.gz", gzip.compress(TEXT.encode())),
    ("all.zip", zipped({"Me/Home.txt": TEXT, "Me/.DS_Store": b"\0", "__MACOSX/Me/._Home.txt": b"\0"})),
    ("all.zip", zipped({"../../Me\\Home.txt": TEXT})),
    ("a.json", json.dumps({"artist": "Me", "songs": [SONG]}, indent=1)),
    ("a.json", json.dumps({"name": "Me", "description": {"plain": "A rapper."}, "songs": [SONG]})),
    ("a.json", "```json\n" + json.dumps(SONG | {"artist": "Me"}, indent=1) + "\n```\n"),
    ("a.json", json.dumps(SONG | {"primary_artist": {"name": "Me"}})),
    ("a.json", json.dumps({"name": "Porch", "artist": {"name": "Me"}, "tracks": [{"number": 1, "song": SONG}]})),
    ("Me/a.txt", f"[Song 3: Home]\n{TEXT}"),
    ("Me/a.txt", f"[Track 3: Home]\n7 ContributorsHome Lyrics[Verse 1]\n{TEXT}3Embed"),
    ("Me/a.txt", f"<|BeginSong|>\nHome Lyrics[Produced by You]\n\n{TEXT}Embed\n<|EndSong|>"),
    ("all.jsonl", row(artist="Me", title="Home", lyrics=TEXT)),
    ("all.jsonl", b"\n" + row(Artist="Me", Song="Home", Text=TEXT) + b"\r\n"),
    ("all.jsonl", b"```json\n// songs\n[\n" + row(artist="Me", title="Home", lyrics=TEXT)[:-1] + b",\n]\n```"),
    ("all.jsonl.gz", gzip.compress(row(artist="Me", title="Home", verses=VERSES))),
    ("a.csv", table(["", "ARTIST", "Track Name", "Lyric"], [0, "Me", "Home", TEXT.replace("\n", "  \n")])),
    ("a.csv", table(["Lyrics"], [], ["artist", "song", "text"], ["Me", "Home", TEXT], delimiter=";")),
    ("a.csv", table(["track_name", "artist", "raw_lyrics", "artist_verses"], ["Home", "Me", "la " * 70_000, TEXT])),
    ("a.tsv", table(["artist", "title", "lyrics"], ["Me", "Home", TEXT], delimiter="\t").encode("utf-16")),
    ("a.xlsx", workbook(["My songs"], ["Artist", "Title", "Lyrics"], ["Me", "Home", TEXT.replace("\n", "_x000D_\n")])),
    ("a.txt", OHHLA),
    ("a.html", f"<html><body><p>Menu</p><pre>{html.escape(OHHLA)}</pre></body></html>"),
    (
        "a.html",
        "<title>Me\u00a0– Home Lyrics | Genius Lyrics</title><div data-lyrics-container=true>"
        f"<div data-exclude-from-selection=true>3 Contributors</div>[Verse 1]<br>{FIRST_HTML}</div><div>Advert</div>"
        f"<div data-lyrics-container=true>[Verse 2]<br>{SECOND_HTML}</div>",
    ),
    (
        "a.htm",
        "<title>Me - Home Lyrics | AZLyrics.com</title><div class=main><b>Home</b><div>\n"
        f"<!-- Usage of azlyrics.com content is limited. -->\n{FIRST_HTML}<br>\n<br>\n{SECOND_HTML}\n</div>More</div>",
    ),
    ("a.lrc", "[ar:Me]\n[ti: Home]\n[offset:+20]\n" + stamped("[00:0{n}.50]{line}")),
    ("a.lrc", "[ar:Me]\n\n[ti:Home]\n\n" + stamped("[0:{n}.5] <00:0{n}.50> {line}\n")),
]


def name_only(value):
    return value[:20] if isinstance(value, str) else ""


@pytest.mark.parametrize(("name", "content"), FORMS, ids=name_only)
def test_every_form_gives_the_same_song(send, songs_of, name, content):
    assert send({name: content})["dropped"] == []
    assert [(song.artist, song.title, song.verses) for song in songs_of("me")] == [("Me", "Home", VERSES)]


def test_a_line_with_two_stamps_is_sung_at_both(send, songs_of):
    send({"a.lrc": "[ar:Me]\n[00:01.00][00:09.00]Back again\n[00:05.00]Out the door\n[00:12.00]And home by ten"})
    assert songs_of("Me")[0].verses == [["Back again", "Out the door", "Back again", "And home by ten"]]


@pytest.mark.parametrize(
    "text",
    [
        f"[Song 1: Long Walk]\n{TEXT}\n\n[Song 2: Market Day]\n{OTHER}",
        f"# Long Walk\n{TEXT}\n# Market Day\n## Hook\n{OTHER}",
        f"Long Walk\n\n{TEXT}\n\nMarket Day\n\n{OTHER}",
        f"Long Walk\n[Verse 1]\n{TEXT}\n\nMarket Day\n[Verse 1]\n{OTHER}",
        f"Long Walk\n\n{TEXT}\n-----\nMarket Day\n\n{OTHER}",
        f"Song: Long Walk\n\n{TEXT}\n\nSong: Market Day\n\n{OTHER}",
        f"1 ContributorLong Walk Lyrics\n{TEXT}Embed\n2 ContributorsMarket Day Lyrics{OTHER}Embed",
    ],
)
def test_many_songs_in_one_file(send, songs_of, text):
    send({"all.txt": text}, "Me")
    assert [(s.title, s.verses) for s in songs_of("Me")] == [("Long Walk", VERSES), ("Market Day", [OTHER.split("\n")])]


def test_a_lone_cry_is_no_title(send, songs_of):
    send({"Home.txt": f"Yeah\n\n{TEXT}\n\nLet's Go\n\n{OTHER}"}, "Me")
    assert [song.verses for song in songs_of("Me")] == [[["Yeah"], *VERSES, ["Let's Go"], OTHER.split("\n")]]


def test_a_dump_with_no_mark_between_its_songs_is_kept_in_parts(send):
    dump = "\n\n".join(
        "\n".join(f"I count the stairs to floor {v} and door {n}" for n in range(12)) for v in range(450)
    )
    [catalogue] = send({"dump.txt": dump}, "Me")["artists"]
    assert catalogue["lines"] == 5400
    assert 40 < catalogue["songs"] < 70


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "it is empty"),
        ("a.txt", b" \n\n", "it is empty"),
        ("a.txt", bytes(range(256)) * 8, "binary"),
        ("a.txt", "[Verse 1]\n[Hook]", "no lyrics"),
        ("a.txt", "a line\n" * 50 + "x" * 2001, "SIXTEEN_MAX_LINE_CHARS"),
        ("a.txt", "a line\n" * 5001, "SIXTEEN_MAX_SONG_LINES"),
        ("a.txt", "Camino por la calle cuando llega la noche\nY miro las estrellas desde el viejo coche", "English"),
        ("a.txt", "Я иду домой по тёмной улице\nИ над крышами кружится снег", "English"),
        ("a.txt", "1. Porch\n2. Long Walk\n3. Market Day (feat. You and Them)\n4. Stairs\n5. Home", "track list"),
        ("a.txt", "Q: When did you start?\nA: At school.\nQ: And why?\nA: For the fun of it.", "interview"),
        ("Porch [Tracklist + Album Art].txt", OTHER, "track list"),
        ("Phone Call (Skit).txt", OTHER, "skit"),
        ("cover.jpg", b"\xff\xd8", "not read"),
        ("a.zip", b"PK not really", "damaged"),
        ("a.docx", b"PK not really", "not a Word document"),
        ("a.xlsx", zipped({"a.txt": "text"}), "not an Excel workbook"),
        ("a.txt.gz", gzip.compress(TEXT.encode())[:-9], "damaged"),
        ("a.json", '{"songs": [\n{"lyrics": "cut sho', "not valid JSON"),
        ("a.json", json.dumps({"name": "Me", "songs": [{"title": "Soon", "lyrics": None}]}), '"lyrics" field'),
        ("a.json", json.dumps({"title": "Soon", "lyrics": "."}), "no lyrics"),
        ("a.csv", table(["artist", "year"], ["Me", 2020]), "no lyrics column"),
        ("a.csv", table(["lyrics"], [" ".join(TEXT.split() * 3)]), "no line breaks"),
        ("a.html", "<p>Hello</p>", "not a song's page"),
    ],
    ids=name_only,
)
def test_a_file_that_cannot_serve_is_named_and_the_rest_goes_on(store, send, songs_of, name, content, cause):
    with pytest.raises(SixteenError, match=f"Nothing was ingested.*{cause}"):
        send({name: content}, "Me")
    assert Catalogues(store).all() == []
    [dropped] = send({name: content, "Home.txt": TEXT}, "Me")["dropped"]
    assert dropped["source"].startswith(name)
    assert [song.verses for song in songs_of("Me")] == [VERSES]


def test_a_bad_row_costs_only_itself(send):
    report = send({"a.jsonl": row(artist="Me", lyrics=TEXT) + b'{"lyrics": "cut\n' + row(artist="Me", lyrics=OTHER)})
    assert (report["artists"][0]["songs"], report["dropped"][0]["source"]) == (2, "a.jsonl, line 2")


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.xlsx"])
def test_the_limit_counts_unpacked_bytes(store, send, configure, name):
    configure(max_upload_bytes=10_000)
    with pytest.raises(LimitError, match="SIXTEEN_MAX_UPLOAD_BYTES"):
        send({"Home.txt": TEXT, name: zipped({"b.txt": "la\n" * 4000})}, "Me")
    assert Catalogues(store).all() == []


@st.composite
def damaged(draw):
    name, content = draw(st.sampled_from([form for form in FORMS if len(form[1]) < 50_000]))
    content = content.encode() if isinstance(content, str) else content
    start = draw(st.integers(0, len(content)))
    return name, content[:start] + draw(st.binary(max_size=8)) + content[start + draw(st.integers(0, 40)) :]


@given(damaged() | st.tuples(st.sampled_from(sorted(readers.READERS)), st.binary() | st.text().map(str.encode)))
def test_any_bytes_give_songs_or_reasons(file):
    items = list(readers.read(f"a{file[0]}", file[1]))
    assert items
    for item in items:
        try:
            outcome = item.reason if isinstance(item, Dropped) else sources.clean(item)[1].sections
        except SixteenError as error:
            outcome = str(error)
        assert outcome
