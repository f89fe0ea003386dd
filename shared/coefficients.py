"""The small fitted networks in `shared/data`, run in NumPy."""

import itertools
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from shared.arrays import Array

Coefficients = dict[str, Array]


def path(name: str) -> Path:
    return Path(__file__).parent / "data" / f"{name}.safetensors"


def load(name: str) -> Coefficients:
    return {key: value.astype(np.float32) for key, value in load_file(path(name)).items()}


def embed(coefficients: Coefficients, name: str, indices: Array) -> Array:
    """A first layer whose inputs are one-hot: each row of `indices` says which are on."""
    table = coefficients[f"{name}.table"]
    total = table[indices[:, 0]]
    for column in indices.T[1:]:
        total += table.take(column, axis=0)
    return np.maximum(total, 0, out=total)


def perceptron(coefficients: Coefficients, name: str, x: Array) -> Array:
    """Layers `name.0`, `name.1` and so on, with a ReLU between each and the next."""
    for layer in itertools.count():
        if f"{name}.{layer}.weight" not in coefficients:
            break
        x = (np.maximum(x, 0) if layer else x) @ coefficients[f"{name}.{layer}.weight"]
        x += coefficients[f"{name}.{layer}.bias"]
    return x


def sigmoid(x: Array) -> Array:
    chance: Array = 0.5 + 0.5 * np.tanh(x / 2)
    return chance


def log_odds(chance: Array, margin: float) -> Array:
    """Of a chance that is kept `margin` clear of 0 and 1."""
    chance = chance.clip(margin, 1 - margin)
    odds: Array = np.log(chance / (1 - chance))
    return odds
