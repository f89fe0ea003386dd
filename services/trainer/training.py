"""What `sixteen train` does: decides what to train, and publishes each result with its lineage."""

import shutil
import time

import numpy as np

from services.trainer.adaptation import adapt
from services.trainer.bases import SHIPPED_BASE, export_base, fit_base, load_base, save_base
from services.trainer.hardware import choose_device
from services.trainer.responses.fitting import ResponseFitter
from services.trainer.unconstrained.fitting import UnconstrainedFitter
from shared import language
from shared.catalogues import Catalogues, Song, too_little
from shared.checkpoints import Checkpoints
from shared.errors import ConflictError, DiskFullError, SixteenError, UnavailableError, explained
from shared.models import RUNS, Models
from shared.options import ARTIST_MINUTES, BASE_MINUTES, RESPONSE_ENGINES, UNCONSTRAINED_ENGINES
from shared.progress import Progress, StopError, part, silent
from shared.promotions import Promotions
from shared.store import Json, Store, read_manifest
from shared.transduction.parts import PARTS, is_trained
from shared.vocabulary import MARKS, Vocabulary

MIN_BASE_WORDS = 40_000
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
    def __init__(
        self, store: Store, device: str = "auto", job: str | None = None, weight_noise: float | None = None
    ) -> None:
        """Given the `job` that it works for, it goes on from whatever an interrupted run of that job had done."""
        self.store, self.catalogues, self.models = store, Catalogues(store), Models(store)
        self.device = choose_device(device)
        self.job, self.checkpoints = job, Checkpoints(store, job) if job else None
        self.promotions = Promotions(store)
        self.responses = ResponseFitter(store, self.device)
        self.unconstrained = UnconstrainedFitter(store, self.device, weight_noise, self.checkpoints)

    def _songs(self, catalogue: Json) -> list[Song]:
        return self.catalogues.songs(catalogue["artist"], catalogue["version"])

    def _already_made(self, manifests: list[Json]) -> Json | None:
        return next((made for made in reversed(manifests) if self.job and made.get("job") == self.job), None)

    def _new_base(self, deadline: float, progress: Progress) -> Json:
        catalogues = self.catalogues.all()
        if (words := sum(catalogue["words"] for catalogue in catalogues)) < MIN_BASE_WORDS:
            raise SixteenError(
                f"A base needs at least {MIN_BASE_WORDS:,} words, and the catalogues here hold {words:,}. "
                "Ingest more, or leave out --base to adapt the base that comes with Sixteen."
            )
        songs = [song for catalogue in catalogues for song in self._songs(catalogue)]
        seconds = (deadline - time.monotonic()) * (1 - _RESPONDING)
        base, report = fit_base(songs, seconds, self.device, part(progress, 0, 1 - _RESPONDING), self.checkpoints)
        progress(1 - _RESPONDING, "exporting to ONNX")
        with self.store.draft() as draft:
            lineage = {catalogue["artist"]: catalogue["version"] for catalogue in catalogues}
            manifest = save_base(base, songs, np.load(SHIPPED_BASE / RUNS), draft)
            manifest |= {"catalogues": lineage, "shipped": None, "training": report, "job": self.job}
            manifest = export_base(draft, manifest, songs)
            if gone := [artist for artist in lineage if not self.catalogues.latest(artist)]:
                raise ConflictError(f"{gone[0]!r} was deleted while the base was learning from them. Train it again.")
            return self.models.add_base(draft, manifest)

    def train_base(self, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm") -> Json:
        """A new base from every catalogue. Artist models keep their old base until they are trained again."""
        deadline = time.monotonic() + 60 * (minutes or BASE_MINUTES)
        manifest = self._already_made(self.models.bases()) or self._new_base(deadline, progress)
        self.responses.fit(manifest, None, _responding(engine), deadline, part(progress, 1 - _RESPONDING, 1))
        notice = "Artist models use a new base once they are trained again: `sixteen train` does them all."
        return {"base": manifest, "models": [], "notices": [notice]}

    def _current_base(self, catalogue: Json) -> Json:
        """The newest base. The shipped one is copied into the store, so an upgrade never changes it under a model."""
        newest, shipped = self.models.newest_base(), read_manifest(SHIPPED_BASE)
        if newest and newest["shipped"] in (None, shipped["shipped"]):
            return newest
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
        last = {"artist": artist, "version": serving} if serving else None
        engines = [engine, *(name for name in PARTS if last and is_trained(self.store, last, name))]
        lineage = {"artist": artist, "base": base["version"], "catalogue": catalogue["version"]}
        deadline, most = time.monotonic() + seconds, 1 - _RESPONDING
        if not (model := self._already_made(self.models.versions(artist))):
            with self.store.draft() as draft:
                how = most * seconds, self.device, part(progress, 0, most), self.checkpoints
                fitted = adapt(load_base(folder, base), folder, self._songs(catalogue), draft, *how)
                self.catalogues.find(artist)  # raises if they were deleted meanwhile
                model = self.models.add(draft, lineage | fitted | {"job": self.job})
        base = self.models.base(model["base"])  # an interrupted run may have had an older one
        self.responses.fit(base, model, _responding(*engines), deadline, part(progress, most, 1))
        self.unconstrained.fit(model, last, engines, seconds, progress)
        return model

    def _is_outdated(self, catalogue: Json, base: Json) -> bool:
        """By the newest model, so that one that was held back or rolled back is not made again."""
        artist = catalogue["artist"]
        if not (newest := max(self.models.numbers(artist), default=0)):
            return True
        if any(self.promotions.damage(artist, version) for version in {newest, self.models.promoted(artist) or newest}):
            return True
        model = self.models.manifest(artist, newest)
        if self.unconstrained.has_other_noise(model):
            return True
        return (model["base"], model["catalogue"]) != (base["version"], catalogue["version"])

    def _add_engine(self, model: Json, minutes: float | None, progress: Progress, engine: str) -> list[str]:
        """And the default response engine, if an interrupted run left that out. Returns those that were added."""
        seconds = 60 * (minutes or ARTIST_MINUTES)
        if lacking := [name for name in _responding(engine) if not is_trained(self.store, model, name)]:
            self.responses.fit(self.models.base(model["base"]), model, lacking, time.monotonic() + seconds, progress)
        if engine in UNCONSTRAINED_ENGINES and not is_trained(self.store, model, engine):
            self.unconstrained.fit(model, None, [engine], seconds, progress)
            lacking.append(engine)
        return lacking

    def _bring_up_to_date(
        self, catalogue: Json, base: Json, minutes: float | None, progress: Progress, engine: str
    ) -> Json:
        """Trains only what is lacking. `models` has the model if it has still to pass the gate."""
        artist = catalogue["artist"]
        if self._is_outdated(catalogue, base):
            self._adapt(catalogue, base, minutes, progress, engine)
        model = self.models.manifest(artist, max(self.models.numbers(artist)))
        is_candidate = self.promotions.is_candidate(model)  # new, or left by a run that was interrupted
        if not is_candidate and (serving := self.models.promoted(artist)):
            model = self.models.manifest(artist, serving)
        engines = self._add_engine(model, minutes, progress, engine)
        return {
            "models": [model] if is_candidate else [],
            "added": [{"artist": artist, "model": model["version"], "engine": name} for name in engines],
            "notices": self._notices(model) if is_candidate else [],
        }

    def _notices(self, model: Json) -> list[str]:
        return _language_notice(model["artist"], Vocabulary.load(self.models.folder(model["artist"], model["version"])))

    def train_artist(
        self, artist: str, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm"
    ) -> Json:
        """A new model. Asked for an engine beside lstm, it adds that to a model that is up to date instead."""
        catalogue = self.catalogues.find(artist)
        if problem := too_little(catalogue):
            raise SixteenError(problem)
        progress(0, "preparing the base")
        base = self._current_base(catalogue)
        if engine in PARTS:
            return {"base": None, **self._bring_up_to_date(catalogue, base, minutes, progress, engine)}
        model = self._adapt(catalogue, base, minutes, progress)
        return {"base": None, "models": [model], "notices": self._notices(model)}

    def train_changed(self, minutes: float | None = None, progress: Progress = silent, engine: str = "lstm") -> Json:
        """Every artist whose model is older than their catalogue or the base, is damaged, or lacks an engine."""
        catalogues = self.catalogues.all() or [self.catalogues.find(None)]  # which explains that there are none
        notices = [problem for catalogue in catalogues if (problem := too_little(catalogue))]
        if not (catalogues := [catalogue for catalogue in catalogues if not too_little(catalogue)]):
            raise SixteenError(notices[0])
        base, failures = self._current_base(catalogues[0]), {}
        result: Json = {"base": None, "models": [], "added": [], "notices": notices}
        for index, catalogue in enumerate(catalogues):
            share = part(progress, index / len(catalogues), (index + 1) / len(catalogues), f"{catalogue['artist']}: ")
            try:
                done = self._bring_up_to_date(catalogue, base, minutes, share, engine)
            except StopError:
                raise
            except Exception as error:
                failures[catalogue["artist"]] = failure = explained(error)
                if isinstance(failure, UnavailableError | DiskFullError):  # which the next artist would meet too
                    raise failure from None
            else:
                for name, items in done.items():
                    result[name] += items
        if len(failures) == len(catalogues):
            raise next(iter(failures.values()))
        told = [f"{artist!r} could not be trained. {error}" for artist, error in failures.items()]
        return result | {"failures": told}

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
