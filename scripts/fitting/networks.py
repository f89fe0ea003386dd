"""The torch side of `shared.coefficients`."""

import itertools
from collections.abc import Callable, Iterable

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn

from shared.coefficients import Coefficients, path


class Perceptron(nn.Module):
    """With `one_hot`, the first size counts one-hot inputs, and each row of the input lists those that are on."""

    def __init__(self, *sizes: int, one_hot: bool = False, dropout: float = 0.0) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(sizes[0], sizes[1], mode="sum") if one_hot else None
        if self.table:
            nn.init.normal_(self.table.weight, std=0.1)
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in itertools.pairwise(sizes[one_hot:]))
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = self.table(x).relu() if self.table else x
        for index, layer in enumerate(self.layers):
            x = layer(self.dropout(x.relu()) if index else x)
        return x

    def coefficients(self, name: str) -> Coefficients:
        tensors = {f"{name}.{key.removeprefix('layers.')}": value for key, value in self.state_dict().items()}
        return {
            key.replace("table.weight", "table"): (value if "table" in key else value.t()).contiguous().numpy()
            for key, value in tensors.items()
        }


def descend(
    parameters: Iterable[nn.Parameter], loss: Callable[[], Tensor], steps: int, rate: float, decay: float
) -> None:
    optimizer = torch.optim.AdamW(parameters, rate, weight_decay=decay, fused=True)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 20, 1 - step / steps)
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()


def save(coefficients: Coefficients, name: str) -> None:
    save_file({key: np.ascontiguousarray(value, np.float16) for key, value in coefficients.items()}, path(name))
