import io
import json

import pytest

from services.ingest import editing, editions
from services.ingest.pipeline import ingest_folder, read_folder
from shared import uploads
from shared.catalogues import SONGS, Catalogues
from shared.errors import ConflictError, LimitError, NotFoundError, SixteenError
from shared.messages import TrainRequest
from shared.uploads import save_upload, upload_files

HOME = "The cafe's shut, I'm walking home\nWith half a verse and a dying phone"
PORCH = "The porch light hums, the street is bare\nI find my keys and climb the stair"
MARKET = "Sunday market, plums and thyme\nCounting change and keeping time"
HOOK = "Carry me over the hill tonight\nLeave me a plate and a little light"


def rows(*songs):
    return "\n".join(json.dumps(dict(zip(("artist", "title", "lyrics"), song, strict=True))) for song in songs)


def texts(song):
    return ["\n".join(verse) for verse in song.verses]


def test_a_song_needs_an_artist_and_is_not_kept_without_one(store, send):
    with pytest.raises(SixteenError, match="--artist"):
        send({"Home.txt": HOME})
    assert store.entries() == []


@pytest.mark.parametrize("name", ["Ann \U0001f469\u200d\U0001f3a8", "\ue000 Ann", "Ann\u202a"])
def test_an_artist_named_by_a_file_can_be_named_in_a_request(send, name):
    [row] = send({"a.jsonl": rows((name, "A", HOME))})["artists"]
    assert row["artist"].startswith("Ann")
    assert TrainRequest().validate({"artist": row["artist"]}) == {}


def test_only_a_change_makes_a_version_and_old_versions_stay(store, send):
    def changes(files, artist="JAY-B"):
        [report] = send(files, artist)["artists"]
        return [report[field] for field in ("version", "songs", "added", "corrected", "unchanged")]

    assert changes({"Home.txt": HOME}) == [1, 1, 1, 0, 0]
    assert changes({"Home.txt": HOME, "Home copy.txt": HOME}, "Jay B") == [1, 1, 0, 0, 2]
    assert changes({"Home.txt": HOME.replace("dying", "broken")}) == [2, 1, 0, 1, 0]
    assert changes({"Home.txt": MARKET}) == [3, 2, 1, 0, 0]  # a different song of the same name
    assert texts(Catalogues(store).songs("jayb", 1)[0]) == [HOME]


def test_ingesting_an_export_changes_nothing(store, send):
    send({"Home.txt": f"{HOME}\n[Hook]\n{HOOK}\n[Verse 2: Bo]\n{PORCH}\n[Hook]\n{HOOK}"}, "Ann")
    [again] = send({"a.jsonl": (Catalogues(store).folder("Ann", 1) / SONGS).read_bytes()})["artists"]
    assert (again["version"], again["unchanged"]) == (1, 1)


def test_a_name_given_with_several_artists_does_not_mix_them(send, songs_of):
    report = send({"a.jsonl": rows(("Me", "A", HOME), ("You", "B", MARKET), ("Me feat. You", "C", PORCH))}, "me")
    assert list(map(texts, songs_of("Me"))) == [[HOME], [PORCH]]
    assert "it is by You" in report["dropped"][0]["reason"]


@pytest.mark.parametrize(
    "voice", ["Annabel Lee", "ANNABEL LEE", "Ann", "Lee", "AL", "Anabel Lee", "Bo & Annabel Lee", "Both"]
)
def test_nicknames_are_not_guests(send, songs_of, voice):
    send(
        {"a.txt": f"[Verse 1: Annabel Lee]\n{HOME}\n[Verse 2: {voice}]\n{PORCH}\n[Verse 3: Bo]\n{MARKET}"},
        "Annabel Lee",
    )
    assert texts(songs_of("Annabel Lee")[0]) == [HOME, PORCH]


