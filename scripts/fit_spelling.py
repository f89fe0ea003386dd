"""Fits the network that guesses a sound from spelling to CMUdict, and tests it on one word in twenty.

python -m scripts.fit_spelling
"""

import math
import re
import zlib
from collections import Counter, defaultdict

import numpy as np
import torch
from torch.nn import functional

from scripts.fitting.networks import Perceptron, descend, save
from shared.phonetics import spelling
from shared.phonetics.dictionary import PHONES, count_vowels, dictionary, listed

Phones = tuple[str, ...]
Costs = dict[tuple[str, Phones], float]
_UNSEEN = 12.0  # nats


def align(word: str, phones: Phones, costs: Costs) -> list[Phones]:
    """The cheapest way to give each letter none, one or two of the phones, in order. Empty if there is none."""
    bare = tuple(phone.rstrip("012") for phone in phones)
    best: dict[int, tuple[float, list[Phones]]] = {0: (0.0, [])}
    for letter in word:
        reached: dict[int, tuple[float, list[Phones]]] = {}
        for start, (cost, chunks) in best.items():
            for end in range(start, min(start + 2, len(phones)) + 1):
                total = cost + costs.get((letter, bare[start:end]), _UNSEEN if end > start else 3)
                if end not in reached or total < reached[end][0]:
                    reached[end] = total, [*chunks, phones[start:end]]
        best = reached
    return best.get(len(phones), (0, []))[1]


def learn_costs(entries: list[tuple[str, Phones]]) -> Costs:
    """Viterbi EM, starting from the words that have as many phones as letters."""
    aligned: list[tuple[str, list[Phones]]]
    aligned = [(word, [(phone,) for phone in phones]) for word, phones in entries if len(word) == len(phones)]
    costs: Costs = {}
    for _ in range(4):
        counts: dict[str, Counter[Phones]] = defaultdict(Counter)
        for word, chunks in aligned:
            for letter, chunk in zip(word, chunks, strict=False):
                counts[letter][tuple(phone.rstrip("012") for phone in chunk)] += 1
        costs = {(a, b): math.log(seen.total() / count) for a, seen in counts.items() for b, count in seen.items()}
        aligned = [(word, align(word, phones, costs)) for word, phones in entries[::8]]
    return costs


def main() -> None:
    words = [word for word in dictionary() if re.fullmatch("[a-z]+", word) and count_vowels(listed(word)[0])]
    held = {word for word in words if zlib.crc32(word[:4].encode()) % 20 == 0}  # with the forms of the same stem
    entries = [(word, tuple(listed(word)[0].split())) for word in words if word not in held]
    costs = learn_costs(entries)
    aligned = [(word, chunks) for word, phones in entries if (chunks := align(word, phones, costs))]
    classes = [chunk for chunk, count in Counter(c for _, chunks in aligned for c in chunks).items() if count >= 20]
    index = {chunk: number for number, chunk in enumerate(classes)}
    inputs = torch.from_numpy(np.concatenate([spelling.windows(word) for word, _ in aligned]))
    targets = torch.tensor([index.get(chunk, -100) for _, chunks in aligned for chunk in chunks])

    torch.manual_seed(0)
    network = Perceptron(spelling.INPUTS, 256, 256, len(classes), one_hot=True)

    def loss() -> torch.Tensor:
        rows = torch.randint(len(targets), (512,))
        return functional.cross_entropy(network(inputs[rows]), targets[rows])

    descend(network.parameters(), loss, steps=8000, rate=5e-3, decay=0.05)
    table = np.array([[PHONES.index(phone) for phone in (*chunk, "", "")[:2]] for chunk in classes])
    coefficients = network.coefficients("letters") | {"phones": table}
    save(coefficients, "spelling")

    def vowels(sound: str) -> list[str]:
        return re.findall("([A-Z]+)[012]", sound)

    guesses = [(vowels(spelling.guess(word, coefficients)), list(map(vowels, listed(word)))) for word in held]
    last = np.mean([any(ours[-1] == true[-1] for true in trues if true) for ours, trues in guesses])
    count = np.mean([any(len(ours) == len(true) for true in trues) for ours, trues in guesses])
    print(f"{len(held):,} unseen words: last vowel right in {last:.1%}, syllable count in {count:.1%}")


if __name__ == "__main__":
    main()
