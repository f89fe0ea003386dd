"""Trains a base whose word embeddings are grown from seeds.

With little text, most words are seen too seldom to be placed. Here a word's embedding is one learned function of its
seed, plus a free part that moves slowly. Only the resulting table is kept.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from services.trainer.hardware import precision
from services.trainer.network import Network, Weights, rows_of

_FREE = 0.3  # the scale of the free part
_FEATURES, _RECURRENT = 0.1, 0.2  # dropout: on the seeds, and on the hidden-to-hidden weights


class Seeded(nn.Module):
    seeds: Tensor

    def __init__(self, network: Network, seeds: Tensor) -> None:
        super().__init__()
        self.network = network
        self.register_buffer("seeds", seeds.to(precision(network.bias.device)), persistent=False)
        self.grow = nn.Linear(seeds.shape[1], network.shape.width, bias=False)
        nn.init.zeros_(network.embedding)

    def weights(self, words: Tensor | None = None) -> Weights:
        network, training = self.network, torch.is_grad_enabled()
        weights = network.weights(words)
        kept = functional.dropout(torch.ones_like(self.grow.weight[0]), _FEATURES, training)
        grown = functional.linear(rows_of(self.seeds, words), (0.1 * self.grow.weight * kept).to(self.seeds.dtype))
        embedding = torch.add(grown, weights.embedding, alpha=_FREE)
        from_input, from_hidden = network.gates.split([network.shape.width, network.shape.hidden], 1)
        gates = torch.cat([from_input, functional.dropout(from_hidden, _RECURRENT, training)], 1)
        return weights._replace(embedding=embedding, gates=gates)

    @torch.no_grad()
    def fold(self) -> None:
        """Leaves a plain network."""
        self.network.embedding.copy_(self.weights().embedding)
