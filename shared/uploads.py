"""Uploads, kept as they came."""

import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from shared.catalogues import artist_key
from shared.errors import NotFoundError
from shared.settings import settings
from shared.store import Store, age


def save_upload(store: Store, files: Iterable[tuple[str, IO[bytes]]], artist: str | None = None) -> str:
    """Stores named streams and returns the upload's id. A user's file name never becomes a path."""
    upload, names = uuid.uuid4().hex, []
    with store.draft() as draft:
        for index, (name, stream) in enumerate(files):
            with (draft / str(index)).open("wb") as target:
                shutil.copyfileobj(stream, target)
            names.append(name)
        store.publish(draft, f"uploads/{upload}", {"files": names, "keys": [artist_key(artist)] if artist else []})
    return upload


def note_artists(store: Store, upload: str, artists: Iterable[str]) -> None:
    """Records whose lyrics an upload holds, so that it can be deleted with them."""
    store.mark(f"uploads/{upload}/artists", {"keys": sorted(set(map(artist_key, artists)))})


def remove_upload(store: Store, upload: str) -> None:
    store.remove(f"uploads/{upload}")


def remove_uploads(store: Store, artist: str) -> None:
    """Those that hold the artist's lyrics, or were sent under their name."""
    for upload in store.names("uploads"):
        notes = filter(store.exists, (f"uploads/{upload}", f"uploads/{upload}/artists"))
        if any(artist_key(artist) in store.manifest(note)["keys"] for note in notes):
            remove_upload(store, upload)


def remove_unread(store: Store) -> None:
    """Uploads whose job was refused, cancelled or lost before it could tell whose lyrics they hold."""
    for upload in store.names("uploads"):
        entry = f"uploads/{upload}"
        unread = not store.exists(f"{entry}/artists") and store.exists(entry)
        if unread and age(store.manifest(entry)) > 3600 * (settings().wait_hours + 1):  # its job has expired
            remove_upload(store, upload)


def upload_files(store: Store, upload: str) -> list[tuple[str, Path]]:
    entry = f"uploads/{upload}"
    if not store.exists(entry):
        raise NotFoundError("The upload was deleted before it was read. Send it again.")
    folder = store.folder(entry)
    return [(name, folder / str(index)) for index, name in enumerate(store.manifest(entry)["files"])]
