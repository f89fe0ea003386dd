"""What `sixteen train` does: decides what to train, and publishes each result with its lineage."""

import shutil
import time

import numpy as np

from services.trainer.adaptation import adapt
from services.trainer.bases import SHIPPED_BASE, export_base, fit_base, load_base, save_base
from services.trainer.hardware import choose_device
from shared import language
from shared.catalogues import Catalogues, Song, too_little
from shared.errors import ConflictError, SixteenError
from shared.models import RUNS, Models
from shared.progress import Progress, part, silent
from shared.store import Json, Store, read_manifest
from shared.vocabulary import MARKS, Vocabulary

MIN_BASE_WORDS = 40_000
BASE_MINUTES, ARTIST_MINUTES = 20.0, 3.0
_MUCH_FILTERED = 0.02  # of an artist's running words


def _language_notice(artist: str, vocabulary: Vocabulary) -> list[str]:
    counts = list(zip(vocabulary.spellings, vocabulary.counts, strict=True))[len(MARKS) :]
    share = sum(count for word, count in counts if count and language.level(word)) / sum(count for _, count in counts)
    if share < _MUCH_FILTERED:
        return []
    return [
        f"{share:.0%} of the words of {artist!r} are swearing or slurs, which `write` leaves out. "
        "For more of that voice use --language explicit or uncensored."
    ]


class Trainer:
    def __init__(self, store: Store, device: str = "auto") -> None:
        self.store, self.catalogues, self.models = store, Catalogues(store), Models(store)
        self.device = choose_device(device)

    def _songs(self, catalogue: Json) -> list[Song]:
        return self.catalogues.songs(catalogue["artist"], catalogue["version"])

    def train_base(self, minutes: float | None = None, progress: Progress = silent) -> Json:
        """A new base from every catalogue. Artist models keep their old base until they are trained again."""
        started, catalogues = time.monotonic(), self.catalogues.all()
        if (words := sum(catalogue["words"] for catalogue in catalogues)) < MIN_BASE_WORDS:
            raise SixteenError(
                f"A base needs at least {MIN_BASE_WORDS:,} words, and the catalogues here hold {words:,}. "
                "Ingest more, or leave out --base to adapt the base that comes with Sixteen."
            )
        songs = [song for catalogue in catalogues for song in self._songs(catalogue)]
        seconds = 60 * (minutes or BASE_MINUTES) - (time.monotonic() - started)
        base, report = fit_base(songs, seconds, self.device, progress)
        progress(0.98, "exporting to ONNX")
        with self.store.draft() as draft:
            lineage = {catalogue["artist"]: catalogue["version"] for catalogue in catalogues}
            manifest = save_base(base, songs, np.load(SHIPPED_BASE / RUNS), draft)
            manifest |= {"catalogues": lineage, "shipped": None, "training": report}
            manifest = export_base(draft, manifest, songs)
            if gone := [artist for artist in lineage if not self.catalogues.latest(artist)]:
                raise ConflictError(f"{gone[0]!r} was deleted while the base was learning from them. Train it again.")
            manifest = self.models.add_base(draft, manifest)
        notice = "Artist models use a new base once they are trained again: `sixteen train` does them all."
        return {"base": manifest, "models": [], "notices": [notice]}

    def _current_base(self, catalogue: Json) -> Json:
        """The newest base. The shipped one is copied into the store, so an upgrade never changes it under a model."""
        bases = [base for base in self.models.bases() if not self.models.is_retired(base["version"])]
        shipped = read_manifest(SHIPPED_BASE)
        if bases and bases[-1]["shipped"] in (None, shipped["shipped"]):
            return bases[-1]
        with self.store.draft() as draft:
            for file in SHIPPED_BASE.iterdir():
                shutil.copyfile(file, draft / file.name)
            return self.models.add_base(draft, export_base(draft, shipped, self._songs(catalogue)))

    def _adapt(self, catalogue: Json, base: Json, minutes: float | None, progress: Progress) -> Json:
        folder, seconds = self.models.base_folder(base["version"]), 60 * (minutes or ARTIST_MINUTES)
        lineage = {"artist": catalogue["artist"], "base": base["version"], "catalogue": catalogue["version"]}
        with self.store.draft() as draft:
            fitted = adapt(
                load_base(folder, base), folder, self._songs(catalogue), draft, seconds, self.device, progress
            )
            self.catalogues.find(catalogue["artist"])  # raises if they were deleted meanwhile
            return self.models.add(draft, lineage | fitted)

    def _notices(self, model: Json) -> list[str]:
        return _language_notice(model["artist"], Vocabulary.load(self.models.folder(model["artist"], model["version"])))

    def train_artist(self, artist: str, minutes: float | None = None, progress: Progress = silent) -> Json:
        catalogue = self.catalogues.find(artist)
        if problem := too_little(catalogue):
            raise SixteenError(problem)
        progress(0, "preparing the base")
        model = self._adapt(catalogue, self._current_base(catalogue), minutes, progress)
        return {"base": None, "models": [model], "notices": self._notices(model)}

    def train_changed(self, minutes: float | None = None, progress: Progress = silent) -> Json:
        """Every artist whose catalogue or base is newer than their model."""
        catalogues = self.catalogues.all() or [self.catalogues.find(None)]  # which explains that there are none
        notices = [problem for catalogue in catalogues if (problem := too_little(catalogue))]
        if not (catalogues := [catalogue for catalogue in catalogues if not too_little(catalogue)]):
            raise SixteenError(notices[0])
        base, models = self._current_base(catalogues[0]), []
        for index, catalogue in enumerate(catalogues):
            artist = catalogue["artist"]
            model = next(reversed(self.models.versions(artist)), None)
            if not model or (model["base"], model["catalogue"]) != (base["version"], catalogue["version"]):
                share = part(progress, index / len(catalogues), (index + 1) / len(catalogues), f"{artist}: ")
                model = self._adapt(catalogue, base, minutes, share)
            if model["version"] != self.models.promoted(artist):  # new, or left by a run that was interrupted
                models.append(model)
                notices += self._notices(model)
        return {"base": None, "models": models, "notices": notices}

    def replace_retired(self, minutes: float | None = None, progress: Progress = silent) -> Json:
        """After a deletion: a new base where the newest was retired, and new models for all who stood on such a one."""
        stranded, base, models, notices = self.models.on_retired_bases(), None, [], []
        enough = sum(catalogue["words"] for catalogue in self.catalogues.all()) >= MIN_BASE_WORDS
        if any(self.models.is_retired(newest["version"]) for newest in self.models.bases()[-1:]):
            if enough:
                base = self.train_base(minutes, part(progress, 0, 0.7))["base"]
            else:
                notices.append("Too few lyrics are left for a base, so the one that comes with Sixteen is used.")
        for index, old in enumerate(stranded):
            catalogue = self.catalogues.find(old["artist"])
            share = part(part(progress, 0.7, 1), index / len(stranded), (index + 1) / len(stranded))
            models.append(self._adapt(catalogue, self._current_base(catalogue), minutes, share))
        return {"base": base, "models": models, "notices": notices}
