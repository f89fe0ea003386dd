"""Rhyme density as the paper's analyzer had it, with a repeated word for a rhyme: sections 5.2 and 6.3."""

import numpy as np

from shared.arrays import Array
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes, sounded
from shared.text import Verse


def _repeated(rhymes: Rhymes, strong: Array) -> Array:
    """[words]: those of a run that comes again within two lines, if it has a stress or ends its line both times."""
    root, line = rhymes.root[rhymes.end], rhymes.line
    last, repeated = np.diff(line, append=-1) != 0, np.zeros(len(root), np.bool_)
    for gap in range(1, min(len(root), 2 * np.bincount(line).max(initial=0))):
        same = (root[:-gap] == root[gap:]) & (line[gap:] - line[:-gap] <= 1)
        run = np.cumsum(~same)
        found = same & np.isin(run, run[same & (strong[gap:] | (last[:-gap] & last[gap:]))])
        repeated[:-gap] |= found
        repeated[gap:] |= found
    return repeated


def with_repetition(verse: Verse, rhymes: Rhymes, pronouncer: Pronouncer) -> float:
    """A syllable counts once, so this stays within 1, as Hirjee and Brown's analyzer does not."""
    strong = np.array([bool(word.keys) for line in sounded(verse, pronouncer) for word in line], np.bool_)
    repeated = _repeated(rhymes, strong).repeat(np.diff(rhymes.end, prepend=-1))
    return float((rhymes.rhymed | repeated).sum() / max(1, rhymes.syllables))
