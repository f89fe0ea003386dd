"""Sentence encoders that judge what a text is about. They play no part in writing."""

import functools
from collections.abc import Callable

import torch
from transformers import AutoModel, AutoTokenizer

from shared.arrays import Array

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"  # a second opinion: MiniLM was trained on the same pairs as the source of our meanings


@functools.cache
def encoder(name: str) -> Callable[[list[str]], Array]:
    """From texts to unit vectors."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.no_grad()
    def encode(texts: list[str]) -> Array:
        inputs = tokenizer(
            ["query: " * (name == E5) + t for t in texts], padding=True, truncation=True, return_tensors="pt"
        )
        pooled = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
        return torch.nn.functional.normalize(pooled).numpy()

    return encode
