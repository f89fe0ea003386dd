"""Two pretrained judges of responses, which play no part in writing. They need `.[bench]`."""

import functools
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer

from bench.quality.judge import MINILM, encoder
from services.trainer.hardware import precision
from shared.arrays import Array
from shared.notes import rapped
from shared.text import words

_GPT2 = "openai-community/gpt2"
_BATCH, _IGNORED = 32, -100
_RIVALS, _DRAWS = 9, 20


@functools.cache
def _gpt2() -> tuple[Any, Any]:
    model: Any = AutoModelForCausalLM.from_pretrained(_GPT2)
    model.transformer.to(precision(torch.device("cpu")))
    return AutoTokenizer.from_pretrained(_GPT2), model


@torch.no_grad()
def nats(lines: list[str]) -> Array:
    """[2, lines]: GPT-2's loss on each by itself, in lower case without punctuation; and its number of words."""
    (tokenizer, model), texts = _gpt2(), [words(rapped(line)) for line in lines]
    rows = [torch.tensor(tokenizer("\n" + " ".join(text))["input_ids"][:512]) for text in texts]
    # Logits near -100 lose a quarter of a nat in bfloat16, so the last layer stays in float32.
    losses, scoring = np.zeros(len(rows)), model.lm_head.weight.float()
    for batch in np.array_split(np.argsort([len(row) for row in rows]), len(rows) // _BATCH + 1):
        ids = pad_sequence([rows[place] for place in batch], batch_first=True, padding_value=_IGNORED)
        features = model.transformer(ids.clamp(min=0)).last_hidden_state[:, :-1].float()
        loss = functional.cross_entropy((features @ scoring.T).flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
        losses[batch] = loss.view(len(batch), -1).sum(1).numpy()
    return np.stack([losses, [len(text) for text in texts]])


def picked(challenges: list[str], responses: list[str]) -> Array:
    """For each response, how often it is closer to its own challenge than to nine others, over many draws of those."""
    rng, cosines = np.random.default_rng(0), encoder(MINILM)(responses) @ encoder(MINILM)(challenges).T
    rows = np.arange(len(challenges))[:, None, None]
    rivals = (rows + rng.integers(1, len(challenges), (len(challenges), _DRAWS, _RIVALS))) % len(challenges)
    shares: Array = (cosines.diagonal()[:, None] > cosines[rows, rivals].max(2)).mean(1)
    return shares


def judge(challenges: list[str], responses: list[str]) -> dict[str, Array]:
    """As `experiments.wu.measures` gives them."""
    given = np.array([bool(response) for response in responses])
    return {"nats": nats(responses), "picked": np.stack([picked(challenges, responses) * given, given])}
