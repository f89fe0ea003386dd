"""Verses from each point of both figures, with no word and no copy forbidden."""

import functools
import itertools
from collections.abc import Callable

import numpy as np
import torch

from services.generator.unconstrained.lstm import FreeLSTM, Reading
from services.generator.unconstrained.ngram import NGramModel
from services.generator.unconstrained.sampling import Chances, Sampler
from services.trainer.fitting import validation_loss
from services.trainer.hardware import choose_device
from services.trainer.lexicon import Lexicon
from services.trainer.resuming import Keeper
from services.trainer.unconstrained import lstm
from shared.catalogues import Song
from shared.checkpoints import Checkpoints
from shared.progress import Progress
from shared.settings import settings
from shared.store import Json, Store
from shared.text import Verse


class Systems:
    def __init__(self, songs: list[Song], verses: int, seed: int) -> None:
        self._verses, self._seed = verses, seed
        self.vocabulary = Lexicon(songs).closed()
        self.text = lstm.corpus(songs, self.vocabulary)

    def _written(self, begin: Callable[[], Chances], point: int) -> list[Verse]:
        draws = (np.random.default_rng([self._seed, point, number]) for number in range(self._verses))
        return [Sampler(self.vocabulary, begin(), rng).write() for rng in draws]

    def ngram(self, order: int) -> Json:
        model = NGramModel(self.text.tokens, len(self.vocabulary))
        return {"verses": self._written(lambda: functools.partial(model.chances, order), order)}

    def lstm(self, store: Store, weight_noise: float, iteration: int, progress: Progress) -> Json:
        """Trains on from the checkpoint in `store`, which is always of a point. So an interruption changes nothing."""
        fitter = lstm.untrained(self.vocabulary, choose_device(settings().device), weight_noise, self._seed)
        keeper = Keeper(Checkpoints(store, "lstm-free"), fitter.learner, fitter.optimizer, [])
        fitter.run = keeper.resume()
        if left := iteration - fitter.run.step:
            fitter.rng = np.random.default_rng([self._seed, iteration])
            torch.manual_seed(fitter.rng.integers(2**63))
            for done, _ in enumerate(itertools.islice(fitter.steps(self.text), left)):
                progress(done / left, f"iteration {fitter.run.step}")
            keeper.save(fitter.run)
        with store.draft() as draft:
            parity, model = lstm.export(fitter.network, self.text, draft)["parity"], FreeLSTM(draft)
            verses = self._written(lambda: Reading(model).chances, iteration)
        loss = validation_loss(fitter.network, fitter.network.weights(), self.text)
        return {"verses": verses, "training_loss": loss, "parity": parity}
