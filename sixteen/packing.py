"""Packs the files and folders named on the command line into one upload."""

import os
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from shared.errors import LimitError
from shared.settings import settings


def _fail(error: OSError) -> None:
    raise error


def _files(path: Path) -> Iterator[tuple[str, Path]]:
    """A folder keeps its own name, which may be the artist's. Hidden files and folders in it are passed over."""
    if not path.is_dir():
        yield path.name, path
        return
    top, seen = Path(os.path.abspath(path)), set()  # noqa: PTH100 (resolving would swap a link's name for its target's)
    for folder, folders, names in os.walk(top, onerror=_fail, followlinks=True):
        seen.add(Path(folder).resolve())
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(folder, name).resolve() not in seen)
        for file in (Path(folder, name) for name in sorted(names) if name[0] != "."):
            if file.is_file():
                yield file.relative_to(top.parent).as_posix(), file


def pack(paths: Iterable[Path], target: IO[bytes]) -> None:
    files, limit = [file for path in paths for file in _files(path)], settings().max_upload_bytes
    if (size := sum(file.stat().st_size for _, file in files)) > limit:
        raise LimitError(
            f"These files hold {size:,} bytes, and an upload may hold {limit:,} (SIXTEEN_MAX_UPLOAD_BYTES). "
            "Ingest them in parts, and without any audio."
        )
    # The warning is of two files that share a name, which is allowed.
    with zipfile.ZipFile(target, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, file in files:
            archive.writestr(os.fsencode(name).decode(errors="replace"), file.read_bytes())
    target.seek(0)
