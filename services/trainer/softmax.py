"""The training loss."""

import torch
from torch import Tensor
from torch.nn import functional

from services.trainer.corpus import Corpus
from services.trainer.network import Weights

_NEGATIVES = 768


def full_loss(features: Tensor, targets: Tensor, weights: Weights) -> Tensor:
    return functional.cross_entropy(functional.linear(features, weights.embedding, weights.bias), targets)


class SampledLoss:
    """A softmax over a batch's own words and a sample of the others, each weighted by its chance of being there.

    On a CPU the full softmax would cost more than the rest of the model.
    """

    def __init__(self, corpus: Corpus, words: int, batch_tokens: int) -> None:
        counts = torch.bincount(torch.from_numpy(corpus.tokens), minlength=words).double()
        flattened = (counts + 1) ** 0.4  # rare words must be pushed down now and then too
        sampled = (_NEGATIVES * flattened / flattened.sum()).clamp(max=1)
        absent = (1 - sampled) * (1 - counts / counts.sum()) ** batch_tokens
        self.sampled, self.correction = sampled.float(), -torch.log1p(-absent).float()

    def __call__(self, features: Tensor, targets: Tensor, weights: Weights) -> Tensor:
        present = torch.rand(len(self.sampled)) < self.sampled
        present[targets] = True
        words = present.nonzero()[:, 0]
        scores = functional.linear(
            features, weights.embedding.index_select(0, words), (weights.bias + self.correction)[words]
        )
        return functional.cross_entropy(scores, present.cumsum(0)[targets] - 1)
