"""The correlations of section 6.3 and the regressions of section 6.4. A point is the mean of its verses."""

import functools

import numpy as np

from experiments.bootstrap import interval
from experiments.potash.measures import OURS, SIMILARITY, THEIRS
from shared.arrays import Array
from shared.store import Json


def repetition_outliers(theirs: Array, ours: Array) -> Array:
    """The paper picked them by eye. Here, what their density owes to repetition is beyond Tukey's fence."""
    owed = theirs - ours
    low, high = np.percentile(owed, [25, 75])
    return np.asarray(owed > high + 1.5 * (high - low))


def _centred(values: Array) -> Array:
    return np.asarray(values - values.mean(-1, keepdims=True))


def correlation(density: Array, similarity: Array) -> Array:
    """Pearson's, over the points on the last axis."""
    a, b = _centred(density), _centred(similarity)
    return np.asarray((a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1)))


def _slope(places: Array, values: Array) -> Array:
    return np.asarray(values @ _centred(places) / (_centred(places) ** 2).sum())


def place_of(target: float, places: Array, density: Array) -> Array:
    """The order or the iteration at which density's least-squares line reaches the target."""
    return np.asarray(places.mean() + (target - density.mean(-1)) / _slope(places, density))


def similarity_at(target: float, places: Array, density: Array, similarity: Array) -> Array:
    """Similarity's own line, at that place. It may pass 1, as no verse's can."""
    beyond = place_of(target, places, density) - places.mean()
    return np.asarray(similarity.mean(-1) + _slope(places, similarity) * beyond)


def _figures(places: Array, density: Array, similarity: Array, kept: Array, target: float, seed: int) -> Json:
    """`density` and `similarity` are [verses, points]. The verses of each point are resampled."""

    def means(drawn: Array, points: Array) -> tuple[Array, Array]:
        return density[:, points][drawn].mean(-2), similarity[:, points][drawn].mean(-2)

    figure, every = functools.partial(interval, size=len(density), seed=seed), np.ones_like(kept)
    return {
        "correlation": figure(lambda drawn: correlation(*means(drawn, every))),
        "correlation_without_outliers": figure(lambda drawn: correlation(*means(drawn, kept))),
        "place": figure(lambda drawn: place_of(target, places[kept], means(drawn, kept)[0])),
        "similarity": figure(lambda drawn: similarity_at(target, places[kept], *means(drawn, kept))),
    }


def analyse(points: list[Json], artist: dict[str, float], seed: int) -> Json:
    """By each of the two densities. `artist` has the artist's own."""
    places = np.array([point["place"] for point in points], float)
    by_verse = {name: np.array([point["measures"][name] for point in points]).T for name in (THEIRS, OURS, SIMILARITY)}
    outliers = repetition_outliers(by_verse[THEIRS].mean(0), by_verse[OURS].mean(0))
    return {"outliers": places[outliers].astype(int).tolist()} | {
        name: _figures(places, by_verse[name], by_verse[SIMILARITY], ~outliers, artist[name], seed)
        for name in (THEIRS, OURS)
    }
