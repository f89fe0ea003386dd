"""An experiment's folder. Each step's result appears whole, so a run that was stopped goes on from the last one."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from services.ingest.pipeline import ingest_folder
from shared.catalogues import Catalogues, Song
from shared.errors import ConflictError, NotFoundError
from shared.store import Json, Store

T = TypeVar("T")


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def name(step: str, settings: Json) -> str:
    """`settings` are all that the step depends on, beside the lyrics."""
    return f"{step}-{hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]}"


class Work:
    def __init__(self, lyrics: Path, folder: Path) -> None:
        if not lyrics.is_dir():
            raise NotFoundError(f"{lyrics} is not a folder. Give a folder of lyrics.")
        if folder.resolve().is_relative_to(lyrics.resolve()):
            raise ConflictError(f"{folder} would be read as lyrics. Give a work folder outside {lyrics}.")
        self.folder, self._steps, digest = folder, Store(folder / "steps"), _digest(lyrics)
        self.catalogues = Catalogues(Store(folder / "steps" / "lyrics"))

        def ingest() -> str:
            shutil.rmtree(self.catalogues.store.root, ignore_errors=True)  # what an interrupted run left
            ingest_folder(self.catalogues.store, lyrics.resolve())
            return digest

        if self.result("ingest", {}, ingest) != digest:
            raise ConflictError(f"{folder} holds the results for other lyrics. Give a new work folder.")

    def result(self, step: str, settings: Json, compute: Callable[[], T]) -> T:
        """It must be JSON, and is computed once."""
        if not self._steps.exists(entry := name(step, settings)):
            self._steps.mark(entry, {"settings": settings, "result": compute()})
        return cast(T, self._steps.manifest(entry)["result"])

    def store(self, step: str, settings: Json) -> Store:
        """For a step's models."""
        return Store(self._steps.root / name(step, settings))

    def artist(self, named: str | None) -> str:
        """The one with most words, unless another is named."""
        largest = max(self.catalogues.all(), key=lambda catalogue: catalogue["words"])
        return str((self.catalogues.find(named) if named else largest)["artist"])

    def songs(self) -> list[Song]:
        return self.catalogues.all_songs()
