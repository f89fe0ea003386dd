"""Which lines of a verse rhyme. A pair's sound is weighed with the pairs around it, and its verse's strictness."""

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients, perceptron, sigmoid
from shared.rhyme.line_pairs import REACH, LinePairs, at

ROUNDS = ("scheme1", "scheme2")
_THRESHOLD, _SURE = 0.4, 0.9
_VETO = 1.0  # against joining a group that holds an unlike ending


def context(pairs: LinePairs, chance: Array) -> Array:
    """What each pair is judged by, given the chances that all pairs have so far."""
    i, j, band = pairs.first, pairs.second, pairs.band(chance)
    others = i[:, None] + np.arange(-REACH, 2 * REACH + 1)
    near_j = np.abs(others - j[:, None]) <= REACH
    of_i = at(band, i[:, None], others) * (others != j[:, None])
    of_j = at(band, j[:, None], np.maximum(others, j[:, None] - 2 * REACH)) * (others != i[:, None])
    near_both, between = near_j & (np.abs(others - i[:, None]) <= REACH), (others > i[:, None]) & (others < j[:, None])
    both = np.minimum(of_i, of_j)
    columns = [chance, both.max(1), both.sum(1) / 2, (np.abs(of_i - of_j) * near_both).max(1)]
    columns += [of_i[:, :REACH].max(1), of_i[:, REACH:].max(1), (of_j * (others < j[:, None])).max(1)]
    columns += [(of_j * (others > j[:, None])).max(1), (of_i * between).max(1), (of_j * between).max(1)]
    for di, dj in ((-1, -1), (1, 1), (1, -1), (-1, 1), (-2, -2), (2, 2)):  # the pairs that a pattern would predict
        inside = pairs.verse.take(i + di, mode="clip") == pairs.verse[i]
        columns.append(at(band, i + di, j + dj) * inside)
    columns += [at(band, line, line + step) for line in (i, j) for step in (-1, 1)]
    adjacent = j - i == 1
    columns += [pairs.verse_mean(pairs.perfect, chance), pairs.verse_mean(chance, chance)]
    columns += [pairs.verse_mean(chance, adjacent), pairs.verse_mean(chance, j - i == 2)]
    columns += [2 * pairs.verse_mean(pairs.uneven, j - i == 2)]
    return np.concatenate([np.stack(columns, axis=1), pairs.setting, pairs.sound], axis=1, dtype=np.float32)


def chances(pairs: LinePairs, coefficients: Coefficients) -> Array:
    """That each pair rhymes. Three rules overrule the networks, where marked verses are too few to teach them."""
    chance = sigmoid(perceptron(coefficients, "pair", pairs.sound)[:, 0])
    for name in ROUNDS:
        chance = sigmoid(perceptron(coefficients, name, context(pairs, chance))[:, 0])
    # Rain may answer phone, but not where each has a rhyme on its own vowel: train and own.
    matched = pairs.band(chance * pairs.assonant).max(1)[REACH:] > _SURE
    outbid = pairs.doubtful & matched[pairs.first] & matched[pairs.second]
    again = pairs.repeated & (pairs.second - pairs.first <= 2)  # a word said again soon keeps its letter
    return np.where(again, chance.clip(min=_SURE), chance * ~(pairs.unlike | outbid))


def groups(pairs: LinePairs, chance: Array) -> Array:
    """For each line, the first line of its rhyme. A line joins the group that it rhymes with most, all told."""
    behind = pairs.band(chance - _THRESHOLD - _VETO * pairs.unlike)[REACH:-REACH, REACH : 2 * REACH]
    group = list(range(len(behind)))
    for line in np.flatnonzero((behind > 0).any(1)).tolist():
        votes: dict[int, float] = {}
        for other, vote in enumerate(behind[line].tolist(), line - REACH):
            if vote:
                votes[group[other]] = votes.get(group[other], 0) + vote
        if votes[best := max(votes, key=votes.__getitem__)] > 0:
            group[line] = best
    return np.array(group, np.int64)
