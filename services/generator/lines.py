"""Draws candidates for one line, as one batch, each from its last word to its first."""

import dataclasses

import numpy as np

from services.generator.voice import Voice
from shared.coefficients import Array
from shared.step import draws
from shared.vocabulary import LINE, MAX_BUDGET

_OVERRUN = 8  # tokens past the longest budget, after which a line that has not ended is given up


@dataclasses.dataclass(frozen=True)
class Context:
    """Where the model stands between lines: about to read `token`, in state `h`, `c`."""

    token: int
    h: Array
    c: Array


@dataclasses.dataclass(frozen=True)
class Candidate:
    tokens: list[int]  # in reading order
    losses: list[float]  # nats for the start of the line, then for each token
    context: Context  # for the line after it


def draw_lines(
    voice: Voice, context: Context, budgets: Array, ending: Array, bias: Array, scale: float, rng: np.random.Generator
) -> list[Candidate]:
    """One candidate for each of `budgets`, its length in syllables. `ending` biases last words, `bias` the rest."""
    count = len(budgets)
    limit = int(budgets.max()) + _OVERRUN
    tokens, chances = np.zeros((limit, count), np.int64), np.ones((limit, count), np.float32)
    randoms = draws(rng, limit * count).reshape(limit, count, 2)
    rows, left = np.arange(count), budgets
    token, h, c = np.full(count, context.token), np.tile(context.h, (count, 1)), np.tile(context.c, (count, 1))
    feeds = voice.adapter | {"scale": np.array([scale], np.float32)}

    finished = []
    for position in range(limit):
        feeds |= {"token": token, "budget": left.clip(0, MAX_BUDGET), "h": h, "c": c}
        feeds |= {"bias": (bias if position else ending)[None], "draws": randoms[position, : len(rows)]}
        token, chance, h, c = voice.base.step(feeds)
        tokens[position, rows], chances[position, rows] = token, chance
        left = left - voice.syllables[token]
        if (ended := token == LINE).any():
            for index in np.flatnonzero(ended):
                row = rows[index]
                line, losses = tokens[:position, row][::-1], -np.log(chances[: position + 1, row][::-1] + 1e-30)
                finished.append(Candidate(line.tolist(), losses.tolist(), Context(LINE, h[index], c[index])))
            rows, left, token, h, c = (values[~ended] for values in (rows, left, token, h, c))
            if not len(rows):
                break
    return finished
