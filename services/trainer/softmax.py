"""The training loss."""

import torch
from torch import Tensor
from torch.nn import functional

from services.trainer.corpus import Corpus
from services.trainer.network import Batch, Weigher, Weights
from shared.step import MASKED

_NEGATIVES = 768
_ALIGNED = 64  # words. Products are fastest at such sizes, and on a CPU each new size is planned afresh


def cross_entropy(features: Tensor, targets: Tensor, weights: Weights) -> Tensor:
    more = -len(weights.bias) % _ALIGNED
    embedding = functional.pad(weights.embedding, (0, 0, 0, more))
    scores = functional.linear(features, embedding, functional.pad(weights.bias, (0, more), value=MASKED))
    with torch.autocast(scores.device.type, enabled=False):  # which would copy all the scores into float32
        return -scores.log_softmax(1).gather(1, targets[:, None]).float().mean()


class Sampler:
    """A softmax over a batch's own words and a sample of the others, each weighted by its chance of being there.

    On a CPU the full softmax would cost more than the rest of the model.
    """

    def __init__(self, corpus: Corpus, words: int, batch_tokens: int) -> None:
        counts = torch.bincount(torch.from_numpy(corpus.tokens), minlength=words).double()
        flattened = (counts + 1) ** 0.4  # rare words must be pushed down now and then too
        sampled = (_NEGATIVES * flattened / flattened.sum()).clamp(max=1)
        absent = (1 - sampled) * (1 - counts / counts.sum()) ** batch_tokens
        self.sampled, self.correction = sampled.float(), -torch.log1p(-absent).float()

    def narrow(self, batch: Batch, weigh: Weigher) -> tuple[Batch, Weights]:
        """The batch and the weights as if there were no other words, so that none of the others costs anything."""
        present = torch.rand(len(self.sampled)) < self.sampled
        present[batch.tokens] = present[batch.targets] = True
        words, place = present.nonzero()[:, 0], present.cumsum(0) - 1
        weights = weigh(words)
        narrowed = batch._replace(tokens=place[batch.tokens], targets=place[batch.targets])
        return narrowed, weights._replace(bias=weights.bias + self.correction[words])
