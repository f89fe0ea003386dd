"""Potash et al.'s LSTM (sections 3 and 4.4): the network of `lstm`, from random weights and told no budget."""

import dataclasses
import functools
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor

from services.trainer.corpus import Corpus
from services.trainer.export import adapter_inputs, check_parity, export_int8, no_adapter
from services.trainer.fitting import Fitter, Recipe
from services.trainer.network import ANYONE, Network, Shape, Weights
from shared.catalogues import Song
from shared.models import WEIGHTS
from shared.step import SHORTLIST
from shared.store import Json
from shared.verse_tokens import encode
from shared.vocabulary import NO_BUDGET, Vocabulary

RECIPE = Recipe(rate=2e-3, dropout=0, decay=0, rows=16, clip_values=True, full_softmax=True)


def corpus(songs: list[Song], vocabulary: Vocabulary) -> Corpus:
    tokens = np.array(encode((verse for song in songs for verse in song.verses), vocabulary))
    return Corpus(tokens, np.full_like(tokens, NO_BUDGET), np.full_like(tokens, ANYONE))


def noisy(network: Network, deviation: float, words: Tensor | None = None) -> Weights:
    """Weight noise (Jim et al.): Gaussian, on the LSTM's two matrices, drawn anew for each step of training."""
    weights = network.weights(words)
    if not deviation or not torch.is_grad_enabled():
        return weights
    gates, projection = (clean + deviation * torch.randn_like(clean) for clean in (weights.gates, weights.projection))
    return weights._replace(gates=gates, projection=projection)


def untrained(vocabulary: Vocabulary, device: torch.device, weight_noise: float = 0, seed: int = 0) -> Fitter:
    torch.manual_seed(seed)
    network = Network(Shape(max(len(vocabulary), SHORTLIST), 1)).to(device)
    return Fitter(network, network, functools.partial(noisy, network, weight_noise), RECIPE)


def export(trained: Network, text: Corpus, folder: Path) -> Json:
    """Writes the graph and its fixed inputs, and returns their part of the manifest."""
    network = Network(trained.shape).requires_grad_(False)
    network.load_state_dict(trained.state_dict())
    adapter = no_adapter(network)
    export_int8(network, folder)
    save_file(adapter_inputs(network, adapter), folder / WEIGHTS)
    return {"shape": dataclasses.asdict(network.shape), "parity": check_parity(folder, network, adapter, text)}
