"""The store: a folder of entries that are written once, appear whole, and carry a manifest."""

import contextlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from shared.errors import ConflictError, InternalError
from shared.settings import settings

FORMAT = 1
MANIFEST = "manifest.json"
_ABANDONED_AFTER = 24 * 3600  # seconds

Json = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_manifest(folder: Path, manifest: Json) -> None:
    (folder / MANIFEST).write_text(json.dumps({**manifest, "format": FORMAT, "created": now()}, indent=1))


def read_manifest(folder: Path) -> Json:
    try:
        manifest: Json = json.loads((folder / MANIFEST).read_bytes())
    except ValueError as error:
        raise InternalError(f"{folder / MANIFEST} is damaged. Restore it from a backup.") from error
    if manifest["format"] > FORMAT:
        raise ConflictError(f"{folder} was written by a later Sixteen. Upgrade Sixteen to open it.")
    return manifest


class Store:
    """Entries are named by paths such as `artists/nas/catalogues/3`; numbered siblings are versions."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = root or settings().home / "store"

    def folder(self, entry: str) -> Path:
        return self.root / entry

    def exists(self, entry: str) -> bool:
        return (self.folder(entry) / MANIFEST).exists()

    def manifest(self, entry: str) -> Json:
        return read_manifest(self.folder(entry))

    def names(self, parent: str) -> list[str]:
        return sorted(path.name for path in self.folder(parent).glob("[!.]*/"))

    def versions(self, parent: str) -> list[int]:
        return sorted(int(name) for name in self.names(parent) if name.isdecimal())

    def latest(self, parent: str) -> int:
        """The highest version, or 0 where there is none."""
        return max(self.versions(parent), default=0)

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """A scratch folder to fill and publish. Whatever is not published is removed."""
        drafts = self.root / "drafts"
        for left in drafts.glob("*"):  # by a process that was killed
            with contextlib.suppress(FileNotFoundError):
                if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                    shutil.rmtree(left)
        folder = drafts / uuid.uuid4().hex
        folder.mkdir(parents=True, mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self, draft: Path, entry: str, manifest: Json) -> bool:
        """Makes a draft appear as `entry`. False, with nothing changed, if another writer took that name."""
        write_manifest(draft, manifest)
        for path in [*draft.iterdir(), draft]:
            _sync(path)
        target = self.folder(entry)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.rename(target)
        except OSError:
            if self.exists(entry):
                return False
            raise
        _sync(target.parent)
        return True

    def mark(self, entry: str, manifest: Json) -> None:
        """Publishes an entry that is only a manifest, unless it exists."""
        with self.draft() as draft:
            self.publish(draft, entry, manifest)

    def remove(self, entry: str) -> None:
        """An entry and all under it disappear at once."""
        with self.draft() as bin_, contextlib.suppress(FileNotFoundError):
            self.folder(entry).rename(bin_ / "removed")

    def append(self, draft: Path, parent: str, manifest: Json) -> int:
        """Publishes a draft as the next version under `parent`, and returns its number."""
        while True:
            version = self.latest(parent) + 1
            if self.publish(draft, f"{parent}/{version}", {**manifest, "version": version}):
                return version
