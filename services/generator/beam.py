"""A noisy beam search for one line, from its last word to its first.

Shapes: K lines in the beam, M words on each one's shortlist, V words in all.
"""

import dataclasses

import numpy as np

from services.generator.taste import TASTE
from services.generator.voice import Voice
from shared.coefficients import Array
from shared.phrases import attested
from shared.step import MASKED
from shared.stock import slot
from shared.vocabulary import LINE, MAX_BUDGET

_LUCK = 2.0  # what noise of scale 1 adds to a chosen word, which must not favour lines of many words
# Each step takes a stretch of this from a random place: drawing afresh would cost as much as the model.
_GUMBEL = np.random.default_rng(0).gumbel(-_LUCK, size=1 << 18).astype(np.float32)


@dataclasses.dataclass(frozen=True)
class Context:
    """Where the model stands between lines: in state `h`, `c` [1, H], with `unread` still to read."""

    unread: tuple[int, ...]
    h: Array
    c: Array


@dataclasses.dataclass(frozen=True)
class Line:
    tokens: list[int]  # in reading order
    context: Context  # for the line after it


@dataclasses.dataclass(frozen=True)
class Brief:
    """What a line must be, and what it should be. Rewards and masks are in nats."""

    lengths: list[int]  # in syllables, any one of them
    steer: Array  # [V], for each word
    ending: Array  # [V], for the last word besides
    pairs: Array  # for each pair of words, by `shared.stock.slot`
    echo: Array  # [depth, V], from `RhymeIndex.echo`
    depth: int  # the syllables of the echo that must hold
    for_depth: float  # for each further one that does
    for_rhyme: float  # for a word that rhymes with another of the line
    noise: float


@dataclasses.dataclass(frozen=True)
class _Beam:
    tokens: Array  # [K, steps], last word first
    score: Array
    left: Array  # syllables
    written: Array
    echoing: Array  # whether every syllable so far is an echo
    h: Array
    c: Array

    def rows(self, rows: Array) -> "_Beam":
        return _Beam(*(values[rows] for values in vars(self).values()))


def _steer(brief: Brief, beam: _Beam, rng: np.random.Generator) -> Array:
    """[1 or K, V]. The noise comes before the shortlist is made, or only the commonest words would ever be on it."""
    start = rng.integers(len(_GUMBEL) - len(brief.steer))
    steer: Array = brief.noise * _GUMBEL[None, start : start + len(brief.steer)] + brief.steer
    if not beam.tokens.size:
        steer += brief.ending
    if beam.written.min() >= brief.depth:
        return steer
    free = brief.echo[beam.written.clip(max=brief.depth - 1)] | (beam.written >= brief.depth)[:, None]
    return np.where(free, steer, np.float32(MASKED))


def _within_line(voice: Voice, brief: Brief, beam: _Beam, words: Array) -> Array:
    """[K, M]. What each word adds to the line so far: a rhyme, a known phrase, or a repetition."""
    if not beam.tokens.size:
        return np.zeros(1, np.float32)
    same, sounds = words[..., None] == beam.tokens[:, None], voice.rhymes.sounds
    again, sound = same.any(2), sounds[words]
    rhymes = (sound[..., None] == sounds[beam.tokens][:, None]).any(2) & (sound > 0) & ~again
    # A stutter, with or without a comma in it, or a pair of words that the line already has.
    loops = same[..., -2:].any(2) | (same[..., 1:] & (beam.tokens[:, :-1] == beam.tokens[:, -1:])[:, None]).any(2)
    reward: Array = brief.for_rhyme * rhymes - TASTE.again * again + MASKED * loops
    last, before = beam.tokens[:, -1:], beam.tokens[:, -2:-1] if beam.tokens.shape[1] > 1 else np.array(LINE)
    pair, triple = attested(voice.phrases, before, last, words)
    reward += TASTE.known_pair * pair + TASTE.known_triple * triple
    return reward + brief.pairs[slot(last, words)]


def _advance(voice: Voice, brief: Brief, beam: _Beam, feeds: dict[str, Array], rng: np.random.Generator) -> _Beam:
    steer = _steer(brief, beam, rng)
    feeds |= {"budget": beam.left.clip(max=MAX_BUDGET), "h": beam.h, "c": beam.c, "steer": steer}
    words, likelihood, h, c = voice.base.step(feeds)

    sizes = voice.syllables[words]
    gain = likelihood + _within_line(voice, brief, beam, words)
    gain += steer[np.arange(len(steer))[:, None], words] + MASKED * (sizes > beam.left[:, None])
    gain += TASTE.pace * sizes + TASTE.word * (sizes > 0)
    if (echoing := beam.echoing[:, None] & (beam.written < len(brief.echo))[:, None]).any():
        echoing = echoing & brief.echo[beam.written.clip(max=len(brief.echo) - 1)[:, None], words]
        gain += brief.for_depth * echoing * (sizes - (beam.written == 0)[:, None])

    scores = (beam.score[:, None] + gain).ravel()
    best = np.argsort(-scores)[: TASTE.width + brief.depth]
    rows, columns = np.divmod(best := best[scores[best] > MASKED / 2], words.shape[1])
    sizes, echoing = sizes[rows, columns], echoing[rows, columns % echoing.shape[1]]
    tokens = np.column_stack([beam.tokens[rows], words[rows, columns]])
    return _Beam(tokens, scores[best], beam.left[rows] - sizes, beam.written[rows] + sizes, echoing, h[rows], c[rows])


def search(voice: Voice, context: Context, brief: Brief, rng: np.random.Generator) -> list[Line]:
    """The lines found, best first."""
    feeds, h, c = dict(voice.adapter), context.h, context.c
    for token in context.unread[:-1]:
        feeds |= {"token": np.array([token]), "budget": np.zeros(1, np.int64), "steer": brief.steer[None]}
        *_, h, c = voice.base.step(feeds | {"h": h, "c": c})

    lengths = np.array(brief.lengths)
    zeros = np.zeros_like(lengths)
    h, c = (np.repeat(state, len(lengths), 0) for state in (h, c))
    beam = _Beam(np.empty((len(lengths), 0), np.int64), -TASTE.pace * lengths, lengths, zeros, zeros == 0, h, c)
    feeds["token"] = zeros + context.unread[-1]
    found: list[tuple[float, Line]] = []
    while len(beam.left) and len(found) < TASTE.enough:
        beam = _advance(voice, brief, beam, feeds, rng)
        if (ended := beam.left == 0).any():
            for row in np.flatnonzero(ended):
                tokens = beam.tokens[row, ::-1].tolist()
                after = Context((tokens[0], LINE), beam.h[row, None], beam.c[row, None])
                found.append((beam.score[row], Line(tokens, after)))
            beam = beam.rows(~ended)
        feeds["token"] = beam.tokens[:, -1]
    return [line for _, line in sorted(found, key=lambda scored: -scored[0])]
