"""Induces a bracketing ITG by EM: Wu et al., section 3.2.

The two directions of a pair are mirror images. So a rule and its mirror share one count, and each pair is parsed once.
"""

import dataclasses
import math
import time
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from services.trainer.responses.biparsing import UNPRUNED, Band, inside_outside
from services.trainer.responses.bitext import EMPTY, Bitext
from shared.arrays import Array, distinct
from shared.progress import Curve, Progress, silent
from shared.store import Json
from shared.transduction.packing import PAD
from shared.transduction.rules import RuleCounts

_SLOPES = 4  # kinds of band, by how much shorter a pair's second line is
_SIZES = (6, 8, 10, 12, 14, 17, 20, 25, 32)  # pairs share a batch if their longer lines fall between the same two
_CELLS = {"cpu": 1 << 21, "cuda": 1 << 26}  # in a batch's chart, roughly
_FLOOR = 1e-12  # the least count, which keeps the chart clear of denormal numbers


@dataclasses.dataclass(frozen=True)
class Schedule:
    band: int | None = 1  # None keeps bispans of every shape
    tie_endings: bool = True  # prune the parses in which the two last words do not answer each other
    incremental: bool = True  # re-estimate after each batch (Neal and Hinton), rather than after each pass
    # Left alone, EM makes a rule of any two rare words that meet once, and these crowd out the rhymes. So a pair is
    # parsed without its own counts, and one more, and further counts are spread over the leaf rules as if by chance.
    leave_out: bool = True
    smoothing: float = 0.1  # of those counts, for each word
    tolerance: float = 0.002  # nats a word. EM has converged when a pass gains less
    max_passes: int = 50
    most_pairs: int = 400_000  # each in both directions. This bounds the memory
    least_count: float = 0.1  # of a lexical rule that is kept


PLAIN_EM = Schedule(band=None, tie_endings=False, incremental=False, leave_out=False, smoothing=0)


@dataclasses.dataclass
class _Batch:
    rules: Tensor  # [1 + longest challenge, 1 + longest response, pairs]: the number of each leaf's rule
    lengths: Tensor
    band: Band
    uses: Tensor  # what this batch now adds to the counts of its leaves,
    structure: Tensor  # and to those of the straight and inverted rules


