import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from shared.errors import ConflictError, InternalError
from shared.store import FORMAT, MANIFEST


def add(store, text):
    with store.draft() as draft:
        (draft / "text").write_text(text)
        return store.append(draft, "notes", {})


def test_racing_writers_each_get_a_version_of_their_own(store):
    with ThreadPoolExecutor(8) as pool:
        versions = list(pool.map(lambda number: add(store, str(number)), range(24)))
    assert sorted(versions) == store.versions("notes") == list(range(1, 25))
    for number, version in enumerate(versions):
        assert (store.folder(f"notes/{version}") / "text").read_text() == str(number)
        assert store.manifest(f"notes/{version}")["version"] == version


def test_an_entry_is_written_once(store):
    add(store, "first")
    with store.draft() as draft:
        (draft / "text").write_text("second")
        assert not store.publish(draft, "notes/1", {})
    assert (store.folder("notes/1") / "text").read_text() == "first"


def test_work_that_fails_leaves_nothing(store):
    def fail():
        with store.draft() as draft:
            (draft / "text").write_text("half")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        fail()
    assert [path.name for path in store.root.rglob("*")] == ["drafts"]


def test_a_later_format_is_refused_by_name(store):
    add(store, "x")
    (store.folder("notes/1") / MANIFEST).write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(ConflictError, match="Upgrade Sixteen"):
        store.manifest("notes/1")


def test_a_damaged_manifest_is_named(store):
    add(store, "x")
    (store.folder("notes/1") / MANIFEST).write_text('{"form')
    with pytest.raises(InternalError, match=r"notes/1/manifest\.json is damaged"):
        store.manifest("notes/1")
