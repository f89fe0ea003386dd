"""The results as tables and a plot."""

from pathlib import Path

from experiments.bootstrap import Interval, shown
from experiments.command import table
from experiments.plots import figure
from shared.store import Json

_PUBLISHED = {"precision": 35.81, "recall": 57.25, "F1": 44.06}
_PLOTTED = {
    "rhymes": "Ends in a rhyme",
    "shared": "Words from the challenge",
    "attested": "Runs of three attested",
    "nats": "GPT-2 loss, nats a word",
}


def _table(title: str, rows: dict[str, dict[str, Interval]], sign: str = "") -> str:
    def cell(name: str, value: Interval) -> str:
        return shown(value, f"{sign}.2f") if name == "nats" else shown(value, f"{sign}.1f", 100)

    names = list(next(iter(rows.values())))
    cells = [[row, *(cell(name, own[name]) if name in own else "" for name in names)] for row, own in rows.items()]
    return table([title, *names], cells)


def _plot(systems: dict[str, dict[str, Interval]], path: Path) -> None:
    names = [name for name in _PLOTTED if name in next(iter(systems.values()))]
    with figure(path, len(names), (2 + 2 * len(names), 3.2), sharey=True) as panels:
        for axes, name in zip(panels, names, strict=True):
            for row, own in enumerate(systems.values()):
                if name in own:
                    axes.plot(own[name][1:], [row, row], color="C0")
                    axes.plot(own[name][0], row, "o", color="C0", markersize=4)
            axes.set_title(_PLOTTED[name])
        panels[0].set_yticks(range(len(systems)), [name.strip("`") for name in systems])
        panels[0].invert_yaxis()


def report(results: Json, folder: Path) -> str:
    systems, training = {name: one["measures"] for name, one in results["systems"].items()}, results["training"]
    _plot(systems, folder / "responses.svg")
    parts = [
        f"{len(results['challenges']):,} challenges, seed {results['seed']}. The eight systems learned from "
        f"{training['songs']:,} songs ({training['lines']:,} lines), and `fused` from those of {results['artist']}. "
        f"The decoders' weights are {'tuned' if results['tuned'] else 'fixed'}. "
        "Figures but nats are percentages, with 95% bootstrap intervals. They are not listeners' ratings.",
        _table("system", systems),
        _table("difference", results["comparisons"], "+"),
    ]
    if not (detector := results["detector"]):
        return "\n\n".join([*parts, "The HMM was not tested: --gold gives it marked verses."])
    ours = [f"Here, {detector['verses']} verses", *(shown(one, ".1f", 100) for one in detector["accuracy"].values())]
    return "\n\n".join([*parts, table(["HMM", *_PUBLISHED], [ours, ["The paper, 75 verses", *_PUBLISHED.values()]])])
