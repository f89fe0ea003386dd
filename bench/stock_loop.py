"""The baseline for training speed: nn.LSTM at our model's size, in float32, with a full softmax."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from services.trainer.corpus import Corpus
from services.trainer.fitting import Recipe
from services.trainer.network import Shape


def stock_steps(shape: Shape, corpus: Corpus, recipe: Recipe, device: torch.device) -> Iterator[None]:
    embedding, lstm = nn.Embedding(shape.words, shape.width), nn.LSTM(shape.width, shape.hidden)
    head = nn.Sequential(nn.Linear(shape.hidden, shape.width), nn.Linear(shape.width, shape.words))
    model = nn.ModuleList([embedding, lstm, head]).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), recipe.rate)
    rng, state = np.random.default_rng(0), None
    while True:
        for batch in corpus.shuffled(rng).batches(recipe.rows, recipe.steps, device):
            features, (h, c) = lstm(embedding(batch.tokens), state)
            state = h.detach(), c.detach()
            optimizer.zero_grad()
            functional.cross_entropy(head(features).flatten(0, 1), batch.targets.flatten()).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            yield
