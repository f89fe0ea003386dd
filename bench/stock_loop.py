"""The baseline for training speed: nn.LSTM at our model's size, in float32, with a full softmax."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from services.trainer.corpus import Corpus
from services.trainer.fitting import Recipe
from services.trainer.network import Shape, State
from shared.vocabulary import UNKNOWN


class StockLoop(nn.Module):
    def __init__(self, shape: Shape, recipe: Recipe, device: torch.device) -> None:
        super().__init__()
        self.recipe, self.device = recipe, device
        self.embedding, self.lstm = nn.Embedding(shape.words, shape.width), nn.LSTM(shape.width, shape.hidden)
        self.head = nn.Sequential(nn.Linear(shape.hidden, shape.width), nn.Linear(shape.width, shape.words))
        self.to(device)

    def forward(self, tokens: Tensor, state: State | None) -> tuple[Tensor, State]:
        features, (h, c) = self.lstm(self.embedding(tokens), state)
        return self.head(features).flatten(0, 1), (h.detach(), c.detach())

    def steps(self, corpus: Corpus) -> Iterator[None]:
        optimizer = torch.optim.AdamW(self.parameters(), self.recipe.rate)
        rng, state = np.random.default_rng(0), None
        while True:
            for batch in corpus.shuffled(rng).batches(self.recipe.rows, self.recipe.steps, self.device):
                scores, state = self(batch.tokens, state)
                optimizer.zero_grad()
                functional.cross_entropy(scores, batch.targets.flatten()).backward()
                nn.utils.clip_grad_norm_(self.parameters(), 1.0)
                optimizer.step()
                yield

    @torch.no_grad()
    def validation_loss(self, corpus: Corpus) -> float:
        """Over the same tokens as the trainer's."""
        state, losses = None, []
        for batch in corpus.batches(32, 32, self.device):
            scores, state = self(batch.tokens, state)
            targets = batch.targets.flatten()
            losses.append(functional.cross_entropy(scores, targets, reduction="none")[targets != UNKNOWN])
        return float(torch.cat(losses).mean())
