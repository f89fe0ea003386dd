"""One step of a base as plain matrix products, with a shortlist of next words. `shared.step` has the contract."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from services.trainer.network import Network
from shared.step import SHORTLIST

_HEAD = 4096  # words. They are about nineteen in twenty of any verse


def head(base: Network) -> int:
    return min(base.shape.words, _HEAD)


class StepGraph(nn.Module):
    def __init__(self, base: Network) -> None:
        super().__init__()
        self.base, self.embedding = base, nn.Parameter(base.embedding[: head(base)].detach().clone())
        # Copies with their inputs first, which is how the quantiser must find them.
        self.gates, self.projection, self.scoring = (
            nn.Parameter(matrix.detach().T.contiguous()) for matrix in (base.gates, base.projection, self.embedding)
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
        base, shared = self.base, head(self.base)
        word = torch.where(
            (token < shared)[:, None],
            functional.embedding(token.clamp(max=shared - 1), self.embedding),
            functional.embedding((token - shared).clamp(min=0), own_words),
        )
        x = base.norm_in(word) + style + functional.embedding(budget, base.budgets)

        # Two products, not one over [x, h]: h is far smaller than x, and would vanish on x's int8 scale.
        width = base.shape.width
        gates = x @ self.gates[:width] + h @ self.gates[width:] + base.gate_bias
        gates = gates + torch.cat([x, h], 1) @ gates_down @ gates_up
        keep_new, keep_old, new, show = gates.split(base.shape.hidden, 1)
        c = keep_old.sigmoid() * c + keep_new.sigmoid() * new.tanh()
        h = show.sigmoid() * c.tanh()

        features = base.norm_out(h @ self.projection + h @ out_down @ out_up)
        scores = torch.cat([features @ self.scoring, functional.linear(features, own_words)], 1)
        distribution = (scores + bias).log_softmax(1)
        words = (distribution + steer).topk(SHORTLIST, 1, sorted=False).indices
        return words, distribution.gather(1, words), h, c, distribution
