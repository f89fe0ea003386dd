"""The training loss."""

import torch
from torch import Tensor
from torch.nn import functional

from services.trainer.corpus import Corpus
from services.trainer.network import Weights
from shared.step import MASKED

_NEGATIVES = 768
_ALIGNED = 64


def _cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    """Under autocast, torch's own would first copy all the scores into float32."""
    with torch.autocast(scores.device.type, enabled=False):
        return -scores.log_softmax(1).gather(1, targets[:, None]).float().mean()


def full_loss(features: Tensor, targets: Tensor, weights: Weights) -> Tensor:
    """Over words padded to a round number, without which a GPU falls back on slower products."""
    more = -len(weights.bias) % _ALIGNED
    embedding, bias = (
        functional.pad(weights.embedding, (0, 0, 0, more)),
        functional.pad(weights.bias, (0, more), value=MASKED),
    )
    return _cross_entropy(functional.linear(features, embedding, bias), targets)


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
        return _cross_entropy(scores, present.cumsum(0)[targets] - 1)
