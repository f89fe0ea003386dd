import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.ingest import readers
from services.ingest.pipeline import ingest
from services.ingest.raw import Dropped
from shared.catalogues import Catalogues
from shared.errors import LimitError, SixteenError
from shared.uploads import save_upload, upload_files

VERSES = [
    ["The café's shut, I'm walking home", "With half a verse and a dying phone"],
    ["The porch light hums, the street is bare", "I find my keys and climb the stair"],
]
TEXT = "\n\n".join("\n".join(verse) for verse in VERSES)
OTHER = "Sunday market, plums and thyme\nCounting change and keeping time"


def row(**fields):
    return json.dumps(fields).encode() + b"\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in files.items():
            target.writestr(name, content)
    return archive.getvalue()


def send(store, files, artist=None):
    return ingest(store, save_upload(store, [(name, io.BytesIO(data)) for name, data in files.items()]), artist)


def songs(store, artist):
    catalogues = Catalogues(store)
    return catalogues.songs(artist, catalogues.find(artist)["version"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Me/Home.txt", TEXT.encode()),
        ("Me/Home.TXT", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("Me/Home.txt", TEXT.encode("utf-16")),
        ("Me/Home.txt", TEXT.replace("'", "’").encode("cp1252")),
        ("Me/Home.txt", TEXT.encode().decode("cp1252").encode()),
        ("Me/Home.txt.gz", gzip.compress(TEXT.encode())),
        ("all.zip", zipped({"Me/Home.txt": TEXT, "Me/.DS_Store": b"\0", "__MACOSX/Me/._Home.txt": b"\0"})),
        ("all.jsonl", row(artist="Me", title="Home", lyrics=TEXT)),
        ("all.jsonl", b"\n" + row(Artist="Me", Song="Home", Text=TEXT) + b"\r\n"),
        ("all.jsonl", b"```json\n// songs\n[\n" + row(artist="Me", title="Home", lyrics=TEXT)[:-1] + b",\n]\n```"),
        ("all.jsonl.gz", gzip.compress(row(artist="Me", title="Home", verses=VERSES))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_gives_the_same_song(store, name, content):
    assert send(store, {name: content})["dropped"] == []
    assert [vars(song) for song in songs(store, "me")] == [{"artist": "Me", "title": "Home", "verses": VERSES}]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "it is empty"),
        ("a.txt", b" \n\n", "it is empty"),
        ("a.txt", bytes(range(256)) * 8, "binary"),
        ("a.txt", b"[Verse 1]\n[Hook]", "no lyrics"),
        ("a.txt", b"word " * 500, "SIXTEEN_MAX_LINE_CHARS"),
        ("a.txt", b"a line\n" * 5001, "SIXTEEN_MAX_SONG_LINES"),
        ("a.mp3", b"ID3", "not read"),
        ("a.zip", b"PK not really", "damaged"),
        ("a.txt.gz", gzip.compress(TEXT.encode())[:-9], "damaged"),
        ("a.jsonl", b'{"lyrics": "cut sho', "not a JSON object"),
        ("a.jsonl", row(title="No words"), '"lyrics" field'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_serve_is_named_and_the_rest_goes_on(store, name, content, cause):
    with pytest.raises(SixteenError, match=f"Nothing was ingested. {name}.*{cause}"):
        send(store, {name: content}, "Me")
    assert Catalogues(store).all() == []
    [dropped] = send(store, {name: content, "Home.txt": TEXT.encode()}, "Me")["dropped"]
    assert dropped["source"].startswith(name)
    assert [song.verses for song in songs(store, "Me")] == [VERSES]


def test_a_song_needs_an_artist(store):
    with pytest.raises(SixteenError, match="--artist"):
        send(store, {"Home.txt": TEXT.encode()})


def test_only_a_change_makes_a_version_and_old_versions_stay(store):
    def changes(files):
        [report] = send(store, files, "Me")["artists"]
        return [report[field] for field in ("version", "songs", "added", "corrected", "unchanged")]

    assert changes({"Home.txt": TEXT.encode()}) == [1, 1, 1, 0, 0]
    assert changes({"Home.txt": TEXT.encode(), "Home copy.txt": TEXT.encode()}) == [1, 1, 0, 0, 2]
    assert changes({"Home.txt": TEXT.replace("dying", "broken").encode()}) == [2, 1, 0, 1, 0]
    assert changes({"Home.txt": OTHER.encode()}) == [3, 2, 1, 0, 0]  # a different song of the same name
    assert Catalogues(store).songs("Me", 1)[0].verses == VERSES


def test_a_name_given_with_several_artists_does_not_mix_them(store):
    report = send(store, {"a.jsonl": row(artist="Me", lyrics=TEXT) + row(artist="You", lyrics=OTHER)}, "me")
    assert [song.verses for song in songs(store, "Me")] == [VERSES]
    assert "it is by You" in report["dropped"][0]["reason"]


def test_an_upload_is_kept_as_it_came_and_its_name_is_no_path(store, tmp_path):
    upload = save_upload(store, [("../../../out.txt", io.BytesIO(b"\xff\0"))])
    [(name, path)] = upload_files(store, upload)
    assert (name, path.read_bytes()) == ("../../../out.txt", b"\xff\0")
    assert path.resolve().is_relative_to(store.root.resolve())


def test_the_limit_counts_unpacked_bytes(store, configure):
    configure(max_upload_bytes=10_000)
    with pytest.raises(LimitError, match="SIXTEEN_MAX_UPLOAD_BYTES"):
        send(store, {"a.zip": zipped({"Home.txt": TEXT, "b.txt": "la\n" * 4000})}, "Me")
    assert Catalogues(store).all() == []


@given(st.sampled_from(sorted(readers.READERS)), st.binary() | st.text().map(str.encode))
def test_any_bytes_give_a_song_or_a_reason(suffix, content):
    for item in readers.read(f"a{suffix}", content):
        assert item.reason if isinstance(item, Dropped) else "\0" not in item.lyrics
