"""Where the words of a new vocabulary start, given a model that knows another."""

from collections import defaultdict

import torch
from torch import Tensor

from services.trainer.network import Network
from shared.vocabulary import UNKNOWN, Vocabulary, key

_PRIOR_TOKENS = 20_000  # the old model's word counts weigh as much as this many of the new text's words
_SHIFT = 0.5  # context explains the rest of the difference between the two


def _kin(word: str) -> list[str]:
    """Forms that stand where it does: running for runnin, killer for killa, boys for boyz."""
    return [f"{word}g", word.removesuffix("g"), word.removesuffix("a") + "er", word.removesuffix("z") + "s"]


def embeddings(network: Network, known: Vocabulary, spellings: list[str]) -> Tensor:
    """A new word starts at another form of itself, or between <unknown> and the words that end as it does."""
    table, by_ending = network.embedding.detach(), defaultdict(list)
    for word, token in known.index.items():
        for length in (2, 3):
            by_ending[word[-length:]].append(token)
    rows = [table[:0]]
    for word in map(key, spellings):
        if form := next((form for form in (word, *_kin(word)) if form in known.index), None):
            rows.append(table[known.index[form], None])
        else:
            alike = by_ending.get(word[-3:]) or by_ending.get(word[-2:]) or [UNKNOWN]
            rows.append((table[UNKNOWN] + table[alike].mean(0))[None] / 2)
    return torch.cat(rows)


def biases(network: Network, known: Vocabulary, spellings: list[str], counts: Tensor) -> Tensor:
    """The old biases, moved towards the new text's `counts`. A new word starts as a rare one."""
    old, uses = network.bias.detach(), torch.tensor(known.counts) + 1.0
    place = torch.tensor([known.index.get(key(word), -1) for word in spellings])
    bias = torch.where(place < 0, old[uses <= uses.quantile(0.4)].median(), old[place])
    before = torch.where(place < 0, 1.0, uses[place])
    before /= before.sum()
    after = (counts + _PRIOR_TOKENS * before) / (counts.sum() + _PRIOR_TOKENS)
    shift = _SHIFT * (after / before).log()
    shift[UNKNOWN] = 0
    return bias + shift
