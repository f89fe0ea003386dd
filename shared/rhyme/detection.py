"""From verses to their rhymes."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import internal, scheme
from shared.rhyme.endings import DEPTH, shipped
from shared.rhyme.line_pairs import Line, line_pairs
from shared.rhyme.syllables import ROOT, VOWEL, encoder
from shared.text import Verse, typed_words

_BATCH = 256  # lines judged at once, so that their arrays stay in the processor's cache


@dataclasses.dataclass(frozen=True)
class Rhymes:
    """Of one verse. Lines, syllables and words count from 0. Words without a sound are not counted."""

    group: Array  # [lines], the first line of each line's end rhyme
    end_rhymes: Array  # [pairs, 2], the lines of one rhyme within `REACH` of each other
    line: Array  # [words]
    end: Array  # [words], each one's last syllable
    vowel: Array  # [syllables]
    root: Array  # [syllables], equal in words that repeat each other
    words: Array  # [rhymes, 2], where the two sides of each rhyme end
    length: Array  # [rhymes], in syllables
    chance: Array  # [rhymes], by sound alone
    perfect: Array  # [rhymes]

    @property
    def syllables(self) -> int:
        return int(self.end[-1]) + 1 if len(self.end) else 0

    @property
    def line_syllables(self) -> Array:
        return np.bincount(self.line, np.diff(self.end, prepend=-1), len(self.group)).astype(np.int64)

    @functools.cached_property
    def rhymed(self) -> Array:
        """[syllables]."""
        flags = np.zeros(self.syllables, np.bool_)
        places = self.end[self.words][..., None] - np.arange(DEPTH)
        flags[places.transpose(1, 0, 2)[:, np.arange(DEPTH) < self.length[:, None]]] = True
        return flags

    @property
    def density(self) -> float:
        """Potash et al., section 5.2: rhymed syllables over all syllables. Repetition earns nothing."""
        return float(self.rhymed.sum() / max(1, self.syllables))


def sounded(verse: Verse, pronouncer: Pronouncer) -> list[Line]:
    encode = encoder(pronouncer)
    return [[word for word in map(encode, typed_words(line)) if word.syllables] for line in verse]


def _detect(verses: list[list[Line]], coefficients: Coefficients) -> Iterator[Rhymes]:
    lines = [line for verse in verses for line in verse]
    if not any(lines):
        none, no_pairs = np.empty(0, np.int64), np.empty((0, 2), np.int64)
        for verse in verses:
            yield Rhymes(np.arange(len(verse)), no_pairs, none, none, none, none, no_pairs, none, none, none)
        return
    nearby = line_pairs(verses, coefficients)
    chance = scheme.chances(nearby, coefficients)
    group, text = scheme.groups(nearby, chance), internal.stream(lines, nearby, chance)
    ends = np.stack([nearby.first, nearby.second], 1)[group[nearby.first] == group[nearby.second]]
    pairs = internal.word_pairs(text, nearby, group, coefficients)
    length = internal.lengths(pairs, coefficients)
    found = length > 0
    words, length = np.stack([pairs.first, pairs.second], 1)[found], length[found]
    sound, perfect = pairs.comparison.chance(coefficients)[found], pairs.comparison.perfect[found]

    first, syllable_start = 0, np.append(0, text.end + 1)
    for verse in verses:
        last = first + len(verse)
        start, stop = text.line_start[[first, last]]
        own = slice(*words[:, 0].searchsorted([start, stop]))
        rows = text.rows[syllable_start[start] : syllable_start[stop]]
        yield Rhymes(
            group[first:last] - first,
            ends[slice(*ends[:, 0].searchsorted([first, last]))] - first,
            text.line[start:stop] - first,
            text.end[start:stop] - syllable_start[start],
            rows[:, VOWEL],
            rows[:, ROOT],
            words[own] - start,
            length[own],
            sound[own],
            perfect[own],
        )
        first = last


def _batches(verses: list[Verse], pronouncer: Pronouncer) -> Iterator[list[list[Line]]]:
    batch: list[list[Line]] = []
    lines = 0
    for number, verse in enumerate(verses, 1):
        batch.append(sounded(verse, pronouncer))
        if (lines := lines + len(verse)) >= _BATCH or number == len(verses):
            yield batch
            batch, lines = [], 0


def detect(verses: list[Verse], pronouncer: Pronouncer, coefficients: Coefficients | None = None) -> Iterator[Rhymes]:
    """Each verse is judged by itself."""
    for batch in _batches(verses, pronouncer):
        yield from _detect(batch, coefficients or shipped())


def end_chances(verses: list[Verse], pronouncer: Pronouncer, least: float) -> Iterator[tuple[Array, Array]]:
    """Nearby lines [pairs, 2], counted through all the verses, that rhyme with at least that chance; and the chance."""
    done = 0
    for batch in _batches(verses, pronouncer):
        if any(map(any, batch)):
            nearby = line_pairs(batch, shipped())
            likely = (chance := scheme.chances(nearby, shipped())) >= least
            yield done + np.stack([nearby.first, nearby.second], 1)[likely], chance[likely]
        done += sum(map(len, batch))