def _grouped(text: Bitext, width: int | None, cells: int) -> Iterator[tuple[Array, Band]]:
    """Pairs of nearly one shape. A pair's band depends on its own lengths alone, and always holds a parse of it."""
    long, short = text.lengths[text.pairs].T
    slopes, sizes = -(_SLOPES * (short - long) // long), np.searchsorted(_SIZES, long)
    order = np.lexsort((short, long))
    for slope, size in sorted(set(zip(slopes.tolist(), sizes.tolist(), strict=True))):
        group = order[(slopes[order] == slope) & (sizes[order] == size)]
        chart = long[group].max() ** 2 * short[group].max()
        for batch in np.array_split(group, math.ceil(len(group) / max(64, cells // chart))):
            yield text.pairs[batch], UNPRUNED if width is None else Band(width, slope / _SLOPES)


def _codes(text: Bitext, pairs: Array, words: int, tie_endings: bool) -> Array:
    """Of each leaf's rule, whichever way round it is. Padding, ε/ε and pruned leaves have PAD."""
    first, second = (np.pad(text.padded(lines), ((1, 0), (0, 0)), constant_values=EMPTY) for lines in pairs.T)
    low, high = np.minimum(first[:, None], second), np.maximum(first[:, None], second)
    low[0, 0] = PAD
    if tie_endings:
        i, u = (np.arange(lengths.max() + 1)[:, None] == lengths for lengths in text.lengths[pairs].T)
        low[i[:, None] != u] = PAD
    return np.where(low == PAD, PAD, low * words + high).astype(np.int32)


def _first_guess(allowed: Tensor, lengths: Tensor) -> Tensor:
    """Uses of each leaf. Half of the words answer one, and more likely one at the same place in the other line."""
    i, u = (torch.arange(int(side.max()) + 1, device=side.device).double()[:, None] / side for side in lengths)
    near = torch.exp(-4 * (i[:, None] - u).abs()) * allowed
    near[1:, 1:] /= near[1:, 1:].sum(0).clamp(min=_FLOOR)
    near[0], near[:, 0] = allowed[0], allowed[:, 0]
    uses: Tensor = near / near.sum(0).clamp(min=2 * allowed[0] + _FLOOR)
    uses[:, 0] = allowed[:, 0] / 2
    return uses


class Induction:
    """The state of EM. `prior` has counts that are added to those of the pairs: a base's, when an artist adapts it."""

    def __init__(self, text: Bitext, prior: RuleCounts, words: int, schedule: Schedule, device: torch.device) -> None:
        self.text, self._schedule, self._words = text.usable(schedule.most_pairs), schedule, words
        groups = list(_grouped(self.text, schedule.band, _CELLS[device.type]))
        codes = [_codes(self.text, pairs, words, schedule.tie_endings) for pairs, _ in groups]
        padding = np.full(1, PAD, np.int32)  # rule 0
        every = distinct(np.concatenate([padding, *(batch.ravel() for batch in codes)]))
        self._first, self._second = np.divmod(every[1:], words)

        # A use in one direction is two in both where a rule is its own mirror image.
        self._mirrored = torch.tensor(np.append(0.0, 1 + (self._first == self._second)), device=device)
        self._size = int(self.text.lengths[self.text.pairs].sum())
        spread = schedule.smoothing * (self._size + prior.total() / 2)
        self._prior = torch.tensor(np.append(0.0, self._look_up(prior) + spread * self._chance(prior)), device=device)
        self._prior_structure, self._prior_total = torch.tensor(prior.structure, device=device), prior.total() + spread
        self._counts, self._structure = torch.zeros_like(self._prior), self._prior.new_zeros(2)
        self._batches = []
        for (pairs, band), batch in zip(groups, codes, strict=True):
            lengths = torch.tensor(self.text.lengths[pairs].T, device=device)
            rules = torch.tensor(every.searchsorted(batch), dtype=torch.int32, device=device)
            uses = _first_guess(rules > 0, lengths)
            structure = (uses.sum() - len(pairs)) * uses.new_tensor([0.8, 0.2])
            self._batches.append(_Batch(rules, lengths, band, uses, structure))
            self._counts.index_add_(0, rules.flatten(), uses.flatten())
            self._structure += structure
        self._rng = np.random.default_rng(0)

    def _look_up(self, prior: RuleCounts) -> Array:
        first, second, counts = self._first, self._second, np.zeros(len(self._first))
        if len(known := np.flatnonzero(second < len(prior.singletons))):
            first, second = first[known], second[known]
            alone = prior.singletons[np.where(first == EMPTY, second, first)]
            counts[known] = np.where((first == EMPTY) | (second == EMPTY), alone, prior.lexical[first, second])
        return counts

    def _chance(self, prior: RuleCounts) -> Array:
        """Of each rule, were its two sides drawn apart: a word by how common it is, or ε."""
        uses = np.bincount(self.text.tokens, minlength=self._words) + 0.5
        uses[: len(prior.singletons)] += prior.singletons + prior.lexical.sum(1)
        uses[EMPTY] = uses.sum() / 2
        chance: Array = uses[self._first] * uses[self._second] / uses.sum() ** 2
        return chance

    def one_pass(self, deadline: float = math.inf, progress: Progress = silent) -> float | None:
        """The log-likelihood a word, of each pair as it was met. None if time ran out; what was learned is kept."""
        counts, structure, likelihood = self._counts, self._structure, 0.0
        if not self._schedule.incremental:
            counts, structure = counts.clone(), structure.clone()
        for done, number in enumerate(self._rng.permutation(len(self._batches))):
            if time.monotonic() > deadline:
                return None
            progress(done / len(self._batches), "inducing the grammar")
            batch = self._batches[number]
            rules, mirrored = batch.rules, self._mirrored[batch.rules]
            total = self._prior_total + 2 * (2 * float(structure.sum()) + len(self.text.pairs))  # nodes, then leaves
            others = counts[rules] - (batch.uses + 1) * self._schedule.leave_out
            leaves = (self._prior[rules] + mirrored * others.clamp(min=_FLOOR)) / total
            binary = (self._prior_structure + 2 * structure.clamp(min=_FLOOR)) / total
            expected = inside_outside(leaves, binary.tolist(), batch.lengths, batch.band)
            self._counts.index_add_(0, rules.flatten(), (expected.leaves - batch.uses).flatten())
            self._structure += expected.structure - batch.structure
            batch.uses, batch.structure = expected.leaves, expected.structure
            likelihood += float(expected.likelihood.sum())
        return likelihood / max(1, self._size)

    def counts(self) -> RuleCounts:
        """Those of the pairs, without the prior's."""
        counts = (self._mirrored * self._counts).clamp(min=0)[1:].cpu().numpy()
        first, second = self._first, self._second
        alone = (first == EMPTY) | (second == EMPTY)
        singletons = np.bincount((first + second - EMPTY)[alone], counts[alone], self._words)
        kept = ~alone & (counts > self._schedule.least_count)
        return RuleCounts.of(first[kept], second[kept], counts[kept], singletons, 2 * self._structure.cpu().numpy())


def induce(
    text: Bitext,
    words: int,
    device: torch.device,
    schedule: Schedule,
    prior: RuleCounts | None = None,
    seconds: float = math.inf,
    progress: Progress = silent,
) -> tuple[RuleCounts, Json]:
    """The counts of a grammar over a vocabulary of `words`, and a report."""
    started = time.monotonic()
    induction = Induction(text, prior or RuleCounts.none(words), words, schedule, device)
    passes: list[float] = []
    stopped = "passes"

    def report(share: float, doing: str, curve: Curve = ()) -> None:
        spent = (time.monotonic() - started) / max(seconds, 1e-3)
        progress(min(1.0, max(spent, (len(passes) + share) / schedule.max_passes)), doing)

    while len(passes) < schedule.max_passes:
        if (likelihood := induction.one_pass(started + seconds, report)) is None:
            stopped = "time"
            break
        passes.append(likelihood)
        if len(passes) > 1 and passes[-1] - passes[-2] < schedule.tolerance:
            stopped = "converged"
            break
    return induction.counts(), {
        "selected_pairs": 2 * len(text.pairs),
        "pairs": 2 * len(induction.text.pairs),
        "likelihood": passes,
        "stopped": stopped,
        "seconds": round(time.monotonic() - started, 2),
        "device": device.type,
    }
