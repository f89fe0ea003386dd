"""What `sixteen train` does: decides what to train, and publishes each result with its lineage."""

import shutil
import time

import numpy as np

from services.trainer.adaptation import adapt
from services.trainer.bases import SHIPPED_BASE, export_base, fit_base, load_base, save_base
from services.trainer.hardware import choose_device
from services.trainer.responses.fitting import ResponseFitter
from shared import language
from shared.catalogues import Catalogues, Song, too_little
from shared.errors import ConflictError, SixteenError
from shared.models import RUNS, Models
from shared.options import RESPONSE_ENGINES
from shared.progress import Progress, part, silent
from shared.store import Json, Store, read_manifest
from shared.transduction.parts import PARTS, is_trained
from shared.vocabulary import MARKS, Vocabulary

MIN_BASE_WORDS = 40_000
BASE_MINUTES, ARTIST_MINUTES = 20.0, 3.0
_MUCH_FILTERED = 0.02  # of an artist's running words
_RESPONDING = 0.15  # the share of a model's time that the LSTM leaves for the response models


def _language_notice(artist: str, vocabulary: Vocabulary) -> list[str]:
    counts = list(zip(vocabulary.spellings, vocabulary.counts, strict=True))[len(MARKS) :]
    share = sum(count for word, count in counts if count and language.level(word)) / sum(count for _, count in counts)
    if share < _MUCH_FILTERED:
        return []
    return [
        f"{share:.0%} of the words of {artist!r} are swearing or slurs, which `write` leaves out. "
        "For more of that voice use --language explicit or uncensored."
    ]


def _responding(*engines: str) -> list[str]:
    """The default response engine, and those that are among `engines`."""
    return [engine for engine in RESPONSE_ENGINES if engine in (RESPONSE_ENGINES[0], *engines)]


