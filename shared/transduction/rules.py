"""A grammar as the expected counts of its rules, and the contract of the graph that scores them.

For N words of a challenge and V of an artist's vocabulary:

    tokens        [N]
    OWN                   the artist's counts, so that one graph serves every artist of a base

    associations  [N, V]  smoothed pointwise mutual information
    lexical       [N, V]  log p(A -> e/f)
    singleton     [V]     log p(A -> e/ε), which is also log p(A -> ε/e)
    marginal      [V]     the log of the sum of all the rules that have e on one side
    structure     [2]     log p(A -> [A A]) and log p(A -> <A A>)
"""

import dataclasses
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from shared.arrays import Array
from shared.step import load_graph

GRAPH = "rules.onnx"
OWN = ("starts", "partners", "counts", "links", "singletons", "binary")
_FILE = "rules.npz"


@dataclasses.dataclass(frozen=True)
class RuleCounts:
    """Every pair is counted in both directions, so e/f is as common as f/e, and e/ε as ε/e."""

    lexical: sparse.csr_array  # [V, V]
    singletons: Array  # [V]
    structure: Array  # straight, inverted

    @classmethod
    def of(cls, first: Array, second: Array, counts: Array, singletons: Array, structure: Array) -> "RuleCounts":
        """From the lexical rules whose first word is no later in the vocabulary than their second."""
        upper = sparse.csr_array((counts, (first, second)), shape=(len(singletons),) * 2)
        return cls((upper + sparse.triu(upper, 1).T).tocsr(), singletons, structure)

    @classmethod
    def none(cls, words: int) -> "RuleCounts":
        return cls(sparse.csr_array((words, words)), np.zeros(words), np.zeros(2))

    def total(self) -> float:
        return float(self.lexical.sum() + 2 * self.singletons.sum() + self.structure.sum())

    def arrays(self) -> dict[str, Array]:
        """As the graph takes them: with one rule more, which no word has, so that no array is empty."""
        table = self.lexical
        whole = table.indptr.astype(np.int64), np.append(table.indices, 0).astype(np.int32)
        real = np.append(table.data, 0), table.sum(1), self.singletons, self.structure
        return dict(zip(OWN, (*whole, *(array.astype(np.float32) for array in real)), strict=True))

    def save(self, folder: Path) -> None:
        upper = sparse.triu(self.lexical, format="coo")
        np.savez_compressed(
            folder / _FILE,
            words=np.array(upper.coords, np.uint16),
            logs=np.log(upper.data).astype(np.float16),  # the counts themselves can pass float16's range
            singletons=self.singletons.astype(np.float32),
            structure=self.structure,
        )

    @classmethod
    def load(cls, folder: Path) -> "RuleCounts":
        with np.load(folder / _FILE) as saved:
            first, second = saved["words"]
            counts = np.exp(saved["logs"], dtype=np.float32)
            return cls.of(first, second, counts, saved["singletons"], saved["structure"])


class RuleScores(NamedTuple):
    associations: Array
    lexical: Array
    singleton: Array
    marginal: Array
    structure: Array


def open_rules(folder: Path) -> Any:
    return load_graph(folder / GRAPH)


class Scorer:
    """A base's graph in ONNX Runtime, with one artist's counts."""

    def __init__(self, session: Any, own: RuleCounts) -> None:
        self._session, self._own = session, own.arrays()

    def __call__(self, tokens: list[int]) -> RuleScores:
        return RuleScores(*self._session.run(RuleScores._fields, self._own | {"tokens": np.array(tokens, np.int64)}))
