"""A store in a folder. An entry is a folder, and appears by one rename."""

import contextlib
import os
import shutil
import uuid
from pathlib import Path

from shared.disk import check_room
from shared.storage import MANIFEST, files_in

DRAFTS = "drafts"


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def folder(self, entry: str) -> Path:
        return self.root / entry

    def read(self, entry: str) -> bytes:
        return (self.root / entry / MANIFEST).read_bytes()

    def names(self, parent: str) -> list[str]:
        with contextlib.suppress(FileNotFoundError), os.scandir(self.root / parent) as items:
            return [item.name for item in items if item.is_dir() and item.name[0] != "."]
        return []

    def versions(self, parent: str) -> list[int]:
        return [int(name) for name in self.names(parent) if name.isdecimal()]

    def entries(self) -> list[str]:
        folders = (Path(folder).relative_to(self.root) for folder, _, files in os.walk(self.root) if MANIFEST in files)
        return [folder.as_posix() for folder in folders if folder.parts[0] != DRAFTS]

    def put(self, draft: Path, entry: str) -> bool:
        if files_in(draft):  # a promotion or a rollback takes no room to speak of
            check_room(draft)
        for path in [*draft.rglob("*"), draft]:
            _sync(path)
        target = self.root / entry
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.rename(target)
        except OSError:
            if (target / MANIFEST).exists():
                return False
            raise
        _sync(target.parent)
        return True

    def remove(self, entry: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            (self.root / DRAFTS).mkdir(mode=0o700, exist_ok=True)
            shutil.rmtree((self.root / entry).rename(self.root / DRAFTS / uuid.uuid4().hex))

    def evict(self, entry: str) -> None:
        """There are no copies."""

    def tidy(self) -> None:
        """There are no copies."""

    def collect(self) -> None:
        """Nothing but a draft is ever half written."""
