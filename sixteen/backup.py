"""A backup is a zip of the store's entries, laid out as a folder store is, whichever kind it came from."""

import collections
import contextlib
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from shared import checkpoints, schedule
from shared.errors import ConflictError, DamagedError, SixteenError
from shared.storage import MANIFEST
from shared.storage.folder import DRAFTS
from shared.store import Json, Store, altered_files, read_manifest

_TRANSIENT = (checkpoints.ROOT, schedule.LOG, DRAFTS)  # they belong to jobs, which a backup does not hold
_MARK = b"Sixteen backup 1"


def _lasting(store: Store) -> list[str]:
    """Listed until two listings agree, so that no promotion is caught without its model."""
    before = None
    while (entries := [entry for entry in store.entries() if entry.partition("/")[0] not in _TRANSIENT]) != before:
        before = entries
    return entries


def _is_damaged(folder: Path) -> bool:
    with contextlib.suppress(DamagedError):
        return bool(altered_files(folder))
    return True


def _files(store: Store, entry: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Not those of the entries within it."""
    folder = store.folder(entry)
    names = {path.name for path in folder.iterdir() if path.is_file()}
    with contextlib.suppress(DamagedError):
        names |= {name for name in read_manifest(folder).get("sha256", ()) if (folder / name).is_file()}
    for name in sorted(names | {MANIFEST}):
        with (folder / name).open("rb") as file:
            yield name, file


def back_up(store: Store, target: IO[bytes]) -> Json:
    """Safe while the services run. A damaged entry is kept as it is, and named."""
    if not (entries := _lasting(store)):
        raise SixteenError(f"The store is empty, so there is nothing to back up. Check SIXTEEN_HOME ({store.root}).")
    damaged = []
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for entry in entries:
            try:
                damaged += [entry] * _is_damaged(store.folder(entry))
                for name, file in _files(store, entry):
                    with archive.open(f"{entry}/{name}", "w", force_zip64=True) as copy:
                        shutil.copyfileobj(file, copy)
            except FileNotFoundError as error:
                raise ConflictError(f"{entry} was deleted while it was being backed up. Try again.") from error
        archive.comment = _MARK  # last, so that a backup that failed is never taken for a whole one
    return {"entries": len(entries), "damaged": damaged}


def _contents(archive: zipfile.ZipFile) -> dict[str, list[str]]:
    """Each entry's members."""
    paths = list(map(PurePosixPath, archive.namelist()))
    if archive.comment != _MARK or any(path.is_absolute() or ".." in path.parts for path in paths) or archive.testzip():
        raise zipfile.BadZipFile
    entries, members = {path.parent for path in paths if path.name == MANIFEST}, collections.defaultdict(list)
    for path in paths:
        if not (owner := next((folder for folder in path.parents[:-1] if folder in entries), None)):
            raise zipfile.BadZipFile
        members[str(owner)].append(str(path.relative_to(owner)))
    return members


def _restore(store: Store, archive: zipfile.ZipFile) -> Json:
    contents, present, damaged = _contents(archive), _lasting(store), []
    for entry in present:
        if entry not in contents or store.storage.read(entry) != archive.read(f"{entry}/{MANIFEST}"):
            raise ConflictError(
                f"The store holds {entry}, which is not from this backup. Restore into an empty home or bucket."
            )
    # A model serves only once all that it needs is in place.
    for entry in sorted(contents.keys() - set(present), key=lambda entry: ("/promotions/" in entry, entry)):
        with store.draft() as draft:
            for name in contents[entry]:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(f"{entry}/{name}") as file, (draft / name).open("wb") as copy:
                    shutil.copyfileobj(file, copy)
            damaged += [entry] * _is_damaged(draft)
            store.storage.put(draft, entry)
    return {"entries": len(contents), "damaged": damaged}


def restore(store: Store, source: IO[bytes]) -> Json:
    """Checks the whole backup before it writes. It replaces nothing, and can be run again after an interruption."""
    try:
        with zipfile.ZipFile(source) as archive:
            return _restore(store, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise SixteenError("This file is damaged, or is not one that `sixteen backup` made. Use another.") from error
