"""Hirjee and Brown's 24 features of a rhyming style (2010)."""

import bisect
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shared.coefficients import log_odds
from shared.rhyme.detection import Rhymes
from shared.text import words

_UNEVEN = 0.15  # how much longer or shorter a couplet's second line must be


class Rhyme(NamedTuple):
    first: int  # the word that each side ends on
    second: int
    length: int
    score: float  # log-odds, by sound alone
    perfect: bool


def whole_rhymes(rhymes: Rhymes) -> list[Rhyme]:
    """Without those that are part of a longer one, as back and black are of "back pack" and "black cat"."""
    columns = (*rhymes.words.T, rhymes.length, log_odds(rhymes.chance, 1e-3), rhymes.perfect)
    end, kept = rhymes.end.tolist(), []
    reached: dict[int, int] = {}  # by the distance between two sides, the earliest syllable covered so far
    for rhyme in reversed(list(map(Rhyme, *(column.tolist() for column in columns)))):
        distance, start = end[rhyme.second] - end[rhyme.first], end[rhyme.first] - rhyme.length + 1
        if start < reached.get(distance, math.inf):
            reached[distance] = start
            kept.append(rhyme)
    return kept[::-1]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def _compounds(internals: list[Rhyme]) -> int:
    """Pairs of rhymes within a line that interlock: a b a b."""
    starts = [rhyme.first for rhyme in internals]
    inside = (internals[bisect.bisect(starts, a.first) : bisect.bisect_left(starts, a.second)] for a in internals)
    return sum(b.second > a.second for a, others in zip(internals, inside, strict=True) for b in others)


def _chained(found: list[Rhyme], end: list[int]) -> int:
    """Words or phrases in chains of three or more, where each follows straight on the one that it rhymes with."""
    following = {
        r.first: r.second for r in found if end[r.second] - r.length == end[r.first] or r.second == r.first + 1
    }
    return len({word for a, b in following.items() if b in following for word in (a, b, following[b])})


def style_features(rhymes: Rhymes, lines: list[str]) -> dict[str, float]:
    found, line, end = whole_rhymes(rhymes), rhymes.line.tolist(), rhymes.end.tolist()
    sizes = rhymes.line_syllables.tolist()
    voiced = [size for size in sizes if size]
    count, total = max(1, len(voiced)), max(1, len(found))
    final = {*dict(zip(line, itertools.count())).values()}

    places: dict[str, list[Rhyme]] = defaultdict(list)
    for rhyme in found:
        apart, ends = line[rhyme.second] - line[rhyme.first], (rhyme.first in final, rhyme.second in final)
        if not apart:
            places["internal"].append(rhyme)
        elif all(ends):
            places["end"].append(rhyme)
        elif apart == 1:
            places["link" if any(ends) else "bridge"].append(rhyme)
    closing = list({rhyme.second: rhyme for rhyme in places["end"]}.values())  # each with its nearest partner
    growth = [sizes[line[rhyme.second]] / sizes[line[rhyme.first]] - 1 for rhyme in closing]
    spoken = [text for text in map(words, lines) if text]
    novel = [sum(word not in known for word in b) / len(b) for a, b in itertools.pairwise(spoken) for known in [set(a)]]
    lengths = Counter(min(rhyme.length, 5) for rhyme in found)
    return {
        "syllables_per_line": _mean(voiced),
        "syllables_per_word": rhymes.syllables / max(1, len(end)),
        "syllable_variation": float(np.std(voiced or [0])),
        "novel_word_proportion": _mean(novel),
        "rhymes_per_line": len(found) / count,
        "rhymes_per_syllable": len(found) / max(1, rhymes.syllables),
        "rhyme_density": rhymes.density,
        "end_pairs_per_line": len(closing) / count,
        "end_pairs_grown": _mean([change > _UNEVEN for change in growth]),
        "end_pairs_shrunk": _mean([change < -_UNEVEN for change in growth]),
        "end_pairs_even": _mean([abs(change) <= _UNEVEN for change in growth]),
        "average_end_score": _mean([rhyme.score for rhyme in closing]),
        "average_end_syllable_score": _mean([rhyme.score / rhyme.length for rhyme in closing]),
        **{
            f"{name}_per_rhyme": lengths[length] / total
            for length, name in enumerate(("singles", "doubles", "triples", "quads", "longs"), 1)
        },
        "perfect_rhymes": sum(rhyme.perfect for rhyme in found) / total,
        "line_internals_per_line": len(places["internal"]) / count,
        "links_per_line": len(places["link"]) / count,
        "bridges_per_line": len(places["bridge"]) / count,
        "compounds_per_line": _compounds(places["internal"]) / count,
        "chaining_per_line": _chained(found, end) / count,
    }
