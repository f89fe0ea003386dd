"""Bases, artist models and promotions in the store."""

import contextlib
from pathlib import Path

from shared.catalogues import artist_key, command
from shared.errors import ConflictError, DamagedError
from shared.store import Json, Store

VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
UNSEEN = "unseen.safetensors"  # a model's weights before it took in its validation songs
RUNS = "runs.npy"
GRAPHS = {"cpu": "step-int8.onnx", "cuda": "step-batched.onnx"}


def model_id(manifest: Json) -> str:
    return f"{artist_key(manifest['artist'])}/{manifest['version']}"


class Models:
    def __init__(self, store: Store) -> None:
        self.store = store

    def bases(self) -> list[Json]:
        return [self.store.manifest(f"bases/{version}") for version in self.store.versions("bases")]

    def newest_base(self) -> Json | None:
        """Of those that are neither retired nor damaged."""
        for version in reversed(self.store.versions("bases")):
            with contextlib.suppress(DamagedError):
                if not self.is_retired(version):
                    self.store.verify(f"bases/{version}")
                    return self.store.manifest(f"bases/{version}")
        return None

    def base_folder(self, version: int) -> Path:
        return self.store.folder(f"bases/{version}")

    def learned_from(self, artist: str) -> list[int]:
        """The bases that learned from an artist."""
        return [b["version"] for b in self.bases() if artist_key(artist) in map(artist_key, b["catalogues"])]

    def retire(self, base: int) -> None:
        """Nothing more is adapted from a retired base, and `purge` removes it once no promoted model needs it."""
        self.store.mark(f"bases/{base}/retired", {})

    def is_retired(self, base: int) -> bool:
        return self.store.exists(f"bases/{base}/retired")

    def on_retired_bases(self) -> list[Json]:
        """The promoted models that are."""
        promoted = ((artist, self.promoted(artist)) for artist in self.store.names("artists"))
        models = (self.manifest(artist, version) for artist, version in promoted if version)
        return [model for model in models if self.is_retired(model["base"])]

    def purge(self) -> None:
        if not (retired := set(filter(self.is_retired, self.store.versions("bases")))):
            return
        unused = retired - {model["base"] for model in self.on_retired_bases()}
        for artist in self.store.names("artists"):
            for model in self.versions(artist):
                if model["base"] in unused:
                    self.store.remove(f"{self._parent(artist)}/{model['version']}")
        for base in unused:
            self.store.remove(f"bases/{base}")

    def add_base(self, draft: Path, manifest: Json) -> Json:
        return self.store.manifest(f"bases/{self.store.append(draft, 'bases', manifest)}")

    @staticmethod
    def _parent(artist: str, kind: str = "models") -> str:
        return f"artists/{artist_key(artist)}/{kind}"

    def numbers(self, artist: str) -> list[int]:
        return self.store.versions(self._parent(artist))

    def versions(self, artist: str) -> list[Json]:
        return [self.manifest(artist, version) for version in self.numbers(artist)]

    def manifest(self, artist: str, version: int) -> Json:
        return self.store.manifest(f"{self._parent(artist)}/{version}")

    def folder(self, artist: str, version: int) -> Path:
        return self.store.folder(f"{self._parent(artist)}/{version}")

    def verify(self, artist: str, version: int) -> None:
        """Raises unless the model's own files, and those of its parts, are as they were published."""
        self.store.verify(entry := f"{self._parent(artist)}/{version}")
        for part in self.store.names(entry):
            self.store.verify(f"{entry}/{part}")

    def add(self, draft: Path, manifest: Json) -> Json:
        artist = manifest["artist"]
        judged = self.store.latest(self._parent(artist, "verdicts"))  # a verdict outlives its model
        return self.manifest(artist, self.store.append(draft, self._parent(artist), manifest, judged))

    def promote(self, artist: str, version: int, by: str = "operator") -> None:
        """Promotions are a log of their own, whose last entry names the model that serves."""
        if self.promoted(artist) != version:
            with self.store.draft() as draft:
                self.store.append(draft, self._parent(artist, "promotions"), {"model": version, "by": by})

    def promoted(self, artist: str) -> int | None:
        log = self._parent(artist, "promotions")
        last = self.store.latest(log)
        return self.store.manifest(f"{log}/{last}")["model"] if last else None

    def serving(self, artist: str) -> int:
        if version := self.promoted(artist):
            return version
        raise ConflictError(f"{artist!r} has no trained model yet. Run {command('train', artist)}.")
