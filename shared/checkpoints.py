"""A job's unfinished training, kept in the store so that any trainer can go on with it."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from shared.errors import DamagedError
from shared.store import Json, Store

ROOT = "checkpoints"


class Checkpoints:
    """`work` names one fit of the job, and must differ wherever its data or its recipe does."""

    def __init__(self, store: Store, job: str) -> None:
        self.store, self._parent = store, f"{ROOT}/{job}"

    @contextlib.contextmanager
    def saving(self, work: str, manifest: Json) -> Iterator[Path]:
        """A folder to fill. The checkpoint before it goes only once it is whole."""
        parent = f"{self._parent}/{work}"
        with self.store.draft() as draft:
            yield draft
            self.store.append(draft, parent, manifest)
        for old in self.store.versions(parent)[:-1]:
            self.store.remove(f"{parent}/{old}")

    def latest(self, work: str) -> tuple[Json, Path] | None:
        """A damaged one counts as none."""
        if version := self.store.latest(parent := f"{self._parent}/{work}"):
            with contextlib.suppress(DamagedError, FileNotFoundError):
                self.store.verify(entry := f"{parent}/{version}")
                return self.store.manifest(entry), self.store.folder(entry)
        return None


def remove_ended(store: Store, is_open: Callable[[str], bool]) -> None:
    for job in store.names(ROOT):
        if not is_open(job):
            store.remove(f"{ROOT}/{job}")
