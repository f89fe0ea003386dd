"""The promotion gate: is a new model significantly worse than the one that serves?

A check fails only where the difference is both larger than its margin and unlikely to be chance.
"""

import dataclasses
from collections.abc import Callable

import numpy as np
from scipy import special

from services.evaluator.scoring import Reference
from shared.arrays import Array
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import detect
from shared.store import Json
from shared.text import Verse

_CONFIDENCE = 0.99  # one-sided
_RESAMPLES = 2000
_LOSS_MARGIN = 0.1  # nats a word
_SEEN_MARGIN = 0.3  # on verses that a model has learned, where loss also measures how much it memorised
_NOVELTY_MARGIN = 0.05
_DENSITY_MARGIN = 0.04


@dataclasses.dataclass(frozen=True)
class Check:
    name: str
    new: float
    old: float
    worse_by: float
    at_least: float  # what `worse_by` is, with confidence
    margin: float
    samples: int

    @property
    def passed(self) -> bool:
        return self.worse_by <= self.margin or self.at_least <= 0

    def body(self) -> Json:
        numbers = {name: round(value, 4) for name, value in vars(self).items() if name != "name"}
        return {"name": self.name, "passed": self.passed, **numbers}


def _check(name: str, pairs: Array, weights: Array, worse: Callable[[Array, Array], Array], margin: float) -> Check:
    """`pairs` is [samples, 2], new then old, and `worse` compares their weighted means.

    A paired bootstrap gives the standard error, and Student's t the interval: percentiles trust a few samples too much.
    """
    size = len(pairs)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES) * weights
    new, old = np.average(pairs, 0, weights)
    resampled = draws @ pairs / draws.sum(1, keepdims=True)
    by, error = float(worse(new, old)), worse(*resampled.T).std()
    doubt = special.stdtrit(size - 1, _CONFIDENCE) * error * (size / (size - 1)) ** 0.5 if size > 1 else abs(by)
    return Check(name, float(new), float(old), by, float(by - doubt), margin, size)


def _loss(name: str, lines: list[list[float]]) -> Check:
    """Each line has its number of words, and two mean losses."""
    table = np.array(lines)
    return _check(name, table[:, 1:], table[:, 0], np.subtract, _LOSS_MARGIN if name == "unseen_loss" else _SEEN_MARGIN)


def _of_verses(written: list[list[Verse]], reference: Reference, pronouncer: Pronouncer, own: Json) -> list[Check]:
    """Both models wrote from the same seeds, and both are judged against the newer catalogue."""
    novelty = np.array([reference.originality.novelties(verses) for verses in written]).T
    density = np.array([[rhymes.density for rhymes in detect(verses, pronouncer)] for verses in written]).T
    weights = np.ones(len(novelty))

    def less_novel(new: Array, old: Array) -> Array:
        # A model that has learned more songs is nearer to them, rightly so until it is nearer than the artist is.
        return np.asarray(np.minimum(old, own["novelty"] or 1) - new)

    def further(new: Array, old: Array) -> Array:
        return np.asarray(abs(new - own["density"]) - abs(old - own["density"]))

    return [
        _check("novelty", novelty, weights, less_novel, _NOVELTY_MARGIN),
        _check("rhyme_density", density, weights, further, _DENSITY_MARGIN),
    ]


def _reason(check: Check, rival: int | None, own: Json) -> str:
    new, old = f"{check.new:.2f}", f"{check.old:.2f}"
    return {
        "base_loss": f"Its loss on the artist's verses is {new} nats a word, and that of its base alone is {old}.",
        "saved_loss": f"As saved, it has a loss of {new} nats a word, and it had {old} during training.",
        "unseen_loss": f"Its loss on unseen verses is {new} nats a word, and model {rival}'s is {old}.",
        "seen_loss": f"Its loss on verses that both have learned is {new} nats a word, and model {rival}'s is {old}.",
        "novelty": f"Its verses have a novelty of {new}, and model {rival}'s have {old}.",
        "rhyme_density": f"Its rhyme density is {new}, model {rival}'s {old}, and the artist's {own['density']:.2f}.",
    }[check.name]


def judge(trial: Json, density: float, reference: Reference, pronouncer: Pronouncer) -> Json:
    """The verdict on a trial's model. `density` is the artist's own."""
    own = {"density": density, "novelty": reference.own_novelty}
    checks = [_loss(name, lines) for name, lines in trial["losses"].items() if lines]
    if trial["verses"]:
        checks += _of_verses(trial["verses"], reference, pronouncer, own)
    against = [*trial["faults"], *(_reason(check, trial["rival"], own) for check in checks if not check.passed)]
    return {
        "artist": trial["artist"],
        "model": trial["model"],
        "rival": trial["rival"],
        "passed": not against,
        "reasons": against or [trial["waiver"] or f"It is not significantly worse than model {trial['rival']}."],
        "checks": [check.body() for check in checks],
        "own_novelty": own["novelty"],
    }
