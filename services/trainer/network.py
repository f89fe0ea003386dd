"""The word-level LSTM, and the small adapter that turns a base into one artist's model.

Shapes: T steps, B rows, V words, D embedding width, H hidden units, R adapter rank.
"""

import dataclasses
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional

from shared.vocabulary import NO_BUDGET

State = tuple[Tensor, Tensor]
ANYONE = 0  # the style of no artist in particular


@dataclasses.dataclass(frozen=True)
class Shape:
    words: int
    styles: int
    width: int = 192
    hidden: int = 512


class Batch(NamedTuple):
    """All [T, B]."""

    tokens: Tensor
    budgets: Tensor
    styles: Tensor
    targets: Tensor


class Weights(NamedTuple):
    """The parts of a network that an adapter changes."""

    embedding: Tensor  # [V, D], tied: it reads words and scores them
    bias: Tensor  # [V]
    styles: Tensor  # [styles, D]
    gates: Tensor  # [4H, D + H]
    projection: Tensor  # [D, H]


class Weigher(Protocol):
    def __call__(self, words: Tensor | None = None) -> Weights:
        """Given some tokens in their order, the embedding and the bias have those rows alone."""


def rows_of(table: Tensor, words: Tensor | None) -> Tensor:
    return table if words is None else table.index_select(0, words)


def _uniform(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(rows, columns).uniform_(-(columns**-0.5), columns**-0.5))


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        width, hidden = shape.width, shape.hidden
        self.embedding = nn.Parameter(0.03 * torch.randn(shape.words, width))
        self.bias = nn.Parameter(torch.zeros(shape.words))
        self.styles = nn.Parameter(torch.zeros(shape.styles, width))
        self.budgets = nn.Parameter(0.3 * torch.randn(NO_BUDGET + 1, width))
        self.gates = _uniform(4 * hidden, width + hidden)
        self.gate_bias = nn.Parameter(torch.zeros(4 * hidden))
        self.projection = _uniform(width, hidden)
        self.norm_in = nn.LayerNorm(width)
        self.norm_out = nn.LayerNorm(width)

    def weights(self, words: Tensor | None = None) -> Weights:
        return Weights(
            rows_of(self.embedding, words), rows_of(self.bias, words), self.styles, self.gates, self.projection
        )

    def blank_state(self, rows: int) -> State:
        zeros = self.gates.new_zeros(1, rows, self.shape.hidden)
        return zeros, zeros.clone()

    def forward(self, weights: Weights, batch: Batch, state: State, dropout: float = 0.0) -> tuple[Tensor, State]:
        """Features [T, B, D], whose product with a word's embedding is that word's score."""
        x = _drop(self.norm_in(functional.embedding(batch.tokens, weights.embedding)), dropout)
        x = x + functional.embedding(batch.styles, weights.styles) + functional.embedding(batch.budgets, self.budgets)
        from_input, from_hidden = (
            part.contiguous() for part in weights.gates.split([x.shape[-1], self.shape.hidden], 1)
        )
        parameters = [from_input, from_hidden, self.gate_bias, torch.zeros_like(self.gate_bias)]
        # What nn.LSTM calls, for weights that are computed: biases, one layer, no dropout, one direction, time first.
        y, h, c = torch.lstm(x, state, parameters, True, 1, 0.0, torch.is_grad_enabled(), False, False)
        return self.norm_out(functional.linear(_drop(y, dropout), weights.projection)), (h.detach(), c.detach())


def _drop(x: Tensor, rate: float) -> Tensor:
    """Dropout with one mask for all steps (Gal and Ghahramani): it regularises better, and costs T times less."""
    return x * functional.dropout(torch.ones_like(x[:1]), rate) if rate else x


class Adapter(nn.Module):
    """An artist's style, own words and word biases, and low-rank changes to the base's two matrices."""

    def __init__(self, base: Network, style: Tensor, own_words: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        width, hidden = base.shape.width, base.shape.hidden
        self.style = nn.Parameter(style.detach().clone())  # [1, D]
        self.own_words = nn.Parameter(own_words.detach().clone())  # [words that the base lacks, D]
        self.bias = nn.Parameter(bias.detach().clone())
        self.gates_down, self.gates_up = _uniform(width + hidden, rank), nn.Parameter(torch.zeros(rank, 4 * hidden))
        self.out_down, self.out_up = _uniform(hidden, rank), nn.Parameter(torch.zeros(rank, width))
        with torch.no_grad():  # scaled by their inputs, not by the rank
            self.gates_down.mul_((rank / (width + hidden)) ** 0.5)
            self.out_down.mul_((rank / hidden) ** 0.5)

    def weights(self, base: Network, words: Tensor | None = None) -> Weights:
        shared = base.shape.words
        known, own = (None, None) if words is None else (words[words < shared], words[words >= shared] - shared)
        return Weights(
            torch.cat([rows_of(base.embedding, known), rows_of(self.own_words, own)]),
            rows_of(self.bias, words),
            self.style,
            base.gates.addmm(self.gates_up.T, self.gates_down.T),
            base.projection.addmm(self.out_up.T, self.out_down.T),
        )