def test_a_guest_is_reported_and_an_alias_reclaims_them(store, send, songs_of):
    report = send({"a.txt": f"[Verse 1]\n{HOME}\n\n[Verse 2: Night Owl]\n{PORCH}"}, "Ann")
    assert report["artists"][0]["left_out"] == {"Night Owl": 2}
    assert {"source": "a.txt", "reason": "by a guest, Night Owl", "lines": 2} in report["trimmed"]

    [catalogue] = editing.alias(store, "ann", ["night owl"])["artists"]
    assert (catalogue["version"], catalogue["counted"], texts(songs_of("Ann")[0])) == (2, ["Night Owl"], [HOME, PORCH])
    send({"b.txt": f"[Night Owl]\n{MARKET}"}, "Ann")
    assert len(songs_of("Ann")) == 2
    editing.alias(store, "Ann", ["Night Owl"], guest=True)
    assert list(map(texts, songs_of("Ann"))) == [[HOME]]


def test_a_groups_members_are_not_its_guests(send, songs_of):
    first = f"Artist: The Crew f/ Cy\nTyped by: x\n\n[Ann]\n{HOME}\n\n[Bo]\n{PORCH}\n\n[Cy]\n{HOOK}"
    send({"a.jsonl": rows(("The Crew", "A", first), ("The Crew", "B", f"[Bo]\n{MARKET}"))})
    assert list(map(texts, songs_of("The Crew"))) == [[HOME, PORCH], [MARKET]]


def test_on_anothers_song_only_the_artists_own_verse_counts(send, songs_of):
    send({"Ann/a.txt": f"Artist: Bo f/ Ann\nSong: Stairs\n\n{HOME}\n\n[Ann]\n{PORCH}"})
    assert list(map(texts, songs_of("Ann"))) == [[PORCH]]


def test_the_other_names_in_a_file_are_aliases(send, songs_of):
    songs = [{"title": "A", "lyrics": f"[Verse 1: Ann]\n{HOME}\n[Verse 2: Night Owl]\n{PORCH}"}]
    send({"a.json": json.dumps({"name": "Ann", "alternate_names": ["Night Owl"], "songs": songs})})
    assert texts(songs_of("Ann")[0]) == [HOME, PORCH]


@pytest.mark.parametrize(
    "lyrics",
    [
        f"{HOME}\n\n{HOOK}\n\n{PORCH}\n\n{HOOK}",
        f"{HOME}\n[Hook]\n{HOOK}\n{HOOK}\n[Verse 2]\n{PORCH}\n[Hook]\n{HOOK.replace('tonight', 'tonight, yeah')}",
        f"{HOME}\n\nChorus:\n{HOOK}\n\nChorus\n\n{PORCH}\n\n[Skit]\nWho is it? It's only me",
    ],
)
def test_a_hook_is_kept_once_and_marked(send, songs_of, lyrics):
    send({"a.txt": lyrics}, "Me")
    [song] = songs_of("Me")
    assert (texts(song), song.hooks) == ([HOME, HOOK, PORCH], [1])


def test_a_remix_keeps_only_what_is_new(send, songs_of):
    remix = f"{HOME.replace('walking', 'walkin')}\n\n{MARKET}"
    report = send({"Home (Remix).txt": remix, "Home.txt": f"{HOME}\n\n{PORCH}", "Home (Live).txt": PORCH}, "Me")
    assert {song.title: texts(song) for song in songs_of("Me")} == {"Home": [HOME, PORCH], "Home (Remix)": [MARKET]}
    assert report["dropped"] == [{"source": "Home (Live).txt", "reason": "the catalogue already has all its verses"}]


def test_verses_that_only_echo_each_other_both_stay(send, songs_of):
    echo = HOME.replace("home", "back").replace("phone", "pack")
    send({"a.txt": f"{HOME}\n\n{echo}"}, "Me")
    assert texts(songs_of("Me")[0]) == [HOME, echo]


def test_too_little_text_says_how_much_is_needed(send):
    assert "at least 200" in send({"a.txt": HOME}, "Me")["notices"][0]


