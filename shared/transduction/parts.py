"""Where the engines beside `lstm` are stored: as entries under a base and an artist's model, each written once."""

import shlex
from pathlib import Path

from shared.catalogues import artist_key
from shared.errors import ConflictError
from shared.options import UNCONSTRAINED_ENGINES
from shared.store import Json, Store

GRAMMAR, LANGUAGE_MODEL, ITG, PBSMT = "grammar", "4-gram", "itg", "pbsmt"
# What each engine needs beside the LSTM, in the order of fitting.
PARTS = {"fused": (GRAMMAR,), ITG: (GRAMMAR, LANGUAGE_MODEL, ITG), PBSMT: (GRAMMAR, LANGUAGE_MODEL, PBSMT)}
PARTS |= {engine: (engine,) for engine in UNCONSTRAINED_ENGINES}


def base_entry(version: int) -> str:
    return f"bases/{version}"


def model_entry(model: Json) -> str:
    return f"artists/{artist_key(model['artist'])}/models/{model['version']}"


def publish_part(store: Store, draft: Path, owner: str, name: str, manifest: Json) -> None:
    if not store.exists(owner):  # publishing would bring its folder back
        raise ConflictError("An artist was deleted while their lyrics were being learned. Train again.")
    store.publish(draft, f"{owner}/{name}", manifest)


def is_trained(store: Store, model: Json, engine: str) -> bool:
    """An artist's part is published after the base's, and after the parts that it builds on."""
    return store.exists(f"{model_entry(model)}/{PARTS[engine][-1]}")


def require(store: Store, model: Json, engine: str) -> None:
    if not is_trained(store, model, engine):
        raise ConflictError(
            f"The {engine} engine is not trained for {model['artist']!r}. "
            f"Run `sixteen train --artist {shlex.quote(model['artist'])} --engine {engine}`."
        )
