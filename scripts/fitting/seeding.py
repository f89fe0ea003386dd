"""What an open language model's embeddings say of each word of a vocabulary."""

import functools
import re

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from wordfreq import zipf_frequency

from shared.vocabulary import Vocabulary

SOURCE = "HuggingFaceTB/SmolLM2-135M"
_FIRST, _REST = 352, 64  # principal components kept of a word's first piece, and of its other pieces


@functools.cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(hf_hub_download(SOURCE, "tokenizer.json"))


def _pieces(word: str) -> list[int]:
    return list(_tokenizer().encode(f" {word}").ids)


def is_name(word: str) -> bool:
    """Whether it is more at home with a capital. A tokenizer numbers its pieces from the commonest."""
    lower, capital = _pieces(word), _pieces(word.capitalize())
    return (len(capital), capital[0]) < (len(lower), lower[0])


def _principal(vectors: Tensor, count: int) -> Tensor:
    """Half whitened: the largest directions hold grammar, and should count for more."""
    left, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    scaled: Tensor = left[:, :count] * sizes[:count].sqrt()
    return scaled / scaled.std()


def seeds(vocabulary: Vocabulary) -> Tensor:
    """[V, features]."""
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("model.embed_tokens.weight").float()
    first, rest, traits = [], [], []
    for typed in vocabulary.spellings:
        word = typed.strip("'")
        dropped = typed.endswith("in'")
        word += "g" * dropped
        pieces = table[_pieces(word)]
        first.append(pieces[0])
        rest.append(pieces[-1] * (len(pieces) > 1))
        endings = [bool(re.search(f"{end}$", word)) for end in ("ing", "ed", "[^s']s", "'s", "ly", "er")]
        traits.append([zipf_frequency(word, "en") - 4, dropped, word[0].isupper(), len(pieces) > 1, *endings])
    parts = _principal(torch.stack(first), _FIRST), _principal(torch.stack(rest), _REST), 3 * torch.tensor(traits)
    return torch.cat(parts, 1)
