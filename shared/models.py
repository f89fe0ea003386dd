"""Bases, artist models and promotions in the store."""

import contextlib
from collections import defaultdict
from pathlib import Path

from shared.catalogues import ARTISTS, artist_entry, artist_key, command
from shared.errors import ConflictError, DamagedError
from shared.store import Json, Store

BASES = "bases"  # in the store
VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
UNSEEN = "unseen.safetensors"  # a model's weights before it took in its validation songs
RUNS = "runs.npy"
GRAPHS = {"cpu": "step-int8.onnx", "cuda": "step-batched.onnx"}


def model_id(manifest: Json) -> str:
    return f"{artist_key(manifest['artist'])}/{manifest['version']}"


def base_entry(version: int) -> str:
    return f"{BASES}/{version}"


def model_entry(artist: str, version: int) -> str:
    return artist_entry(artist, "models", version)


class Models:
    def __init__(self, store: Store) -> None:
        self.store = store

    def base(self, version: int) -> Json:
        return self.store.manifest(base_entry(version))

    def bases(self) -> list[Json]:
        return list(map(self.base, self.store.versions(BASES)))

    def newest_base(self) -> Json | None:
        """Of those that are neither retired nor damaged."""
        for version in reversed(self.store.versions(BASES)):
            with contextlib.suppress(DamagedError):
                if not self.is_retired(version):
                    self.store.verify(base_entry(version))
                    return self.base(version)
        return None

    def base_folder(self, version: int) -> Path:
        return self.store.folder(base_entry(version))

    def learners(self) -> dict[str, list[int]]:
        """By an artist's key, the bases that learned from them."""
        bases = defaultdict(list)
        for base in self.bases():
            for artist in base["catalogues"]:
                bases[artist_key(artist)].append(base["version"])
        return dict(bases)

    def learned_from(self, artist: str) -> list[int]:
        """The bases that learned from an artist."""
        return self.learners().get(artist_key(artist), [])

    def retire(self, base: int) -> None:
        """Nothing more is adapted from a retired base, and `purge` removes it once no promoted model needs it."""
        self.store.mark(f"{base_entry(base)}/retired", {})

    def is_retired(self, base: int) -> bool:
        return self.store.exists(f"{base_entry(base)}/retired")

    def on_retired_bases(self) -> list[Json]:
        """The promoted models that are."""
        promoted = ((artist, self.promoted(artist)) for artist in self.store.names(ARTISTS))
        models = (self.manifest(artist, version) for artist, version in promoted if version)
        return [model for model in models if self.is_retired(model["base"])]

    def purge(self) -> None:
        if not (retired := set(filter(self.is_retired, self.store.versions(BASES)))):
            return
        unused = retired - {model["base"] for model in self.on_retired_bases()}
        for artist in self.store.names(ARTISTS):
            for model in self.versions(artist):
                if model["base"] in unused:
                    self.store.remove(model_entry(artist, model["version"]))
        for base in unused:
            self.store.remove(base_entry(base))

    def add_base(self, draft: Path, manifest: Json) -> Json:
        return self.base(self.store.append(draft, BASES, manifest))

    def numbers(self, artist: str) -> list[int]:
        return self.store.versions(artist_entry(artist, "models"))

    def versions(self, artist: str) -> list[Json]:
        return [self.manifest(artist, version) for version in self.numbers(artist)]

    def manifest(self, artist: str, version: int) -> Json:
        return self.store.manifest(model_entry(artist, version))

    def folder(self, artist: str, version: int) -> Path:
        return self.store.folder(model_entry(artist, version))

    def verify(self, artist: str, version: int) -> None:
        """Raises unless the model's own files, and those of its parts, are as they were published."""
        self.store.verify(entry := model_entry(artist, version))
        for part in self.store.names(entry):
            self.store.verify(f"{entry}/{part}")

    def add(self, draft: Path, manifest: Json) -> Json:
        artist = manifest["artist"]
        judged = self.store.latest(artist_entry(artist, "verdicts"))  # a verdict outlives its model
        return self.manifest(artist, self.store.append(draft, artist_entry(artist, "models"), manifest, judged))

    def promote(self, artist: str, version: int, by: str = "operator") -> None:
        """Promotions are a log of their own, whose last entry names the model that serves."""
        if self.promoted(artist) != version:
            with self.store.draft() as draft:
                self.store.append(draft, artist_entry(artist, "promotions"), {"model": version, "by": by})

    def promoted(self, artist: str) -> int | None:
        log = artist_entry(artist, "promotions")
        last = self.store.latest(log)
        return self.store.manifest(f"{log}/{last}")["model"] if last else None

    def serving(self, artist: str) -> int:
        if version := self.promoted(artist):
            return version
        raise ConflictError(f"{artist!r} has no trained model yet. Run {command('train', artist)}.")