class Trainer:
    def __init__(self, store: Store, device: str = "auto") -> None:
        self.store, self.catalogues, self.models = store, Catalogues(store), Models(store)
        self.device = choose_device(device)
        self.responses = ResponseFitter(store, self.device)

    def _songs(self, catalogue: Json) -> list[Song]:
        return self.catalogues.songs(catalogue["artist"], catalogue["version"])

    def train_base(self, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm") -> Json:
        """A new base from every catalogue. Artist models keep their old base until they are trained again."""
        started, catalogues = time.monotonic(), self.catalogues.all()
        if (words := sum(catalogue["words"] for catalogue in catalogues)) < MIN_BASE_WORDS:
            raise SixteenError(
                f"A base needs at least {MIN_BASE_WORDS:,} words, and the catalogues here hold {words:,}. "
                "Ingest more, or leave out --base to adapt the base that comes with Sixteen."
            )
        songs = [song for catalogue in catalogues for song in self._songs(catalogue)]
        deadline = started + 60 * (minutes or BASE_MINUTES)
        seconds = (deadline - time.monotonic()) * (1 - _RESPONDING)
        base, report = fit_base(songs, seconds, self.device, part(progress, 0, 1 - _RESPONDING))
        progress(1 - _RESPONDING, "exporting to ONNX")
        with self.store.draft() as draft:
            lineage = {catalogue["artist"]: catalogue["version"] for catalogue in catalogues}
            manifest = save_base(base, songs, np.load(SHIPPED_BASE / RUNS), draft)
            manifest |= {"catalogues": lineage, "shipped": None, "training": report}
            manifest = export_base(draft, manifest, songs)
            if gone := [artist for artist in lineage if not self.catalogues.latest(artist)]:
                raise ConflictError(f"{gone[0]!r} was deleted while the base was learning from them. Train it again.")
            manifest = self.models.add_base(draft, manifest)
        self.responses.fit(manifest, None, _responding(engine), deadline, part(progress, 1 - _RESPONDING, 1))
        notice = "Artist models use a new base once they are trained again: `sixteen train` does them all."
        return {"base": manifest, "models": [], "notices": [notice]}

    def _current_base(self, catalogue: Json) -> Json:
        """The newest base. The shipped one is copied into the store, so an upgrade never changes it under a model."""
        bases = [base for base in self.models.bases() if not self.models.is_retired(base["version"])]
        shipped = read_manifest(SHIPPED_BASE)
        if bases and bases[-1]["shipped"] in (None, shipped["shipped"]):
            return bases[-1]
        with self.store.draft() as draft:
            for file in SHIPPED_BASE.glob("*.*"):
                shutil.copyfile(file, draft / file.name)
            return self.models.add_base(draft, export_base(draft, shipped, self._songs(catalogue)))

    def _adapt(
        self, catalogue: Json, base: Json, minutes: float | None, progress: Progress, engine: str = "lstm"
    ) -> Json:
        """A new model, with every engine that the one now serving has."""
        artist, folder = catalogue["artist"], self.models.base_folder(base["version"])
        seconds, serving = 60 * (minutes or ARTIST_MINUTES), self.models.promoted(artist)
        had = [
            name for name in PARTS if serving and is_trained(self.store, self.models.manifest(artist, serving), name)
        ]
        lineage = {"artist": artist, "base": base["version"], "catalogue": catalogue["version"]}
        deadline, most = time.monotonic() + seconds, 1 - _RESPONDING
        with self.store.draft() as draft:
            songs, share = self._songs(catalogue), part(progress, 0, most)
            fitted = adapt(load_base(folder, base), folder, songs, draft, most * seconds, self.device, share)
            self.catalogues.find(artist)  # raises if they were deleted meanwhile
            model = self.models.add(draft, lineage | fitted)
        self.responses.fit(base, model, _responding(engine, *had), deadline, part(progress, most, 1))
        return model

    def _bring_up_to_date(
        self, catalogue: Json, base: Json, minutes: float | None, progress: Progress, engine: str
    ) -> tuple[list[Json], list[str]]:
        """Trains only what is lacking. Returns the model if it is not yet serving, and notices."""
        artist, notices = catalogue["artist"], []
        model = next(reversed(self.models.versions(artist)), None)
        if not model or (model["base"], model["catalogue"]) != (base["version"], catalogue["version"]):
            model = self._adapt(catalogue, base, minutes, progress, engine)
        elif lacking := [name for name in _responding(engine) if not is_trained(self.store, model, name)]:
            self.responses.fit(base, model, lacking, time.monotonic() + 60 * (minutes or ARTIST_MINUTES), progress)
            notices.append(f"Model {model['version']} of {artist!r} can now respond with {' and '.join(lacking)}.")
        if model["version"] == self.models.promoted(artist):
            return [], notices
        return [model], notices + self._notices(model)  # new, or left by a run that was interrupted

    def _notices(self, model: Json) -> list[str]:
        return _language_notice(model["artist"], Vocabulary.load(self.models.folder(model["artist"], model["version"])))

    def train_artist(
        self, artist: str, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm"
    ) -> Json:
        """A new model. Asked for a response engine, it adds that to a model that is up to date instead."""
        catalogue = self.catalogues.find(artist)
        if problem := too_little(catalogue):
            raise SixteenError(problem)
        progress(0, "preparing the base")
        base = self._current_base(catalogue)
        if engine in RESPONSE_ENGINES:
            models, notices = self._bring_up_to_date(catalogue, base, minutes, progress, engine)
            return {"base": None, "models": models, "notices": notices}
        model = self._adapt(catalogue, base, minutes, progress)
        return {"base": None, "models": [model], "notices": self._notices(model)}

    def train_changed(self, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm") -> Json:
        """Every artist whose catalogue or base is newer than their model, or whose model lacks an engine."""
        catalogues = self.catalogues.all() or [self.catalogues.find(None)]  # which explains that there are none
        notices = [problem for catalogue in catalogues if (problem := too_little(catalogue))]
        if not (catalogues := [catalogue for catalogue in catalogues if not too_little(catalogue)]):
            raise SixteenError(notices[0])
        base, models = self._current_base(catalogues[0]), []
        for index, catalogue in enumerate(catalogues):
            share = part(progress, index / len(catalogues), (index + 1) / len(catalogues), f"{catalogue['artist']}: ")
            trained, said = self._bring_up_to_date(catalogue, base, minutes, share, engine)
            models += trained
            notices += said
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
