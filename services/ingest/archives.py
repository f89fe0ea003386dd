"""Opens zip and gzip files in memory, so that no name in one ever becomes a path."""

import contextlib
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from services.ingest.raw import Dropped
from shared.errors import LimitError

_MAX_DEPTH = 4
_SYSTEM_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")
_DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_UNREADABLE = "the archive is damaged or locked; pack it again"


def _hidden(name: str) -> bool:
    """What an operating system leaves in a folder."""
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name.startswith(("._", "~$")) or path.name in _SYSTEM_FILES


class Unpacker:
    """Yields the files of one upload, and refuses it once they come to more than `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self.limit = self.left = limit
        self.share = 0.0  # of the outermost zip

    def _spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise LimitError(
                f"The upload unpacks to more than {self.limit:,} bytes (SIXTEEN_MAX_UPLOAD_BYTES). Send it in parts."
            )

    def _read(self, stream: IO[bytes] | gzip.GzipFile) -> bytes:
        content = io.BytesIO()
        while chunk := stream.read(1 << 20):
            self._spend(content.write(chunk))
        return content.getvalue()

    def _document(self, content: bytes) -> bytes:
        """Office files are zips too, which their readers will unpack."""
        with contextlib.suppress(*_DAMAGED), zipfile.ZipFile(io.BytesIO(content)) as archive:
            self._spend(sum(member.file_size for member in archive.infolist()))
        return content

    def files(self, name: str, stream: IO[bytes], depth: int = 0) -> Iterator[tuple[str, bytes] | Dropped]:
        if _hidden(name):
            return
        suffix = PurePosixPath(name).suffix.lower()
        try:
            if suffix in (".docx", ".xlsx"):
                yield name, self._document(self._read(stream))
            elif suffix not in (".zip", ".gz"):
                yield name, self._read(stream)
            elif depth == _MAX_DEPTH:
                yield Dropped(name, "it is packed inside too many archives; unpack it first")
            elif suffix == ".gz":
                with gzip.GzipFile(fileobj=stream) as packed:
                    content = self._read(packed)
                self.left += len(content)  # counted when it is read again
                yield from self.files(name[:-3], io.BytesIO(content), depth + 1)
            else:
                yield from self._members(io.BytesIO(self._read(stream)) if depth else stream, depth)
        except _DAMAGED:
            yield Dropped(name, _UNREADABLE)

    def _members(self, stream: IO[bytes], depth: int) -> Iterator[tuple[str, bytes] | Dropped]:
        with zipfile.ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            for index, member in enumerate(members):
                if not depth:
                    self.share = index / len(members)
                name = member.filename.replace("\\", "/")
                try:
                    with archive.open(member) as packed:
                        yield from self.files(name, packed, depth + 1)
                except _DAMAGED:
                    yield Dropped(name, _UNREADABLE)
