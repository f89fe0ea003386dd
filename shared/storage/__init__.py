"""Where a store's entries lie: in a folder, or in an S3 bucket."""

from pathlib import Path
from typing import Protocol

MANIFEST = "manifest.json"
ABANDONED_AFTER = 24 * 3600  # seconds, for what a killed process left half done


def files_in(folder: Path) -> dict[str, Path]:
    """A draft's files by name, without its manifest."""
    found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path for name, path in found.items() if name != MANIFEST}


class Storage(Protocol):
    """`Store` has the meaning of each of these."""

    def folder(self, entry: str) -> Path: ...

    def read(self, entry: str) -> bytes:
        """Its manifest. Raises FileNotFoundError where there is none."""

    def names(self, parent: str) -> list[str]: ...

    def versions(self, parent: str) -> list[int]: ...

    def entries(self) -> list[str]: ...

    def put(self, draft: Path, entry: str) -> bool: ...

    def remove(self, entry: str) -> None: ...

    def evict(self, entry: str) -> None:
        """Drops this host's copy of an entry, if that is only a copy."""

    def tidy(self) -> None: ...

    def collect(self) -> None: ...
