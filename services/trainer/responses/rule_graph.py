"""Scores a grammar's rules from their counts, in torch and ONNX. `shared.transduction.rules` has the contract."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from shared.errors import InternalError
from shared.transduction.rules import GRAPH, OWN, RuleCounts, RuleScores, Scorer, open_rules
from shared.vocabulary import MARKS

TOLERANCE = 1e-3  # nats
_EVIDENCE = 1.0  # is added to a rule's count and to what chance would give, so that one meeting says little
_CHANCE = 0.1  # the share of the lexical rules' probability that is spread over all pairs of words
_UNSEEN = 0.5  # uses of every word
_CHECKED = 24  # words


def _entries(tokens: Tensor, words: int, starts: Tensor, partners: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """The tokens' rows of a sparse table, as places in a flat [tokens, words] and values. It may lack some tokens."""
    first, last = (starts[row.clamp(max=starts.shape[0] - 1)] for row in (tokens, tokens + 1))
    ends, size = (last - first).cumsum(0), (last - first).sum()
    steps = torch.arange(size + 1)  # type: ignore[call-overload]
    rows = torch.zeros_like(steps).scatter_add(0, ends, torch.ones_like(ends)).cumsum(0)[:-1]
    entries = steps[:-1] + (last - ends).gather(0, rows)
    return rows * words + partners.gather(0, entries), counts.gather(0, entries)


def _add(own: Tensor, base: Tensor) -> Tensor:
    """An artist's vocabulary is the base's, then more."""
    return torch.cat([own[: len(base)] + base, own[len(base) :]])


class RuleGraph(nn.Module):
    def __init__(self, base: RuleCounts) -> None:
        super().__init__()
        for name, array in base.arrays().items():
            self.register_buffer(name, torch.from_numpy(array))

    def forward(self, tokens: Tensor, *own: Tensor) -> tuple[Tensor, ...]:
        base = [self.get_buffer(name) for name in OWN]
        links, singletons, structure = (_add(*both) + _UNSEEN for both in zip(own[3:], base[3:], strict=True))
        total = links.sum() + 2 * singletons.sum() + structure.sum()
        shares = links / links.sum()
        chance = links[tokens, None] * shares
        entries = (_entries(tokens, links.shape[0], *table[:3]) for table in (base, own))
        places, values = (torch.cat(both) for both in zip(*entries, strict=True))
        counts = torch.zeros_like(chance).flatten().scatter_add(0, places, values).view_as(chance)

        is_word = (torch.arange(links.shape[0]) >= len(MARKS)).float()
        associations = ((counts + _EVIDENCE) / (chance + _EVIDENCE)).log() * is_word * is_word[tokens, None]
        spread = _CHANCE * links[tokens, None] + (1 - _CHANCE) * _UNSEEN
        lexical = counts * ((1 - _CHANCE) / total) + spread / total * shares
        others = singletons, links + singletons, structure
        return associations, lexical.log(), *((count / total).log() for count in others)


def _inputs(tokens: list[int], own: RuleCounts) -> tuple[Tensor, ...]:
    return torch.tensor(tokens), *map(torch.from_numpy, own.arrays().values())


def export_rules(base: RuleCounts, folder: Path) -> None:
    axes = {name: {0: f"own_{name}"} for name in OWN} | {"tokens": {0: "tokens"}}
    axes |= {name: {0: "tokens", 1: "vocabulary"} for name in ("associations", "lexical")}
    axes |= {name: {0: "vocabulary"} for name in ("singleton", "marginal")}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but it keeps axes dynamic
        torch.onnx.export(
            RuleGraph(base),
            _inputs([0, 1], RuleCounts.none(len(base.singletons) + 1)),
            folder / GRAPH,
            input_names=["tokens", *OWN],
            output_names=list(RuleScores._fields),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )


def check_parity(folder: Path, base: RuleCounts, own: RuleCounts) -> float:
    """How far the graph in `folder` is from torch at most, over common words and rare. Raises if it strays."""
    tokens = (np.geomspace(1, len(own.singletons), _CHECKED).round().astype(int) - 1).tolist()
    exported, expected = Scorer(open_rules(folder), own)(tokens), RuleGraph(base)(*_inputs(tokens, own))
    gap = float(np.max([np.abs(got - wanted.numpy()).max() for got, wanted in zip(exported, expected, strict=True)]))
    if not gap <= TOLERANCE:
        raise InternalError(
            f"{GRAPH} differs from the induced grammar by {gap:.3f} nats (at most {TOLERANCE} is allowed), "
            "so it was not saved. Reinstall Sixteen to restore its versions of torch and ONNX Runtime."
        )
    return gap
