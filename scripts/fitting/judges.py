"""Fits the networks that judge a pair of sounds, a verse's scheme and its rhymed syllables to marked verses."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scripts.fitting.gold import Marked
from scripts.fitting.networks import Perceptron, descend
from shared.arrays import Array
from shared.coefficients import Coefficients, perceptron, sigmoid
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import internal, scheme
from shared.rhyme.detection import sounded
from shared.rhyme.endings import DEPTH
from shared.rhyme.line_pairs import LinePairs, line_pairs
from shared.text import typed_words

_STEPS, _BATCH = 800, 512
_HIDDEN, _DROPOUT, _DECAY = 192, 0.6, 0.25
_POETRY = 0.3  # the share of each batch
_PRONOUNCER = Pronouncer()


def _pairs(verses: list[Marked], coefficients: Coefficients) -> tuple[LinePairs, Array]:
    pairs = line_pairs([sounded(verse.lines, _PRONOUNCER) for verse in verses], coefficients)
    labels = np.concatenate([verse.scheme for verse in verses])
    return pairs, labels[pairs.first] == labels[pairs.second]


def _pieces(rap: list[Marked]) -> list[Marked]:
    """The rap is all long verses and the poetry short stanzas. Length must not tell how strict to be."""
    rng, pieces = np.random.default_rng(0), []
    for verse in rap:
        start = 0
        while start < len(verse.lines) - 1:
            pieces.append(verse.part(start, start := start + int(rng.choice([2, 4, 4, 6, 8]))))
    return pieces


def _last_words(verses: list[Marked]) -> list[Marked]:
    return [Marked(v.song, [" ".join(typed_words(line)[-1:]) for line in v.lines], v.scheme) for v in verses]


def _fit(name: str, inputs: int, outputs: int, loss: Callable[[Perceptron], Tensor], steps: int) -> Coefficients:
    torch.manual_seed(0)
    network = Perceptron(inputs, _HIDDEN, outputs, dropout=_DROPOUT)
    descend(network.parameters(), lambda: loss(network), steps, rate=1e-2, decay=_DECAY)
    return network.coefficients(name)


def _fit_pairs(name: str, features: list[Array], labels: list[Array]) -> Coefficients:
    """From those of rap and of poetry."""
    x, y = list(map(torch.from_numpy, features)), [torch.from_numpy(side).float() for side in labels]
    sizes = (round(_BATCH * (1 - _POETRY)), round(_BATCH * _POETRY))

    def loss(network: Perceptron) -> Tensor:
        rows = [torch.randint(len(side), (size,)) for side, size in zip(y, sizes, strict=True)]
        batch, wanted = (torch.cat([side[r] for side, r in zip(data, rows, strict=True)]) for data in (x, y))
        return functional.binary_cross_entropy_with_logits(network(batch)[:, 0], wanted)

    return _fit(name, x[0].shape[1], 1, loss, _STEPS)


def _marked_syllables(rap: list[Marked], text: internal.Stream) -> Array:
    """1 where a syllable rhymes, 0 where it does not, and -1 in lines whose words we part differently."""
    marks, sizes = np.full(len(text.rows), -1), np.diff(text.end, prepend=-1)
    for number, line in enumerate(line for verse in rap for line in verse.words or []):
        words = range(*text.line_start[number : number + 2])
        for word, (_, total, rhymed) in zip(words, line if len(line) == len(words) else [], strict=False):
            marks[text.end[word] - np.arange(sizes[word])] = (np.arange(sizes[word]) < rhymed) | (rhymed == total)
    return marks


def _fit_internal(rap: list[Marked], coefficients: Coefficients) -> Coefficients:
    """The marks say which syllables rhyme but not with what, so each syllable is judged by its best pair."""
    lines, _ = _pairs(rap, coefficients)
    chance = scheme.chances(lines, coefficients)
    text = internal.stream([line for verse in rap for line in sounded(verse.lines, _PRONOUNCER)], lines, chance)
    pairs = internal.word_pairs(text, lines, scheme.groups(lines, chance), coefficients)
    possible = torch.from_numpy(np.arange(DEPTH) < pairs.comparison.fresh[:, None])[:, None].expand(-1, 2, -1)
    places, features = torch.from_numpy(internal.spans(text, pairs))[possible], torch.from_numpy(pairs.features)
    sources = torch.arange(len(features) * DEPTH).reshape(-1, 1, DEPTH).expand(-1, 2, -1)[possible]
    in_run = torch.from_numpy(np.arange(DEPTH) < pairs.run[:, None])
    marks = torch.from_numpy(_marked_syllables(rap, text))
    judged = (marks >= 0) & (torch.bincount(places, minlength=len(marks)) > 0)

    def by_syllable(outputs: Tensor) -> Tensor:
        return torch.where(in_run, outputs[:, :1], outputs.cummin(1).values).flatten()[sources]

    def loss(network: Perceptron) -> Tensor:
        scores = by_syllable(network(features))
        best = torch.zeros(len(marks)).index_add(0, places, (2 * scores.clamp(-20, 20)).exp())[judged].log() / 2
        return functional.binary_cross_entropy_with_logits(best, marks[judged].float())

    fitted = _fit("internal", features.shape[1], DEPTH, loss, 200)
    # Keeping only what is more likely than not would mark too little. Lower the bar until the totals agree.
    scores = by_syllable(torch.from_numpy(perceptron(fitted, "internal", pairs.features)))
    best = torch.full((len(marks),), -torch.inf).scatter_reduce(0, places, scores, "amax")[marks >= 0]
    fitted["internal.1.bias"] -= float(best.topk(int((marks == 1).sum())).values[-1])
    return fitted


def fit_judges(rap: list[Marked], poetry: list[Marked], ears: Coefficients) -> Coefficients:
    sets = [_pairs(verses + _last_words(verses), ears) for verses in (rap, poetry)]
    fitted = ears | _fit_pairs("pair", [pairs.sound for pairs, _ in sets], [labels for _, labels in sets])

    sets = [_pairs(verses, ears) for verses in (rap + _pieces(rap) + _last_words(_pieces(rap)[::3]), poetry)]
    name, features = "pair", [pairs.sound for pairs, _ in sets]
    for later in scheme.ROUNDS:
        chances = [sigmoid(perceptron(fitted, name, side)[:, 0]) for side in features]
        name, features = later, [scheme.context(pairs, c) for (pairs, _), c in zip(sets, chances, strict=True)]
        fitted |= _fit_pairs(name, features, [labels for _, labels in sets])
    return fitted | _fit_internal(rap, fitted)
