import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from shared.errors import ConflictError, DamagedError, DiskFullError, InternalError, SixteenError, UnavailableError
from shared.storage import bucket as s3_storage
from shared.store import FORMAT, MANIFEST, Store, read_manifest
from sixteen.backup import back_up, restore


def add(store, text):
    with store.draft() as draft:
        (draft / "text").write_text(text)
        return store.append(draft, "notes", {})


@pytest.fixture
def bucket(s3, configure, tmp_path):
    configure(**s3, home=tmp_path / "one")
    return Store()


@pytest.fixture(params=["store", "bucket"])
def either(request):
    return request.getfixturevalue(request.param)


def test_racing_writers_each_get_a_version_of_their_own(either):
    store = either
    with ThreadPoolExecutor(8) as pool:
        versions = list(pool.map(lambda number: add(store, str(number)), range(12)))
    assert sorted(versions) == store.versions("notes") == list(range(1, 13))
    for number, version in enumerate(versions):
        assert (store.folder(f"notes/{version}") / "text").read_text() == str(number)
        assert store.manifest(f"notes/{version}")["version"] == version


def test_an_entry_is_written_once(either):
    store = either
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


def test_entries_nest_and_go_together_whatever_their_names(either):
    for artist in ("beyoncé", "112", "東京"):
        parent = f"artists/{artist}/models"
        for entry in (f"{parent}/1", f"{parent}/1/inner", f"{parent}/10"):
            with either.draft() as draft:
                (draft / "text").write_text(entry)
                assert either.publish(draft, entry, {"artist": artist})
        assert artist in either.names("artists")
        assert either.versions(parent) == [1, 10]
        assert (either.folder(f"{parent}/1/inner") / "text").read_text() == f"{parent}/1/inner"
        assert read_manifest(either.folder(f"{parent}/1")) == either.manifest(f"{parent}/1")
        either.remove(f"{parent}/1")
        assert (either.entries(), either.latest(parent)) == ([f"{parent}/10"], 10)
        either.remove(f"artists/{artist}")
        either.remove(f"artists/{artist}")
        assert (either.entries(), either.versions(parent), either.exists(f"{parent}/10")) == ([], [], False)


def test_an_altered_file_is_found_and_an_entry_without_checksums_passes(store):
    add(store, "first")
    store.verify("notes/1")
    (store.folder("notes/1") / "text").write_text("worse")
    with pytest.raises(DamagedError, match="notes/1/text is damaged"):
        store.verify("notes/1")
    (store.folder("notes/1") / MANIFEST).write_text(json.dumps({"format": 1}))
    store.verify("notes/1")


def test_a_nearly_full_disk_takes_a_promotion_but_no_files(store, configure):
    configure(min_free_bytes=2**59)
    with pytest.raises(DiskFullError, match="SIXTEEN_MIN_FREE_BYTES"):
        add(store, "x")
    store.mark("promotions/1", {})
    assert store.entries() == ["promotions/1"]


def test_a_hosts_copies_follow_the_bucket(bucket, configure, tmp_path):
    configure(home=tmp_path / "two")
    other = Store()
    add(bucket, "first")
    (other.folder("notes/1") / "text").write_text("spoiled")
    other.verify("notes/1")
    assert (other.folder("notes/1") / "text").read_text() == "first"

    bucket.remove("notes")
    add(bucket, "again")
    assert (other.folder("notes/1") / "text").read_text() == "again"
    other.tidy()
    assert [file.read_text() for file in other.root.rglob("text")] == ["again"]


def test_files_that_were_never_published_are_collected(bucket, monkeypatch):
    add(bucket, "first")
    with bucket.storage._s3() as s3:
        s3.put("files/notes/2/abandoned/text", b"half")
        assert bucket.versions("notes") == [1]
        bucket.collect()
        assert len(s3.list("files/").collect()) == 2
        monkeypatch.setattr(s3_storage, "ABANDONED_AFTER", -60)
        bucket.collect()
        assert len(s3.list("files/").collect()) == 1
    assert (bucket.folder("notes/1") / "text").read_text() == "first"


def test_a_bucket_that_refuses_is_explained(bucket, configure):
    configure(s3_secret="mistyped")
    with pytest.raises(UnavailableError, match="SIXTEEN_S3_") as raised:
        Store().latest("bases")
    assert "mistyped" not in str(raised.value)
    configure(s3_secret="")
    with pytest.raises(SixteenError, match="SIXTEEN_S3_SECRET"):
        Store().latest("bases")


def backup_of(store):
    back_up(store, file := io.BytesIO())
    return file


def contents(store):
    files = ((entry, file) for entry in store.entries() for file in store.folder(entry).iterdir())
    return {(entry, file.name): file.read_bytes() for entry, file in files if file.is_file()}


def test_a_backup_moves_a_store_into_a_bucket_and_back(trained_copy, bucket, store):
    expected = contents(trained_copy)
    trained_copy.mark("checkpoints/job/fit/1", {})
    assert restore(bucket, backup_of(trained_copy)) == {"entries": len({e for e, _ in expected}), "damaged": []}
    restore(store, backup := backup_of(bucket))
    store.remove("artists/trap/promotions")  # as if it had been interrupted
    restore(store, backup)
    assert contents(store) == expected


def test_a_restore_replaces_nothing_and_trusts_no_damaged_backup(store, tmp_path):
    add(store, "first")
    (store.folder("notes/1") / "text").write_text("worse")
    whole, target = backup_of(store).getvalue(), Store(tmp_path / "target")
    with zipfile.ZipFile(climbing := io.BytesIO(whole), "a") as archive:
        archive.writestr("notes/1/../../../outside", "x")
    middle = whole.index(b"notes/1/text") + 34
    for spoiled in (whole[:-30], whole[:middle] + b"??" + whole[middle + 2 :], climbing.getvalue(), b""):
        with pytest.raises(SixteenError, match="damaged, or is not"):
            restore(target, io.BytesIO(spoiled))
        assert target.entries() == []
    add(target, "mine")
    with pytest.raises(ConflictError, match="empty home"):
        restore(target, io.BytesIO(whole))
    assert restore(Store(tmp_path / "empty"), io.BytesIO(whole))["damaged"] == ["notes/1"]
