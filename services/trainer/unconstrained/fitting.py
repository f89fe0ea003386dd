"""Adds `lstm-free` or `ngram` to an artist's model. Each learns from that model's catalogue, and from no base."""

import dataclasses
from pathlib import Path

import numpy as np
import torch

from services.trainer.corpus import hold_out
from services.trainer.lexicon import Lexicon
from services.trainer.unconstrained import lstm
from shared.catalogues import Catalogues, Song
from shared.checkpoints import Checkpoints
from shared.options import LSTM_FREE, UNCONSTRAINED_ENGINES
from shared.progress import Progress, part
from shared.store import Json, Store
from shared.transduction.parts import is_trained, model_part, publish_part
from shared.verse_tokens import TOKENS
from shared.vocabulary import Vocabulary


@dataclasses.dataclass(frozen=True)
class UnconstrainedFitter:
    store: Store
    device: torch.device
    weight_noise: float | None = None  # None keeps that of the artist's last model
    checkpoints: Checkpoints | None = None

    def _noise(self, model: Json | None) -> float:
        if not model or not is_trained(self.store, model, LSTM_FREE):
            return 0.0
        return float(self.store.manifest(model_part(model, LSTM_FREE))["weight_noise"])

    def has_other_noise(self, model: Json) -> bool:
        """Than is asked for. An entry is written once, so that takes a new model."""
        return is_trained(self.store, model, LSTM_FREE) and self.weight_noise not in (None, self._noise(model))

    def _lstm(self, songs: list[Song], folder: Path, last: Json | None, seconds: float, progress: Progress) -> Json:
        """It stops as `lstm` does, before it has its verses by heart."""
        vocabulary = Vocabulary.load(folder)
        noise = self._noise(last) if self.weight_noise is None else self.weight_noise
        training, validation = (lstm.corpus(side, vocabulary) for side in hold_out(songs))
        fitter = lstm.untrained(vocabulary, self.device, noise)
        report = fitter.fit(training, validation, seconds, part(progress, 0, 0.95), checkpoints=self.checkpoints)
        progress(0.95, "exporting to ONNX")
        return {"weight_noise": noise, "training": report} | lstm.export(fitter.network, training, folder)

    def fit(self, model: Json, last: Json | None, engines: list[str], seconds: float, progress: Progress) -> None:
        """Those of `engines` that are its own, and that the model lacks. `last` is the model that this one replaces."""
        for engine in UNCONSTRAINED_ENGINES:
            if engine not in engines or is_trained(self.store, model, engine):
                continue
            songs = Catalogues(self.store).songs(model["artist"], model["catalogue"])
            with self.store.draft() as draft:
                (vocabulary := Lexicon(songs).closed()).save(draft)
                if engine == LSTM_FREE:
                    manifest = self._lstm(songs, draft, last, seconds, part(progress, 0, 1, f"{engine}: "))
                else:
                    np.save(draft / TOKENS, lstm.corpus(songs, vocabulary).tokens.astype(np.int32))
                    manifest = {}
                publish_part(self.store, draft, model_part(model, engine), manifest)
