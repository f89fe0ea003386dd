"""How well two endings rhyme, out of context. An ending is the last syllables of a word, a phrase or a line."""

import dataclasses
import functools
from collections.abc import Iterable

import numpy as np

from shared.arrays import Array
from shared.coefficients import Coefficients, embed, load, perceptron, sigmoid
from shared.rhyme import syllables as s

DEPTH = 5  # syllables, the last one first
EARS = 2  # one trained on rap and one on poems
_BLOCK = 8192  # endings or pairs worked on at once, which bounds the memory that a long text takes
_CODES = (64, 25, 25, 2)  # for each syllable: vowel and stress, first and last consonant, end of word
INPUTS = DEPTH * sum(_CODES)
_OFFSETS = np.cumsum([0, *np.repeat(_CODES, DEPTH)])[:-1]
# Every vowel, but only the last consonants and word ends.
_USED = [*range(DEPTH + 3), *range(2 * DEPTH, 2 * DEPTH + 2), *range(3 * DEPTH + 1, 3 * DEPTH + 3)]


@functools.cache
def shipped() -> Coefficients:
    return load("rhyme")


def last_syllables(texts: Iterable[bytes]) -> Array:
    """[texts, DEPTH, columns], from the rows of each text."""
    size = DEPTH * s.ROW_BYTES
    rows = s.as_array(b"".join(text[-size:].rjust(size, b"\0") for text in texts))
    return rows.reshape(-1, DEPTH, s.COLUMNS)[:, ::-1]


def ear_inputs(rows: Array) -> Array:
    columns = [4 * rows[..., s.VOWEL] + rows[..., s.STRESS], rows[..., s.FIRST], rows[..., s.LAST]]
    inputs: Array = (np.concatenate([*columns, rows[..., s.ENDS_WORD]], axis=1) + _OFFSETS)[:, _USED]
    return inputs


@dataclasses.dataclass(frozen=True)
class Endings:
    rows: Array  # [N, DEPTH, columns]
    heard: Array  # [N, EARS, width], unit vectors: sounds that real lyrics rhyme lie close together
    stress: Array  # [N], how far back the last word's last stress is
    beat: Array  # [N], the same, passing over weak words: "hit me" rhymes from "hit"
    traits: Array  # [N, traits]

    @classmethod
    def of(cls, rows: Array, coefficients: Coefficients) -> "Endings":
        blocks = np.array_split(ear_inputs(rows), len(rows) // _BLOCK + 1)
        vectors = np.concatenate([perceptron(coefficients, "ear", embed(coefficients, "ear", x)) for x in blocks])
        heard = vectors.reshape(len(rows), EARS, vectors.shape[1] // EARS)
        heard /= np.sqrt(np.einsum("new,new->ne", heard, heard))[..., None] + 1e-6
        stresses = rows[..., s.STRESS]
        strong, weak = s.stressed(rows), stresses == s.WEAK
        traits = [strong[:, :3], weak[:, :2], stresses[:, :1] == s.SECONDARY, rows[:, 1:3, s.ENDS_WORD] == 1]
        traits += [rows[:, :1, s.FIRST] == 0, rows[:, 1:3, s.VOWEL] == 0]
        stress, beat = (stresses > 0).argmax(1), strong[:, :3].argmax(1)
        return cls(np.ascontiguousarray(rows), heard, stress, beat, np.concatenate(traits, axis=1, dtype=np.float32))

    def closeness(self, first: Array, second: Array) -> Array:
        """[pairs, EARS]."""
        cosines: Array = np.einsum("pew,pew->pe", self.heard.take(first, axis=0), self.heard.take(second, axis=0))
        return cosines


@dataclasses.dataclass(frozen=True)
class Comparison:
    """Of pairs of endings."""

    features: Array
    vowels: Array  # how many vowels in a row they share, from the end
    fresh: Array  # how many syllables come before either repeats a word of the other's. 0 for a repetition
    perfect: Array  # the same from the last stress on, and different just before it
    echo: Array  # the same just before it too: right and write
    unlike: Array  # they share neither a vowel nor the kind of their last consonant

    def chance(self, coefficients: Coefficients) -> Array:
        """That a listener takes them for a rhyme. It is high for a repetition too."""
        chance: Array = sigmoid(perceptron(coefficients, "pair", self.features)[:, 0]) * ~self.unlike
        return chance


def _leading(flags: Array) -> Array:
    """[pairs, DEPTH], true as far as every flag is."""
    flags = flags.copy()
    for depth in range(1, DEPTH):
        flags[:, depth] &= flags[:, depth - 1]
    return flags


def compare(endings: Endings, first: Array, second: Array) -> Comparison:
    """The features are the same whichever ending comes first."""
    if len(first) > _BLOCK:
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(first), _BLOCK))
        parts = [vars(compare(endings, first[block], second[block])).values() for block in blocks]
        return Comparison(*map(np.concatenate, zip(*parts, strict=True)))
    a, b = endings.rows.take(first, axis=0), endings.rows.take(second, axis=0)
    same = (a == b) & (np.minimum(a[..., :1], b[..., :1]) > 0)
    pairs, vowels = np.arange(len(a)), _leading(same[..., s.VOWEL])
    fresh = _leading(~same[..., s.ROOT] & (a[..., s.VOWEL] > 0) & (b[..., s.VOWEL] > 0)).sum(1)
    stress = np.maximum(endings.stress[first], endings.stress[second])
    alike = _leading(same[..., s.VOWEL] & same[..., s.CODA])[pairs, stress]
    echo = alike & same[pairs, stress, s.ONSET]
    beats = endings.beat[first], endings.beat[second]
    on_beat = a[pairs, beats[0]] == b[pairs, beats[1]]
    unlike = ~(same[:, 0, s.VOWEL] | same[:, 0, s.FAMILY] | on_beat[:, s.VOWEL])
    flags = [alike, echo, vowels[pairs, stress], vowels[pairs, np.maximum(*beats)], beats[0] == beats[1]]
    columns = [
        2 * endings.closeness(first, second),
        same[:, :2, : s.ONSET + 1].reshape(len(a), 2 * (s.ONSET + 1)),
        same[:, 2:, s.VOWEL],
        vowels[:, 1:4],
        same[:, :2, s.ROOT],
        same[:, 0, s.LETTERS :] & same[:, :1, s.CODA],  # spelling excuses "love" and "prove", but no more
        on_beat[:, [s.VOWEL, s.CORE, s.FIRST]],
        np.stack(flags, axis=1),
        (endings.traits.take(first, axis=0) + endings.traits.take(second, axis=0)) / 2,
    ]
    features = np.concatenate(columns, axis=1, dtype=np.float32)
    return Comparison(features, vowels.sum(1), fresh, alike & ~echo & (fresh > 0), echo, unlike)
