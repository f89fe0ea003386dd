"""A store in an S3 bucket, with a copy on this host of each entry that is in use.

A writer uploads to `files/ENTRY/ID/`, with an ID of its own. The entry appears when `entries/ENTRY.json`, which holds
that ID and the manifest, is created by a conditional PUT: of two writers, the server lets one win.
"""

import contextlib
import functools
import json
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from obstore.exceptions import AlreadyExistsError, BaseError
from obstore.store import S3Store

from shared.errors import SixteenError, UnavailableError
from shared.settings import Settings
from shared.storage import ABANDONED_AFTER, MANIFEST, files_in
from shared.storage.folder import DRAFTS

_UNUSED_AFTER = 7 * 24 * 3600  # seconds, for a copy


@functools.cache
def _connect(chosen: Settings) -> S3Store:
    # Without keys, the library would go looking for some on the network.
    if not (chosen.store.startswith("s3://") and chosen.s3_key and chosen.s3_secret):
        raise SixteenError("SIXTEEN_STORE must be s3://BUCKET/PREFIX, with SIXTEEN_S3_KEY and SIXTEEN_S3_SECRET set.")
    options: dict[str, Any] = {"endpoint": chosen.s3_endpoint} if chosen.s3_endpoint else {}
    return S3Store.from_url(
        chosen.store,
        region=chosen.s3_region,
        access_key_id=chosen.s3_key,
        secret_access_key=chosen.s3_secret,
        client_options={"allow_http": chosen.s3_endpoint.startswith("http://"), "timeout": timedelta(minutes=10)},
        retry_config={
            "max_retries": 20,
            "retry_timeout": timedelta(seconds=15),
            "backoff": {"init_backoff": timedelta(seconds=0.2), "max_backoff": timedelta(seconds=2), "base": 2},
        },
        **options,
    )


def _entry_of(key: str) -> str:
    return key.removeprefix("entries/").removesuffix(".json")


class Bucket:
    def __init__(self, root: Path, chosen: Settings) -> None:
        self._chosen, self._copies, self._drafts = chosen, root / "copies", root / DRAFTS

    @contextlib.contextmanager
    def _s3(self) -> Iterator[S3Store]:
        try:
            yield _connect(self._chosen)
        except BaseError as error:
            raise UnavailableError(
                f"The store at {self._chosen.store} cannot be used. Check its server, its bucket and the SIXTEEN_S3_ "
                f"settings. ({str(error).splitlines()[0][:300]})"
            ) from error

    def _head(self, entry: str) -> dict[str, Any]:
        with self._s3() as s3:
            return dict(json.loads(bytes(s3.get(f"entries/{entry}.json").bytes())))

    def _id(self, entry: str) -> str | None:
        with contextlib.suppress(FileNotFoundError):
            return str(self._head(entry)["id"])
        return None

    def _keys(self, prefix: str) -> list[str]:
        with self._s3() as s3:
            return [item["path"] for item in s3.list(prefix).collect()]

    def _delete(self, keys: list[str]) -> None:
        with self._s3() as s3:
            s3.delete(keys)

    def _fetch(self, entry: str, head: dict[str, Any]) -> None:
        for folder in (self._copies, self._drafts):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._drafts) as scratch, self._s3() as s3:
            (files := Path(scratch, "copy", "files")).mkdir(parents=True)
            (files.parent / "entry").write_bytes(entry.encode())
            (files / MANIFEST).write_bytes(head["manifest"].encode())
            for name in head["files"]:
                (files / name).parent.mkdir(parents=True, exist_ok=True)
                with (files / name).open("wb") as file:
                    file.writelines(s3.get(f"files/{entry}/{head['id']}/{name}").stream())
                    file.flush()
                    os.fsync(file.fileno())
            try:
                files.parent.rename(self._copies / head["id"])
            except OSError:
                if not (self._copies / head["id"]).exists():  # else another process was quicker
                    raise

    def folder(self, entry: str) -> Path:
        try:
            head = self._head(entry)
        except FileNotFoundError:
            return self._copies / "missing" / entry
        if not (copy := self._copies / head["id"]).exists():
            self._fetch(entry, head)
        copy.touch()
        return Path(copy, "files")

    def read(self, entry: str) -> bytes:
        return str(self._head(entry)["manifest"]).encode()

    def _children(self, parent: str) -> tuple[list[str], list[str]]:
        """Its entries, and the names that have entries below them. Some servers list the latter even when emptied."""
        with self._s3() as s3:
            found = s3.list_with_delimiter(f"entries/{parent}/")
        entries = [_entry_of(item["path"]).rpartition("/")[2] for item in found["objects"]]
        return entries, [prefix.rpartition("/")[2] for prefix in found["common_prefixes"]]

    def names(self, parent: str) -> list[str]:
        return list({name for names in self._children(parent) for name in names})

    def versions(self, parent: str) -> list[int]:
        return [int(name) for name in self._children(parent)[0] if name.isdecimal()]

    def entries(self) -> list[str]:
        return [_entry_of(key) for key in self._keys("entries/") if key.endswith(".json")]

    def put(self, draft: Path, entry: str) -> bool:
        own, files = uuid.uuid4().hex, files_in(draft)
        head = {"id": own, "files": list(files), "manifest": (draft / MANIFEST).read_text()}
        keys = {f"files/{entry}/{own}/{name}": path for name, path in files.items()}
        with self._s3() as s3:
            for key, path in keys.items():
                s3.put(key, path)
            try:
                s3.put(f"entries/{entry}.json", json.dumps(head).encode(), mode="create")
            except AlreadyExistsError:
                if self._id(entry) != own:  # else a retry has met its own first try
                    self._delete(list(keys))
                    return False
        return True

    def remove(self, entry: str) -> None:
        self.evict(entry)
        self._delete([f"entries/{entry}.json", *self._keys(f"entries/{entry}/")])
        self._delete(self._keys(f"files/{entry}/"))

    def _drop(self, copy: Path) -> None:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(copy.rename(self._drafts / uuid.uuid4().hex))

    def evict(self, entry: str) -> None:
        if own := self._id(entry):
            self._drop(self._copies / own)

    def tidy(self) -> None:
        for copy in self._copies.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                unused = time.time() - copy.stat().st_mtime > _UNUSED_AFTER
                if unused or self._id((copy / "entry").read_bytes().decode()) != copy.name:
                    self._drop(copy)

    def collect(self) -> None:
        with self._s3() as s3:
            stored = s3.list("files/").collect()
        old = [item["path"] for item in stored if time.time() - item["last_modified"].timestamp() > ABANDONED_AFTER]
        live = set(map(self._id, self.entries())) if old else set()
        self._delete([key for key in old if live.isdisjoint(key.split("/"))])