def test_a_failure_leaves_every_catalogue_as_it_was(store, send, monkeypatch):
    send({"a.txt": HOME}, "Me")
    before, write = Catalogues(store).all(), editions.Edition.write

    def fail_on_the_second(edition, *arguments):
        if edition.artist == "You":
            raise OSError("No space left on device")
        return write(edition, *arguments)

    monkeypatch.setattr(editions.Edition, "write", fail_on_the_second)
    with pytest.raises(OSError, match="No space"):
        send({"a.jsonl": rows(("Me", "B", PORCH), ("You", "C", MARKET))})
    assert Catalogues(store).all() == before


def test_an_upload_is_kept_as_it_came_and_its_name_is_no_path(store):
    upload = save_upload(store, [("../../../out.txt", io.BytesIO(b"\xff\0"))])
    [(name, path)] = upload_files(store, upload)
    assert (name, path.read_bytes()) == ("../../../out.txt", b"\xff\0")
    assert path.resolve().is_relative_to(store.root.resolve())


def test_songs_are_deleted_by_title_or_id(store, send, songs_of):
    send({"Home.txt": HOME, "Home (Live).txt": HOME + "\nGood night", "a/Two.txt": PORCH, "b/Two.txt": MARKET}, "Me")
    with pytest.raises(NotFoundError, match="Did you mean 'Home'"):
        editing.delete_songs(store, "Me", ["Hone"])
    with pytest.raises(ConflictError, match="by its id"):
        editing.delete_songs(store, "Me", ["Two"])
    editing.delete_songs(store, "Me", ["home", "Home (Live)", songs_of("Me")[-1].id])
    assert list(map(texts, songs_of("Me"))) == [[PORCH]]
    with pytest.raises(ConflictError, match="artists delete"):
        editing.delete_songs(store, "Me", ["Two"])


def test_an_upload_that_was_never_read_to_its_end_does_not_stay(store, send, configure, monkeypatch):
    configure(max_upload_bytes=20)
    with pytest.raises(LimitError):
        send({"a.txt": HOME})
    assert store.entries() == []

    configure(max_upload_bytes=10_000)
    send({"b.txt": MARKET}, "You")
    kept = store.entries()
    for artist in ("Me", None):  # as if their jobs had been cancelled
        uploads.save_upload(store, [("a.txt", io.BytesIO(HOME.encode()))], artist)
    editing.delete_artist(store, "me")
    uploads.remove_unread(store)
    assert len(store.entries()) == len(kept) + 1
    monkeypatch.setattr(uploads, "age", lambda manifest: 26 * 3600)
    uploads.remove_unread(store)
    assert store.entries() == kept


def test_deleting_an_artist_leaves_none_of_their_words_and_all_of_others(store, send, songs_of):
    send({"a.jsonl": rows(("Me", "A", HOME), ("You", "B", MARKET))})
    send({"again.txt": HOME}, "ME")
    assert not editing.delete_artist(store, "me")
    assert not any(b"dying phone" in file.read_bytes() for file in store.root.rglob("*") if file.is_file())
    assert [row["artist"] for row in Catalogues(store).all()] == ["You"]
    send({"b.txt": PORCH}, "You")
    assert list(map(texts, songs_of("You"))) == [[MARKET], [PORCH]]


def test_a_folder_read_without_a_store_gives_the_songs_that_ingesting_it_would(store, tmp_path):
    (folder := tmp_path / "Me").mkdir()
    with pytest.raises(NotFoundError, match="no lyrics"):
        read_folder(folder)
    (folder / "Home.txt").write_text(f"{HOME}\n[Verse 2: Bo]\n{PORCH}")
    (folder / "more.jsonl").write_text(rows(("Zed", "A", MARKET), ("Ann", "B", HOOK), ("Me", "Home (Live)", HOME)))
    songs = read_folder(folder)
    assert [(song.artist, texts(song)) for song in songs] == [("Ann", [HOOK]), ("Me", [HOME]), ("Zed", [MARKET])]
    assert ingest_folder(store, folder) == songs
