"""Keeps loaded what the artists of a base have in common."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from shared.store import Store

T = TypeVar("T")


@functools.lru_cache(6)
def _loaded(load: Callable[[Path], object], folder: Path, created: str) -> object:
    return load(folder)


def load_shared(store: Store, load: Callable[[Path], T], entry: str) -> T:
    """Versions recur after a deletion, so an entry is known by its date as well."""
    return cast(T, _loaded(load, store.folder(entry), store.manifest(entry)["created"]))
