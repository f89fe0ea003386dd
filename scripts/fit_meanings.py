"""Rebuilds the generator's table of word meanings, from an open sentence encoder. Needs `pip install .[bench]`.

python -m scripts.fit_meanings
"""

import numpy as np
import torch
from safetensors.numpy import save_file
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

from services.generator.meaning import TABLE
from services.trainer.bases import SHIPPED_BASE
from services.trainer.hardware import precision
from shared.vocabulary import Vocabulary

SOURCE = "sentence-transformers/all-mpnet-base-v2"
_WORDS, _WIDTH, _BATCH = 36_000, 128, 256


@torch.no_grad()
def encode(words: list[str]) -> torch.Tensor:
    tokenizer = AutoTokenizer.from_pretrained(SOURCE)
    model = AutoModel.from_pretrained(SOURCE, dtype=precision(torch.device("cpu"))).eval()
    order = torch.tensor([len(ids) for ids in tokenizer(words)["input_ids"]]).argsort()  # so that little is padding
    vectors = []
    for batch in order.split(_BATCH):
        inputs = tokenizer([words[index] for index in batch], padding=True, return_tensors="pt")
        vectors.append((model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(1))
    return torch.nn.functional.normalize(torch.cat(vectors))[order.argsort()]


def main() -> None:
    english = dict.fromkeys(top_n_list("en", _WORDS))
    own = [word for word in Vocabulary.load(SHIPPED_BASE).index if f"{word}g" not in english]
    words = [word for word in english | dict.fromkeys(own) if word.isascii() and word.isalpha()]
    vectors = encode(words)
    left, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    reduced = left[:, :_WIDTH] * sizes[:_WIDTH]
    table = (127 * reduced / reduced.abs().amax(1, keepdim=True)).round().to(torch.int8).contiguous().numpy()
    save_file({"vectors": table, "words": np.frombuffer(" ".join(words).encode(), np.uint8)}, TABLE)


if __name__ == "__main__":
    main()
