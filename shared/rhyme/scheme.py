"""Which lines of a verse rhyme. A pair's sound is weighed with the pairs around it, and its verse's strictness."""

import dataclasses

import numpy as np

from shared.coefficients import Array, Coefficients, perceptron, sigmoid
from shared.rhyme import syllables as s
from shared.rhyme.endings import Endings, compare, last_syllables

REACH = 4  # lines
ROUNDS = ("scheme1", "scheme2")
_VARIANTS = 3
_VETO = 1.0
_THRESHOLD, _DOUBTFUL, _SURE = 0.4, 0.6, 0.9
_CLOSE = 0.75  # a cosine

Line = list[s.Word]  # those that have a sound


@dataclasses.dataclass(frozen=True)
class LinePairs:
    """Every two lines within REACH of each other, for many verses end to end."""

    verse: Array  # [lines]
    first: Array  # [pairs]
    second: Array
    variants: Array  # [pairs, 2], the pronunciations of their last words that come closest
    sound: Array  # [pairs, features], out of context
    setting: Array  # [pairs, features]
    perfect: Array
    repeated: Array
    unlike: Array
    assonant: Array  # their last vowels are the same

    def band(self, values: Array) -> Array:
        """[lines, offsets], with room to look past any edge. See `_at`."""
        band = np.zeros((len(self.verse) + 2 * REACH, 4 * REACH + 1), np.float32)
        band[self.first + REACH, 2 * REACH + self.second - self.first] = values
        band[self.second + REACH, 2 * REACH + self.first - self.second] = values
        return band

    def verse_mean(self, values: Array, weights: Array) -> Array:
        """For each pair, a weighted mean over the pairs of its verse."""
        verse = self.verse[self.first]
        mean: Array = (np.bincount(verse, values * weights) / (np.bincount(verse, weights) + 0.5))[verse]
        return mean


def _at(band: Array, first: Array, second: Array) -> Array:
    value: Array = band[first + REACH, 2 * REACH + second - first]
    return value


def _endings(lines: list[Line], coefficients: Coefficients) -> tuple[Endings, Array]:
    """And for each line, where its endings are: without its last word, then with each variant of that."""
    texts: list[bytes] = []
    places = []
    for line in lines:
        before = b"".join([word.rows for word in line[-6:-1]])
        variants = line[-1].variants[:_VARIANTS] if line else (b"",)
        places.append((len(texts), len(variants)))
        texts += [before, *[before + variant for variant in variants]]
    start, count = np.array(places).reshape(-1, 2).T
    table = start[:, None] + np.minimum(np.arange(_VARIANTS + 1), count[:, None])
    return Endings.of(last_syllables(texts), coefficients), table


def line_pairs(verses: list[list[Line]], coefficients: Coefficients) -> LinePairs:
    lines = [line for verse in verses for line in verse]
    sizes = np.array([len(verse) for verse in verses])
    verse = np.repeat(np.arange(len(verses)), sizes)
    place = np.arange(len(lines)) - (sizes.cumsum() - sizes)[verse]
    length = np.array([sum([word.syllables for word in line]) for line in lines])
    first, gap = np.nonzero(place[:, None] + np.arange(1, REACH + 1) < sizes[verse, None])
    second = first + gap + 1
    voiced = (length[first] > 0) & (length[second] > 0)
    first, second, gap = first[voiced], second[voiced], gap[voiced]

    endings, table = _endings(lines, coefficients)
    heard = endings.heard.reshape(len(endings.heard), -1)[table[:, 1:]]
    best = (heard[first] @ heard[second].transpose(0, 2, 1)).reshape(-1, _VARIANTS**2).argmax(1)
    variants = np.minimum(
        np.stack(np.divmod(best, _VARIANTS), 1), (table[:, -1] - table[:, 1])[np.stack([first, second], 1)]
    )
    a, b, short_a, short_b = (
        table[first, 1] + variants[:, 0],
        table[second, 1] + variants[:, 1],
        table[first, 0],
        table[second, 0],
    )
    comparison = compare(endings, a, b)

    # A rhyme may stand one word short of the end, in either line or in both.
    shifts = (short_a, b), (a, short_b), (short_a, short_b)
    shifted = [endings.closeness(*pair)[:, 0] for pair in shifts]
    uneven = np.abs(np.log(length[first] / length[second])).clip(max=1)
    setting = [*shifted, uneven, length[first].clip(max=20) / 10, length[second].clip(max=20) / 10]
    for x, y in ([endings.rows[side, :2] for side in pair] for pair in shifts):
        agree = (x[..., s.VOWEL] == y[..., s.VOWEL]) & (x[..., s.VOWEL] > 0)
        setting += [agree[:, 0], agree.all(1), agree[:, 0] & (x[:, 0, s.CORE] == y[:, 0, s.CORE])]
    setting += [gap == distance for distance in range(REACH)]
    setting += [place[first] == 0, place[second] == sizes[verse[second]] - 1, place[first] % 2 == 0]
    repeated = (comparison.fresh == 0) & (comparison.vowels > 0)
    unlike = comparison.unlike & (np.max(shifted, axis=0) < _CLOSE)
    stacked = np.stack(setting, axis=1, dtype=np.float32)
    return LinePairs(
        verse,
        first,
        second,
        variants,
        comparison.features,
        stacked,
        comparison.perfect,
        repeated,
        unlike,
        comparison.vowels > 0,
    )


