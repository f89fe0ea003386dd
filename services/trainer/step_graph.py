"""One step of a base as plain matrix products, with a shortlist of next words. `shared.step` has the contract."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from services.trainer.network import Network
from shared.batching import SEATS
from shared.step import ADAPTER, SHORTLIST

_HEAD = 4096  # words. They are about nineteen in twenty of any verse


def head(base: Network) -> int:
    return min(base.shape.words, _HEAD)


class StepGraph(nn.Module):
    """Every argument may have one more axis in front, for the seats of `shared.batching`."""

    def __init__(self, base: Network) -> None:
        super().__init__()
        self.base, self.embedding = base, nn.Parameter(base.embedding[: head(base)].detach().clone())
        # Copies with their inputs first, which is how the quantiser must find them.
        self.gates, self.projection, self.scoring = (
            nn.Parameter(matrix.detach().T.contiguous()) for matrix in (base.gates, base.projection, self.embedding)
        )

    def _embedded(self, token: Tensor, own_words: Tensor) -> Tensor:
        shared = head(self.base)
        own = (token - shared).clamp(min=0)
        if own_words.dim() == 3:  # the seats' words, end to end
            own, own_words = own + own_words.shape[1] * torch.arange(SEATS)[:, None], own_words.flatten(0, 1)
        return torch.where(
            (token < shared).unsqueeze(-1),
            functional.embedding(token.clamp(max=shared - 1), self.embedding),
            functional.embedding(own, own_words),
        )

    def forward(
        self,
        token: Tensor,
        budget: Tensor,
        h: Tensor,
        c: Tensor,
        steer: Tensor,
        style: Tensor,
        own_words: Tensor,
        bias: Tensor,
        gates_down: Tensor,
        gates_up: Tensor,
        out_down: Tensor,
        out_up: Tensor,
    ) -> tuple[Tensor, ...]:
        base = self.base
        x = base.norm_in(self._embedded(token, own_words)) + style + functional.embedding(budget, base.budgets)

        # Two products, not one over [x, h]: h is far smaller than x, and would vanish on x's int8 scale.
        width = base.shape.width
        gates = x @ self.gates[:width] + base.gate_bias + h @ self.gates[width:]
        gates = gates + torch.cat([x, h], -1) @ gates_down @ gates_up
        keep_new, keep_old, new, show = gates.split(base.shape.hidden, -1)
        c = keep_old.sigmoid() * c + keep_new.sigmoid() * new.tanh()
        h = show.sigmoid() * c.tanh()

        features = base.norm_out(h @ self.projection + h @ out_down @ out_up)
        scores = torch.cat([features @ self.scoring, features @ own_words.transpose(-1, -2)], -1)
        distribution = (scores + (bias if bias.dim() == 1 else bias[:, None])).log_softmax(-1)
        words = (distribution + steer).topk(SHORTLIST, -1, sorted=False).indices
        return words, distribution.gather(-1, words), h, c, distribution


class BatchedGraph(StepGraph):
    """Takes each part of an adapter seat by seat, so that one seat's can be replaced alone."""

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        first = len(inputs) - SEATS * len(ADAPTER)
        adapters = (torch.cat(inputs[start : start + SEATS]) for start in range(first, len(inputs), SEATS))
        return super().forward(*inputs[:first], *adapters)
