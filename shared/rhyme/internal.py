"""Which syllables of a verse rhyme, wherever they stand in their lines."""

import dataclasses

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients, perceptron
from shared.rhyme import syllables as s
from shared.rhyme.endings import DEPTH, Comparison, Endings, compare
from shared.rhyme.line_pairs import Line, LinePairs

_WINDOW = 22  # words back
_LINES = 2  # lines back
_CLOSE, _SAME_VOWEL = 0.75, 0.35  # the least cosine that is worth judging, and what one vowel adds to it
_PARTNERS = 2  # earlier words judged for each word, the closest


@dataclasses.dataclass(frozen=True)
class Stream:
    """Many verses' words end to end, each in the pronunciation chosen for it."""

    rows: Array  # [syllables, columns]
    line: Array  # [words]
    end: Array  # [words], the index of each one's last syllable
    line_start: Array  # [lines + 1], in words


@dataclasses.dataclass(frozen=True)
class WordPairs:
    first: Array
    second: Array
    comparison: Comparison
    features: Array
    least: Array  # the syllables that rhyme because the two words end lines of one rhyme
    run: Array  # if they rhyme at all, so many syllables do: their vowels agree back to a stress in both


def stream(lines: list[Line], pairs: LinePairs, chance: Array) -> Stream:
    """A word such as "wind" is said as it rhymes: at a line's end with its best partner, inside with a word near it."""
    last = np.zeros(len(lines), np.int64)
    order = np.argsort(np.repeat(chance, 2), kind="stable")
    last[np.stack([pairs.first, pairs.second], 1).ravel()[order]] = pairs.variants.ravel()[order]
    verse = pairs.verse.tolist()
    parts: list[bytes] = []
    for number, (line, variant) in enumerate(zip(lines, last.tolist(), strict=True)):
        for word in line[:-1]:
            if len(word.keys) < 2:
                parts.append(word.rows)
                continue
            nearby = [n for n in (number - 1, number, number + 1) if 0 <= n < len(lines) and verse[n] == verse[number]]
            keys = {other.keys[0] for n in nearby for other in lines[n] if len(other.keys) == 1}
            parts.append(
                next((rows for rows, key in zip(word.variants, word.keys, strict=True) if key in keys), word.rows)
            )
        if line:
            parts.append(line[-1].variants[variant])
    rows, sizes = s.as_array(b"".join(parts)), np.array([len(line) for line in lines])
    line_of = np.repeat(np.arange(len(lines)), sizes)
    return Stream(rows, line_of, np.flatnonzero(rows[:, s.ENDS_WORD]), np.append(0, sizes.cumsum()))


def _word_endings(text: Stream, coefficients: Coefficients) -> Endings:
    places = text.end[:, None] - np.arange(DEPTH)
    line_begins = np.append(0, text.end + 1)[text.line_start[text.line]]
    padded = np.concatenate([text.rows, np.zeros((1, s.COLUMNS), np.int32)])
    return Endings.of(padded.take(np.where(places >= line_begins[:, None], places, -1), axis=0), coefficients)


def _candidates(text: Stream, verse: Array, endings: Endings) -> tuple[Array, Array, Array]:
    """Pairs of words that sound close, and how many such neighbours each word has."""
    count, heard = len(text.end), endings.heard[:, 0]

    def earlier(values: Array, blank: int) -> Array:
        padding = np.full((_WINDOW, *values.shape[1:]), blank, values.dtype)
        return np.lib.stride_tricks.sliding_window_view(np.concatenate([padding, values]), _WINDOW, 0)[:-1]

    place, root = text.line + (_LINES + 1) * verse[text.line], endings.rows[:, 0, s.ROOT]
    vowel = endings.rows[:, 0, s.VOWEL]
    closeness = (heard[:, None] @ earlier(heard, 0))[:, 0]
    closeness += _SAME_VOWEL * (vowel[:, None] == earlier(vowel, 0))
    closeness *= (place[:, None] - earlier(place, -_LINES - 1) <= _LINES) & (root[:, None] != earlier(root, 0))
    second, offset = np.nonzero(closeness > _CLOSE)
    crowd = np.bincount(second, minlength=count) + np.bincount(second + offset - _WINDOW, minlength=count)
    firsts, seconds = [], []
    for _ in range(_PARTNERS):
        best = closeness.argmax(1)
        second = np.flatnonzero(closeness[np.arange(count), best] > _CLOSE)
        closeness[second, best[second]] = 0
        firsts.append(second + best[second] - _WINDOW)
        seconds.append(second)
    return np.concatenate(firsts), np.concatenate(seconds), crowd


def word_pairs(text: Stream, lines: LinePairs, group: Array, coefficients: Coefficients) -> WordPairs:
    endings = _word_endings(text, coefficients)
    first, second, crowd = _candidates(text, lines.verse, endings)
    tied, last_word, count = group[lines.first] == group[lines.second], text.line_start[1:] - 1, len(text.end)
    codes = [first * count + second, last_word[lines.first[tied]] * count + last_word[lines.second[tied]]]
    first, second = np.divmod(np.unique(np.concatenate(codes)), count)
    fresh = endings.rows[first, 0, s.ROOT] != endings.rows[second, 0, s.ROOT]
    first, second = first[fresh], second[fresh]

    comparison, words = compare(endings, first, second), np.arange(len(text.end))
    after = text.end[text.line_start[text.line + 1] - 1] - text.end  # syllables to the end of the line
    in_scheme = np.bincount(group, minlength=len(group))[group][text.line] > 1
    traits = [after == 0, after == 1, after.clip(max=8) / 8, words == text.line_start[text.line], in_scheme]
    traits += [np.log1p(crowd) / 2, np.diff(text.end, prepend=-1).clip(max=4) / 3]
    table = np.stack(traits, axis=1, dtype=np.float32)
    apart, together = text.line[second] - text.line[first], group[text.line[first]] == group[text.line[second]]
    end_rhyme = together & (after[first] == 0) & (after[second] == 0)
    columns = [apart == 0, apart == 1, together, end_rhyme, second - first == 1, after[first] == after[second]]
    columns += [np.log(text.end[second] - text.end[first]) / 2]
    parts = [comparison.features, table[first], table[second], np.stack(columns, axis=1)]
    stressed = s.stressed(endings.rows)
    depths = np.arange(1, DEPTH + 1)
    run = (depths * (stressed[first] & stressed[second] & (depths <= comparison.vowels[:, None]))).max(1)
    return WordPairs(first, second, comparison, np.concatenate(parts, axis=1, dtype=np.float32), end_rhyme, run)


def lengths(pairs: WordPairs, coefficients: Coefficients) -> Array:
    """How many syllables of each pair rhyme, back from the ends of its words. A repeated word is never among them."""
    holds = np.minimum.accumulate(perceptron(coefficients, "internal", pairs.features), axis=1) > 0
    heard = np.maximum(holds.sum(1), pairs.least) * ~pairs.comparison.unlike
    length: Array = np.minimum(np.maximum(heard, pairs.run * (heard > 0)), pairs.comparison.fresh)
    return length


def spans(text: Stream, pairs: WordPairs) -> Array:
    """[pairs, 2, DEPTH]: the syllables that each pair could cover."""
    places: Array = text.end[np.stack([pairs.first, pairs.second], axis=1)][..., None] - np.arange(DEPTH)
    return places
