"""Uploads, kept as they came."""

import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from shared.catalogues import artist_key
from shared.store import Store


def save_upload(store: Store, files: Iterable[tuple[str, IO[bytes]]]) -> str:
    """Stores named streams and returns the upload's id. A user's file name never becomes a path."""
    upload, names = uuid.uuid4().hex, []
    with store.draft() as draft:
        for index, (name, stream) in enumerate(files):
            with (draft / str(index)).open("wb") as target:
                shutil.copyfileobj(stream, target)
            names.append(name)
        store.publish(draft, f"uploads/{upload}", {"files": names})
    return upload


def note_artists(store: Store, upload: str, artists: Iterable[str]) -> None:
    """Records whose lyrics an upload holds, so that it can be deleted with them."""
    store.mark(f"uploads/{upload}/artists", {"keys": sorted(set(map(artist_key, artists)))})


def remove_uploads(store: Store, artist: str) -> None:
    for upload in store.names("uploads"):
        note = f"uploads/{upload}/artists"
        if store.exists(note) and artist_key(artist) in store.manifest(note)["keys"]:
            store.remove(f"uploads/{upload}")


def upload_files(store: Store, upload: str) -> list[tuple[str, Path]]:
    entry = f"uploads/{upload}"
    return [(name, store.folder(entry) / str(index)) for index, name in enumerate(store.manifest(entry)["files"])]
