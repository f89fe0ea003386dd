"""The links of the likeliest ITG parse of two lines."""

import numpy as np

from shared.arrays import Array

_WORDS = 13  # of each line that may be linked. The chart's cost grows with the sixth power of this


def _strongest(gains: Array) -> tuple[list[int], list[int]]:
    """The words of each line that have a link worth making, from the best link down until a line has its fill."""
    rows: set[int] = set()
    columns: set[int] = set()
    order = np.argsort(-gains, axis=None, kind="stable")[: (gains > 0).sum()]
    for row, column in (divmod(place, gains.shape[1]) for place in order.tolist()):
        if len(rows | {row}) <= _WORDS and len(columns | {column}) <= _WORDS:
            rows.add(row)
            columns.add(column)
    return sorted(rows), sorted(columns)


def _chart(gains: Array, straight: float, inverted: float) -> Array:
    """[width, i, u, v]: the best gain of that many of the challenge's words, from i, with the response's u to v."""
    n, m = gains.shape
    chart = np.full((n + 1, n, m + 1, m + 1), -np.inf, np.float32)
    ordered = np.arange(m + 1)[:, None] <= np.arange(m + 1)
    within = np.where(ordered[:, :-1], gains[:, None].clip(min=0), 0)
    chart[1] = np.where(ordered, np.maximum.accumulate(np.pad(within, ((0, 0), (0, 0), (1, 0))), 2), -np.inf)
    for width in range(2, n + 1):
        starts, splits = np.arange(n - width + 1), np.arange(1, width)[:, None]
        # The splits and starts go last, where NumPy's loops are longest.
        left, right = (
            np.ascontiguousarray(half.transpose(3, 2, 0, 1))
            for half in (chart[splits, starts], chart[width - splits, starts + splits])
        )
        best = np.maximum(
            (left[:, :, None] + right.swapaxes(0, 1)[:, None]).max(0) + straight,
            (right[:, :, None] + left.swapaxes(0, 1)[:, None]).max(0) + inverted,
        )
        chart[width, starts] = best.transpose(2, 3, 0, 1).max(0)
    return chart


def best_links(lexical: Array, deleted: Array, inserted: Array, structure: Array) -> list[tuple[int, int]]:
    """From the log probabilities of each e/f, e/ε and ε/f, and of the straight and inverted rules.

    A singleton can be joined to any parse by the likelier of those two. So each link is scored by what it gains over
    two singletons, and words with no gainful link are left out of the chart.
    """
    gains = lexical - deleted[:, None] - inserted - structure.max()
    rows, columns = _strongest(gains)
    if not rows:
        return []
    gains, (straight, inverted) = gains[np.ix_(rows, columns)], (structure - structure.max()).tolist()
    chart = _chart(gains, straight, inverted)

    def links(i: int, width: int, u: int, v: int) -> list[tuple[int, int]]:
        if chart[width, i, u, v] <= 0:
            return []
        if width == 1:
            return [(rows[i], columns[u + int(gains[i, u:v].argmax())])]
        splits = np.arange(1, width)
        left, right = chart[splits, i], chart[width - splits, i + splits]
        ways = np.stack([left[:, u] + right[:, :, v] + straight, right[:, u] + left[:, :, v] + inverted])
        swapped, before, w = map(int, np.unravel_index(ways.argmax(), ways.shape))
        first, second = ((w, v), (u, w)) if swapped else ((u, w), (w, v))
        return links(i, before + 1, *first) + links(i + before + 1, width - before - 1, *second)

    return links(0, len(rows), 0, len(columns))
