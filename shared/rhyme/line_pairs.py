"""What can be seen of each two nearby lines, before any is judged."""

import dataclasses

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients
from shared.rhyme import syllables as s
from shared.rhyme.endings import Endings, compare, last_syllables

REACH = 4  # lines
_VARIANTS = 3
_DOUBTFUL, _CLOSE = 0.6, 0.75  # cosines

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
    doubtful: Array  # they are not, and rappers seldom rhyme them
    uneven: Array  # how far their lengths differ

    def band(self, values: Array) -> Array:
        """[lines, offsets], with room to look past any edge. See `at`."""
        band = np.zeros((len(self.verse) + 2 * REACH, 4 * REACH + 1), np.float32)
        band[self.first + REACH, 2 * REACH + self.second - self.first] = values
        band[self.second + REACH, 2 * REACH + self.first - self.second] = values
        return band

    def verse_mean(self, values: Array, weights: Array) -> Array:
        """For each pair, a weighted mean over the pairs of its verse."""
        verse = self.verse[self.first]
        mean: Array = (np.bincount(verse, values * weights) / (np.bincount(verse, weights) + 0.5))[verse]
        return mean


def at(band: Array, first: Array, second: Array) -> Array:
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


def _closest_variants(endings: Endings, table: Array, lines: Array) -> Array:
    """[pairs, 2], for `lines` of the same shape."""
    heard = endings.heard.reshape(len(endings.heard), -1)[table[:, 1:]]
    best = (heard[lines[:, 0]] @ heard[lines[:, 1]].transpose(0, 2, 1)).reshape(-1, _VARIANTS**2).argmax(1)
    variants: Array = np.minimum(np.stack(np.divmod(best, _VARIANTS), 1), (table[:, -1] - table[:, 1])[lines])
    return variants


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
    both = np.stack([first, second], 1)
    variants = _closest_variants(endings, table, both)
    (a, b), (short_a, short_b) = (table[both, 1] + variants).T, table[both, 0].T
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
    assonant = comparison.vowels > 0
    return LinePairs(
        verse,
        first,
        second,
        variants,
        sound=comparison.features,
        setting=np.stack(setting, axis=1, dtype=np.float32),
        perfect=comparison.perfect,
        repeated=assonant & (comparison.fresh == 0),
        unlike=comparison.unlike & (np.max(shifted, axis=0) < _CLOSE),
        assonant=assonant,
        doubtful=~assonant & (endings.closeness(a, b)[:, 0] < _DOUBTFUL),
        uneven=uneven,
    )
