"""The results as tables, and as the paper's two figures."""

import functools
from pathlib import Path

import numpy as np

from experiments.bootstrap import interval, ratio, shown
from experiments.command import table
from experiments.plots import figure
from experiments.potash.measures import OURS, SIMILARITY, THEIRS
from shared.options import LSTM_FREE, NGRAM
from shared.store import Json

_LABELS = {THEIRS: "density, repetition counted", OURS: "our density", SIMILARITY: "max similarity"}
_COLUMNS = _LABELS | {"longest_copy": "longest copy", "words": "words"}
_PLACES = {NGRAM: "order", LSTM_FREE: "iteration"}
_FIGURES = {
    "correlation": "correlation",
    "correlation_without_outliers": "without outliers",
    "place": "order or iteration at the artist's density",
    "similarity": "similarity there",
}
_PUBLISHED = {NGRAM: (0.47, 0.75, "", 1.28), LSTM_FREE: (0.32, 0.71, "", 0.59)}  # for Fabolous, in that order


def _plot(results: Json, engine: str, path: Path) -> None:
    points, outliers = results["points"][engine], results["analysis"][engine]["outliers"]
    places = np.array([point["place"] for point in points])
    with figure(path, 1, (7, 3)) as [axes]:
        for number, (name, label) in enumerate(_LABELS.items()):
            means, colour = np.array([np.mean(point["measures"][name]) for point in points]), f"C{number}"
            axes.plot(places, means, "o-", color=colour, label=label, markersize=3)
            if name in results["densities"]:
                axes.axhline(results["densities"][name], color=colour, linestyle=":", label="the artist's")
            if name == THEIRS and outliers:
                odd = np.isin(places, outliers)
                axes.plot(places[odd], means[odd], "kx", markersize=8, label="repetition outlier")
        axes.set(xlabel=_PLACES[engine], ylim=(0, 1.05), title=engine)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def _analysis(results: Json) -> str:
    rows = []
    for engine, found in results["analysis"].items():
        rows.append([f"`{engine}`", "the paper's, on Fabolous", *_PUBLISHED[engine]])
        for name in (THEIRS, OURS):
            place = ".1f" if engine == NGRAM else ".0f"
            cells = [shown(found[name][key], place if key == "place" else ".2f") for key in _FIGURES]
            rows.append([f"`{engine}`", _LABELS[name], *cells])
    return table(["engine", "by", *_FIGURES.values()], rows)


def _means(measures: Json, seed: int | None = None) -> list[str]:
    """With intervals, given a seed."""
    cells = []
    for name in _COLUMNS:
        values, style = np.array(measures[name]), ".2f" if name in _LABELS else ".0f"
        if seed is None or name not in _LABELS:
            cells.append(format(values.mean(), style))
        else:
            mean = functools.partial(ratio, np.stack([values, np.ones_like(values)]))
            cells.append(shown(interval(mean, len(values), seed), style))
    return cells


def report(results: Json, folder: Path) -> str:
    training, densities, seed = results["training"], results["densities"], results["seed"]
    parts = [
        f"{results['artist']}: {training['verses']:,} verses of at least {results['least']} words, "
        f"{training['words']:,} words in all. Their density is {densities[THEIRS]:.3f} with repetition counted, and "
        f"{densities[OURS]:.3f} by ours. {results['verses']} verses a point, weight noise {results['noise']}, "
        f"seed {seed}. In brackets, 95% bootstrap intervals over verses.",
        _analysis(results),
        table(["default engine", *_COLUMNS.values()], [["`lstm`", *_means(results["default"]["measures"], seed)]]),
    ]
    for engine, points in results["points"].items():
        _plot(results, engine, folder / f"{engine}.svg")
        outliers = results["analysis"][engine]["outliers"]
        rows = [
            [f"{one['place']}{', an outlier' * (one['place'] in outliers)}", *_means(one["measures"])] for one in points
        ]
        parts.append(table([f"`{engine}`, {_PLACES[engine]}", *_COLUMNS.values()], rows))
    return "\n\n".join(parts)
