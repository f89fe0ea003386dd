"""The words that one line is chosen from: the base's commonest, and a few hundred more that are picked for it."""

from collections.abc import Sequence

import numpy as np

from services.generator.voice import Voice
from shared.arrays import Array, distinct
from shared.vocabulary import MAX_BUDGET


class Palette:
    """The model knows each word by its column here."""

    def __init__(self, voice: Voice, wanted: Array) -> None:
        self.tokens = np.concatenate([np.arange(voice.base.head), distinct(wanted[wanted >= voice.base.head])])
        self.syllables = voice.rhymes.syllables.take(self.tokens)
        extra = voice.embeddings(self.tokens[voice.base.head :])
        self._step = voice.base.step
        self._feeds = voice.adapter | {"own_words": extra, "bias": voice.adapter["bias"][self.tokens]}

    def column(self, token: int) -> int:
        return int(self.tokens.searchsorted(token))

    def step(
        self, outputs: Sequence[str], columns: Array, budget: Array, h: Array, c: Array, steer: Array | None = None
    ) -> list[Array]:
        """As `shared.step` has them."""
        steer = self._feeds["bias"][None] if steer is None else steer
        inputs = {"token": columns, "budget": np.minimum(budget, MAX_BUDGET), "h": h, "c": c, "steer": steer}
        return self._step(outputs, self._feeds | inputs)
