"""Learns, with no labels, which sounds real lyrics rhyme. Nearby line endings are set against chance ones."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scripts.fitting.networks import Perceptron, descend
from shared.catalogues import Song
from shared.coefficients import Coefficients
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme import endings, syllables
from shared.text import typed_words

_HIDDEN, _WIDTH = 160, 32
_BATCH = 512
_ALONE = 0.1  # the share of endings that are cut down to their last word, as a rhyming dictionary has them


class _Corpus:
    def __init__(self, songs: list[Song], gaps: tuple[int, ...]) -> None:
        encode = syllables.encoder(Pronouncer())
        verses = [verse for song in songs for verse in song.verses]
        lines = [[encode(word).rows for word in typed_words(line)[-5:]] or [b""] for verse in verses for line in verse]
        whole, alone = endings.last_syllables(map(b"".join, lines)), endings.last_syllables(line[-1] for line in lines)
        self.inputs = torch.from_numpy(np.stack([endings.ear_inputs(whole), endings.ear_inputs(alone)]))
        verse, root = np.repeat(np.arange(len(verses)), list(map(len, verses))), alone[:, 0, syllables.ROOT]
        pairs = []
        for gap in gaps:  # a repeated word teaches nothing about rhyme
            first = np.flatnonzero((verse[gap:] == verse[:-gap]) & (root[gap:] != root[:-gap]))
            pairs.append(np.stack([first, first + gap], axis=1))
        self.pairs = torch.from_numpy(np.concatenate(pairs))

    def batch(self) -> Tensor:
        lines = self.pairs[torch.randint(len(self.pairs), (_BATCH,))].T.flatten()
        return self.inputs[(torch.rand(len(lines)) < _ALONE).long(), lines]


def _loss(vectors: Tensor, sharpness: Tensor, rhymed: float) -> Tensor:
    """A mixture: a share `rhymed` of the pairs can be told from chance, and the rest are chance."""
    a, b = functional.normalize(vectors).split(_BATCH)
    scores = sharpness * a @ b.T
    own = torch.cat([scores.diagonal() - scores.logsumexp(axis) for axis in (0, 1)])
    return -torch.logaddexp(own + math.log(rhymed), torch.tensor((1 - rhymed) / _BATCH).log()).mean()


def fit_ears(rap: list[Song], poems: list[Song], steps: int = 9000) -> Coefficients:
    corpora = _Corpus(rap, (1,)), _Corpus(poems, (1, 2))
    torch.manual_seed(0)
    network = Perceptron(endings.INPUTS, _HIDDEN, endings.EARS * _WIDTH, one_hot=True)
    sharpness = torch.nn.Parameter(torch.full((endings.EARS,), 6.0))

    def loss() -> Tensor:
        heard = [network(corpus.batch()).split(_WIDTH, 1)[ear] for ear, corpus in enumerate(corpora)]
        return _loss(heard[0], sharpness[0], 0.6) + 0.3 * _loss(heard[1], sharpness[1], 0.35)

    descend([*network.parameters(), sharpness], loss, steps, rate=5e-3, decay=0.15)
    return network.coefficients("ear")
