"""Tunes a decoder's weights on the development set, by minimum error rate training over N-best lists (Och).

BLEU against the one real answer is nearly always zero, so `Merit` stands in for the paper's listeners. It knows no
sounds: two words are taken to rhyme if they end a selected pair of lines.
"""

import itertools
import time

import numpy as np

from services.trainer.responses.bitext import Bitext
from shared.arrays import Array
from shared.progress import Progress, silent
from shared.store import Json
from shared.transduction.packing import last, pack
from shared.transduction.search import Decoder
from shared.vocabulary import LINE, UNKNOWN, VERSE

_CHALLENGES, _BEST, _ROUNDS = 200, 12, 7
_STEPS = np.array([0, -0.1, 0.1, -0.2, 0.2, -0.4, 0.4])  # of a weight's scale. A list says little about weights far off
_FREE = ("words", "phrases")  # Any other weight keeps its sign, or tuning would reward what the model finds unlikely,
_LEAST = 0.25  # and this share of the size that it started with


class Merit:
    def __init__(self, text: Bitext) -> None:
        endings = text.endings()
        endings = endings[(endings[:, 0] != endings[:, 1]) & (endings != UNKNOWN).all(1)]
        self._rhymes = set(pack(endings).tolist()) | set(pack(endings[:, ::-1]).tolist())
        runs = text.side(held=True).runs(3)
        self._heard = set(runs.tolist()) | set(last(runs, 2).tolist())

    def __call__(self, challenge: list[int], response: list[int]) -> float:
        """Up to 1 for a rhyme and 1 for runs that unseen lines have, less words used before and a change of length."""
        rhymes = int(pack(np.array([challenge[-1], response[-1]]))) in self._rhymes
        line = np.array([VERSE, *response, LINE])
        runs = np.append(*(pack(np.lib.stride_tricks.sliding_window_view(line, size)) for size in (2, 3))).tolist()
        fluency = len(self._heard.intersection(runs)) / len(runs)
        stale = 1 - len(set(response) - set(challenge)) / len(response)
        return rhymes + fluency - stale - abs(len(response) - len(challenge)) / len(challenge)


def improve(weights: Array, scales: Array, limits: Array, features: Array, merits: Array) -> Array:
    """One weight at a time, so that the best of each list has most merit. The first weight sets the scale, and stays.

    `limits` is [2, weights], `features` is [lists, hypotheses, weights], and `merits` is NaN where a list is short.
    """

    def merit(tried: Array) -> float:
        best = np.where(np.isnan(merits), -np.inf, features @ tried).argmax(1)
        return float(merits[np.arange(len(best)), best].mean())

    for _, place in itertools.product(range(2), range(1, len(weights))):
        steps = np.outer(_STEPS * scales[place], np.arange(len(weights)) == place)
        weights = max((weights + steps).clip(*limits), key=merit)
    return weights


def tune(decoder: Decoder, text: Bitext, deadline: float, progress: Progress = silent) -> Json:
    """The best weights of those that were decoded with, and a report. `decoder` has not learned the development set."""
    development, judge = text.side(held=True).usable(_CHALLENGES), Merit(text)
    challenges = [development.line(pair[number % 2]) for number, pair in enumerate(development.pairs)]
    allowed, names = np.ones(decoder.language.words, np.bool_), list(decoder.UNTUNED)
    scales = np.abs(decoder.weights).clip(min=0.5)
    limits = np.sort(np.outer([_LEAST, np.inf], decoder.weights), 0)
    limits[:, np.isin(names, _FREE)] = [[-np.inf], [np.inf]]
    features = np.zeros((len(challenges), _ROUNDS * _BEST, len(names)))
    merits = np.full(features.shape[:2], np.nan)

    def decode_all(done: int) -> bool:
        for number, challenge in enumerate(challenges):
            if time.monotonic() > deadline:
                return False
            progress((done + number / len(challenges)) / _ROUNDS, "tuning the decoder")
            for place, found in enumerate(decoder.derivations(challenge, allowed, _BEST), done * _BEST):
                features[number, place], merits[number, place] = found.features, judge(challenge, found.tokens)
        return bool(challenges)

    tried, curve = [decoder.weights], list[float]()
    while len(curve) < _ROUNDS and decode_all(len(curve)):
        curve.append(round(float(merits[:, len(curve) * _BEST].mean()), 4))
        tried.append(improve(decoder.weights, scales, limits, features, merits))
        if (tried[-1] == decoder.weights).all():
            break
        decoder.weights = tried[-1]
    decoder.weights = tried[int(np.argmax(curve)) if curve else 0]
    weights = dict(zip(names, decoder.weights.round(4).tolist(), strict=True))
    return {"weights": weights, "tuning": {"challenges": len(challenges), "merit": curve}}
