"""The store: entries that are written once, appear whole, and carry a manifest."""

import contextlib
import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from shared.errors import ConflictError, DamagedError
from shared.settings import settings
from shared.storage import ABANDONED_AFTER, MANIFEST, Storage, files_in
from shared.storage.folder import DRAFTS, Folder

FORMAT = 1

Json = dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def age(manifest: Json) -> float:
    """In seconds."""
    return time.time() - datetime.fromisoformat(manifest["created"]).timestamp()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, manifest: Json) -> None:
    (folder / MANIFEST).write_text(json.dumps({**manifest, "format": FORMAT, "created": now()}, indent=1))


def _parsed(text: bytes, place: object) -> Json:
    try:
        manifest: Json = json.loads(text)
        later = manifest["format"] > FORMAT
    except (ValueError, LookupError, TypeError) as error:
        raise DamagedError(f"{place}/{MANIFEST} is damaged. Restore it from a backup.") from error
    if later:
        raise ConflictError(f"{place} was written by a later Sixteen. Upgrade Sixteen to open it.")
    return manifest


def read_manifest(folder: Path) -> Json:
    return _parsed((folder / MANIFEST).read_bytes(), folder)


def altered_files(folder: Path) -> list[str]:
    """Those of an entry that are gone, or are not as they were published."""
    sums = read_manifest(folder).get("sha256", {})
    return [name for name, known in sums.items() if not (folder / name).is_file() or _checksum(folder / name) != known]


class Store:
    """Entries are named by paths such as `artists/nas/catalogues/3`; numbered siblings are versions."""

    def __init__(self, root: Path | None = None) -> None:
        """With SIXTEEN_STORE set, the default root holds only this host's drafts and copies."""
        chosen = settings()
        default = chosen.home / ("cache" if chosen.store else "store")
        self.root = root or default
        self.storage: Storage = Folder(self.root)
        if chosen.store and self.root == default:
            from shared.storage.bucket import Bucket  # which one machine is spared

            self.storage = Bucket(self.root, chosen)

    def folder(self, entry: str) -> Path:
        """On this host, with the entry's own files. An entry within it has a folder of its own."""
        return self.storage.folder(entry)

    def exists(self, entry: str) -> bool:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            self.storage.read(entry)
            return True
        return False

    def manifest(self, entry: str) -> Json:
        return _parsed(self.storage.read(entry), entry)

    def names(self, parent: str) -> list[str]:
        return sorted(self.storage.names(parent))

    def versions(self, parent: str) -> list[int]:
        return sorted(self.storage.versions(parent))

    def latest(self, parent: str) -> int:
        """The highest version, or 0 where there is none."""
        return max(self.storage.versions(parent), default=0)

    def entries(self) -> list[str]:
        """Every one, each before those within it."""
        return sorted(self.storage.entries())

    def verify(self, entry: str) -> None:
        """Raises unless the entry's files are as they were published."""
        if altered_files(self.folder(entry)):
            self.storage.evict(entry)
            if altered := altered_files(self.folder(entry)):
                raise DamagedError(f"{entry}/{altered[0]} is damaged. Restore it from a backup, or train again.")

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """A scratch folder to fill and publish. Whatever is not published is removed."""
        folder = self.root / DRAFTS / uuid.uuid4().hex
        folder.mkdir(parents=True, mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self, draft: Path, entry: str, manifest: Json) -> bool:
        """Makes a draft appear as `entry`. False, with nothing changed, if another writer took that name."""
        sums = {name: _checksum(path) for name, path in files_in(draft).items()}
        write_manifest(draft, manifest | ({"sha256": sums} if sums else {}))
        return self.storage.put(draft, entry)

    def mark(self, entry: str, manifest: Json) -> None:
        """Publishes an entry that is only a manifest, unless it exists."""
        with self.draft() as draft:
            self.publish(draft, entry, manifest)

    def remove(self, entry: str) -> None:
        """With all under it."""
        self.storage.remove(entry)

    def append(self, draft: Path, parent: str, manifest: Json, after: int = 0) -> int:
        """Publishes a draft as the next version under `parent`, above `after` too, and returns its number."""
        while True:
            version = max(self.latest(parent), after) + 1
            if self.publish(draft, f"{parent}/{version}", {**manifest, "version": version}):
                return version

    def tidy(self) -> None:
        """Clears this host of the drafts that killed processes left, and of its copies of entries that are gone."""
        for left in (self.root / DRAFTS).glob("*"):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - left.stat().st_mtime > ABANDONED_AFTER:
                    shutil.rmtree(left)
        self.storage.tidy()

    def collect(self) -> None:
        """Clears the store of the files that killed processes were publishing."""
        self.storage.collect()