def context(pairs: LinePairs, chance: Array) -> Array:
    """What each pair is judged by, given the chances that all pairs have so far."""
    i, j, band = pairs.first, pairs.second, pairs.band(chance)
    others = i[:, None] + np.arange(-REACH, 2 * REACH + 1)
    near_j = np.abs(others - j[:, None]) <= REACH
    of_i = _at(band, i[:, None], others) * (others != j[:, None])
    of_j = _at(band, j[:, None], np.maximum(others, j[:, None] - 2 * REACH)) * (others != i[:, None])
    near_both, between = near_j & (np.abs(others - i[:, None]) <= REACH), (others > i[:, None]) & (others < j[:, None])
    both = np.minimum(of_i, of_j)
    columns = [chance, both.max(1), both.sum(1) / 2, (np.abs(of_i - of_j) * near_both).max(1)]
    columns += [of_i[:, :REACH].max(1), of_i[:, REACH:].max(1), (of_j * (others < j[:, None])).max(1)]
    columns += [(of_j * (others > j[:, None])).max(1), (of_i * between).max(1), (of_j * between).max(1)]
    for di, dj in ((-1, -1), (1, 1), (1, -1), (-1, 1), (-2, -2), (2, 2)):  # the pairs that a pattern would predict
        inside = pairs.verse.take(i + di, mode="clip") == pairs.verse[i]
        columns.append(_at(band, i + di, j + dj) * inside)
    columns += [_at(band, line, line + step) for line in (i, j) for step in (-1, 1)]
    adjacent = j - i == 1
    columns += [pairs.verse_mean(pairs.perfect, chance), pairs.verse_mean(chance, chance)]
    columns += [pairs.verse_mean(chance, adjacent), pairs.verse_mean(chance, j - i == 2)]
    columns += [2 * pairs.verse_mean(pairs.setting[:, 3], j - i == 2)]
    return np.concatenate([np.stack(columns, axis=1), pairs.setting, pairs.sound], axis=1, dtype=np.float32)


def chances(pairs: LinePairs, coefficients: Coefficients) -> Array:
    """That each pair rhymes. Three rules overrule the networks, where marked verses are too few to teach them."""
    chance = by_sound = sigmoid(perceptron(coefficients, "pair", pairs.sound)[:, 0])
    for name in ROUNDS:
        chance = sigmoid(perceptron(coefficients, name, context(pairs, chance))[:, 0])
    # Rain may answer phone, but not where each has a rhyme on its own vowel: train and own.
    matched = pairs.band(chance * pairs.assonant).max(1)[REACH:] > _SURE
    outbid = ~pairs.assonant & (by_sound < _DOUBTFUL) & matched[pairs.first] & matched[pairs.second]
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
