"""The gate's verdicts, the way back to an earlier model, and the pruning of old ones and their catalogues."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

from shared.catalogues import ARTISTS, Catalogues, artist_entry, artist_key, command
from shared.errors import ConflictError, DamagedError, NotFoundError
from shared.models import BASES, Models, base_entry, model_entry
from shared.settings import settings
from shared.store import Json, Store

_KEPT_BASES = 2  # the newest. A model may still be being adapted from the one before last


class Promotions:
    def __init__(self, store: Store) -> None:
        self.store, self.models = store, Models(store)

    def record(self, artist: str, verdict: Json) -> Json:
        """The first verdict on a model stands."""
        self.store.mark(entry := artist_entry(artist, "verdicts", verdict["model"]), verdict)
        return self.store.manifest(entry)

    def verdict(self, artist: str, version: int) -> Json | None:
        entry = artist_entry(artist, "verdicts", version)
        return self.store.manifest(entry) if self.store.exists(entry) else None

    def judged(self, artist: str) -> list[int]:
        """Pruned versions too."""
        return self.store.versions(artist_entry(artist, "verdicts"))

    def log(self, artist: str) -> Iterator[Json]:
        """The promotions, latest first."""
        for number in reversed(self.store.versions(artist_entry(artist, "promotions"))):
            yield self.store.manifest(artist_entry(artist, "promotions", number))

    def is_candidate(self, model: Json) -> bool:
        """Whether it still waits for the gate: it has never served, and has not been held back."""
        artist, version = model["artist"], model["version"]
        if (verdict := self.verdict(artist, version)) and not verdict["passed"]:
            return False
        return all(promotion["model"] != version for promotion in self.log(artist))

    def damage(self, artist: str, version: int) -> str | None:
        """What is wrong with the files that a model needs, if anything."""
        try:
            self.models.verify(artist, version)
            self.store.verify(base_entry(self.models.manifest(artist, version)["base"]))
        except DamagedError as error:
            return str(error)
        except FileNotFoundError:
            return f"Model {version} of {artist!r}, or its base, is missing. Restore it from a backup, or train again."
        return None

    def earlier(self, artist: str, version: int) -> Iterator[int]:
        """The older models that have served and are still kept, the latest to serve first."""
        kept = {older for older in self.models.numbers(artist) if older < version}
        for promotion in self.log(artist) if kept else ():
            if promotion["model"] in kept:
                kept.remove(promotion["model"])
                yield promotion["model"]

    def previous(self, artist: str) -> int | None:
        """Where a rollback leads."""
        return next(self.earlier(artist, self.models.promoted(artist) or 0), None)

    def serve(self, artist: str, version: int) -> None:
        """By an operator's choice, whatever the gate said."""
        if version not in self.models.numbers(artist):
            raise NotFoundError(f"{artist!r} has no model {version}. {command('models', artist)} lists them.")
        if problem := self.damage(artist, version):
            raise ConflictError(problem)
        if self.models.is_retired(self.models.manifest(artist, version)["base"]):
            raise ConflictError(f"The base of model {version} learned from a deleted artist. Choose another model.")
        self.models.promote(artist, version)

    def _prune_models(self) -> None:
        bases, needed = self.store.versions(BASES), set()
        for artist in self.store.names(ARTISTS):
            versions = self.models.numbers(artist)
            kept = {*versions[-settings().keep_models :], self.models.promoted(artist), self.previous(artist)}
            for version in versions:
                if version not in kept:
                    self.store.remove(model_entry(artist, version))
                    continue
                try:
                    needed.add(self.models.manifest(artist, version)["base"])
                except DamagedError:  # it could be any
                    needed.update(bases)
        for base in set(bases[:-_KEPT_BASES]) - needed:
            self.store.remove(base_entry(base))

    def _prune_catalogues(self) -> None:
        learned = defaultdict(set)
        for base in self.models.bases():
            for artist, version in base["catalogues"].items():
                learned[artist_key(artist)].add(version)
        for key in self.store.names(ARTISTS):
            with contextlib.suppress(DamagedError, FileNotFoundError):
                adapted = {model["catalogue"] for model in self.models.versions(key)}
                Catalogues(self.store).prune(key, learned[key] | adapted)

    def prune(self) -> None:
        """Keeps each artist's newest models, the one that serves and the one before it, and what those were made of."""
        self._prune_models()
        with contextlib.suppress(DamagedError):  # a damaged base could have learned from any
            self._prune_catalogues()
