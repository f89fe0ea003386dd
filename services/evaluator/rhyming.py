"""What `sixteen rhymes` does."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from services.evaluator.lexicon import MAX_PHRASE, Entry, Lexicon, added, english, is_grammar, tails
from shared import language
from shared.arrays import Array
from shared.errors import SixteenError
from shared.options import RHYME_KINDS
from shared.phonetics.dictionary import Sound
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import syllables as s
from shared.rhyme.endings import DEPTH, Endings, compare, last_syllables, shipped
from shared.store import Json
from shared.text import typed_words, word_key

PERFECT, SLANT, MULTI = RHYME_KINDS
_LEAST_CHANCE = 0.5
_PRONOUNS = {"me", "you", "it", "him", "her", "us", "them", "em", "ya"}  # a line can end on these: "love me"

# In nats of commonness.
_CLOSENESS = 6.0  # for a near rhyme's likeness, which runs from about 1 to 3
_DEPTH = 2.0  # for each vowel in a row that a word shares
_GRAMMAR = 6.0  # against a word such as "or"


def _can_end_a_line(first: str, second: str) -> bool:
    return first != second and not is_grammar(first) and (second in _PRONOUNS or not is_grammar(second))


def _candidates(lexicon: Lexicon, whole: Sound, last: Sound) -> list[Entry]:
    """Words that share the last word's vowels from a stress on, and phrases that share the whole's."""
    words = [entry for key in tails(last)[:2] for entry in lexicon.words.get(key)]
    keys = [key for key in tails(whole) if 1 < len(key) <= MAX_PHRASE]
    phrases = [entry for key in keys for entry in lexicon.phrases.get(key)]
    return words + [entry for entry in phrases if _can_end_a_line(*map(word_key, entry[0].split()))]


def _likeness(rows: Array) -> tuple[Array, Array]:
    """Of each later ending to the first, by the mean syllable that both have. And whether they end on the same beat."""
    same, shared = rows[1:] == rows[0], (rows[1:, :, s.VOWEL] > 0) & (rows[0, :, s.VOWEL] > 0)
    beat = s.stressed(rows)
    marks = same[..., s.VOWEL] * (1 + same[..., s.FIRST] / 2 + same[..., s.CORE] / 4 + same[..., s.CODA] / 4)
    return (marks * shared).sum(1) / shared.sum(1), beat[1:, 0] == beat[0, 0]


def _judged(target: bytes, entries: list[Entry], pronouncer: Pronouncer) -> Iterator[tuple[str, float, str]]:
    """The kind, merit and text of those that rhyme. One that repeats a word of the target does not."""
    encode, owners, sounds = s.encoder(pronouncer), [], []
    for entry in entries:
        first, _, last = entry[0].rpartition(" ")
        before = encode(first).rows if first else b""
        for variant in encode(last).variants:
            owners.append(entry)
            sounds.append(before + variant)
    endings, others = Endings.of(last_syllables([target, *sounds]), shipped()), np.arange(1, len(sounds) + 1)
    pairs, sizes = compare(endings, 0 * others, others), (endings.rows[..., s.VOWEL] > 0).sum(1)
    likeness, in_time = _likeness(endings.rows)
    likeness += endings.closeness(0 * others, others)[:, 0]
    fresh = (pairs.fresh == np.minimum(sizes[0], sizes[1:])) & ~pairs.echo
    found = np.flatnonzero(fresh & (pairs.perfect | (in_time & (pairs.chance(shipped()) > _LEAST_CHANCE))))
    columns = (column[found].tolist() for column in (pairs.perfect, pairs.vowels, likeness, in_time))
    for index, perfect, vowels, close, timely in zip(found.tolist(), *columns, strict=True):
        text, merit = owners[index]
        kind = MULTI if " " in text else PERFECT if perfect else SLANT
        if kind == PERFECT or timely:
            merit += _DEPTH * vowels - _GRAMMAR * is_grammar(text)
            yield kind, merit + _CLOSENESS * close * (kind != PERFECT), text


def find_rhymes(phrase: str, pronouncer: Pronouncer, own: Lexicon | None, limit: int, allowed: str) -> list[Json]:
    """Up to `limit` of each kind, the artist's own first. The ways of saying a word such as "wind" take turns."""
    typed = [word for word in typed_words(phrase) if pronouncer.sounds(word)][-DEPTH:]
    if not typed:
        raise SixteenError(f"Sixteen cannot say {phrase!r}. Give an English word or phrase, in Latin letters.")
    before = [pronouncer.sounds(word)[0] for word in typed[:-1]]
    rows = b"".join(s.encoder(pronouncer)(word).rows for word in typed[:-1])
    ranked = []
    for way, last in enumerate(pronouncer.sounds(typed[-1])):
        target, whole = rows + s.encode(typed[-1], (last,)).rows, " ".join([*before, last])
        for general, lexicons in enumerate([[own] if own else [], [added(pronouncer), english()]]):
            entries = {entry for lexicon in lexicons for entry in _candidates(lexicon, whole, last)}
            places: dict[str, int] = defaultdict(int)
            for kind, _, text in sorted(_judged(target, sorted(entries), pronouncer), key=lambda found: -found[1]):
                places[kind] += 1
                ranked.append((RHYME_KINDS.index(kind), general, places[kind], way, text))

    best: dict[str, Json] = {}  # a text is listed once, where it ranks highest
    for kind_index, general, _, _, text in sorted(ranked):
        if max(map(language.level, text.split())) <= language.LANGUAGES.index(allowed):
            best.setdefault(word_key(text), {"text": text, "kind": RHYME_KINDS[kind_index], "own": not general})
    by_kind = itertools.groupby(best.values(), lambda rhyme: rhyme["kind"])
    return [rhyme for _, rhymes in by_kind for rhyme in itertools.islice(rhymes, limit)]
