"""Where the engines beside `lstm` are stored: as entries under a base and an artist's model, each written once."""

import posixpath
from pathlib import Path

from shared.catalogues import command
from shared.errors import ConflictError
from shared.models import base_entry, model_entry
from shared.options import UNCONSTRAINED_ENGINES
from shared.store import Json, Store

GRAMMAR, LANGUAGE_MODEL, ITG, PBSMT = "grammar", "4-gram", "itg", "pbsmt"
# What each engine needs beside the LSTM, in the order of fitting.
PARTS = {"fused": (GRAMMAR,), ITG: (GRAMMAR, LANGUAGE_MODEL, ITG), PBSMT: (GRAMMAR, LANGUAGE_MODEL, PBSMT)}
PARTS |= {engine: (engine,) for engine in UNCONSTRAINED_ENGINES}


def base_part(version: int, name: str) -> str:
    return f"{base_entry(version)}/{name}"


def model_part(model: Json, name: str) -> str:
    return f"{model_entry(model['artist'], model['version'])}/{name}"


def publish_part(store: Store, draft: Path, entry: str, manifest: Json) -> None:
    if not store.exists(posixpath.dirname(entry)):  # publishing would bring its model's folder back
        raise ConflictError("An artist was deleted while their lyrics were being learned. Train again.")
    store.publish(draft, entry, manifest)


def is_trained(store: Store, model: Json, engine: str) -> bool:
    """An artist's part is published after the base's, and after the parts that it builds on."""
    return store.exists(model_part(model, PARTS[engine][-1]))


def require(store: Store, model: Json, engine: str) -> None:
    if not is_trained(store, model, engine):
        cure = command("train", model["artist"], "--engine", engine)
        raise ConflictError(f"The {engine} engine is not trained for {model['artist']!r}. Run {cure}.")
