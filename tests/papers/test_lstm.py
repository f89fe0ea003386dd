import numpy as np
import pytest
import torch

from services.generator.unconstrained.lstm import FreeLSTM, Reading
from services.generator.unconstrained.sampling import Sampler
from services.trainer.fitting import Fitter, Recipe
from services.trainer.lexicon import Lexicon
from services.trainer.network import Network, Shape
from services.trainer.unconstrained import lstm
from shared.catalogues import Song

VERSE = ["The night is long and cold", "I keep the story told", "The zzyzxq is gold"]
SONGS = [Song("x", "y", [VERSE])]
VOCABULARY = Lexicon(SONGS).closed()
TEXT = lstm.corpus(SONGS, VOCABULARY)


def small():
    torch.manual_seed(0)
    return Network(Shape(32, 1, width=16, hidden=32))


def test_it_reads_left_to_right_with_tokens_for_the_structure():
    assert " ".join(VOCABULARY.spellings[token] for token in TEXT.tokens) == (
        "<verse> the night is long and cold <line> I keep the story told <line> the zzyzxq is gold <line> <end>"
    )


def test_a_verse_that_it_has_by_heart_comes_back_whole_through_onnx(tmp_path):
    network = small()
    fitter = Fitter(network, network, network.weights, Recipe(0.03, 0, 0, rows=1, steps=len(TEXT), full_softmax=True))
    for _ in range(120):
        next(fitter.steps(TEXT))
    lstm.export(network, TEXT, tmp_path)
    assert Sampler(VOCABULARY, Reading(FreeLSTM(tmp_path)).chances, np.random.default_rng(0)).write() == VERSE


def test_each_gradient_is_clipped_to_one():
    network = small()
    with torch.no_grad():
        network.embedding *= 1000
    next(Fitter(network, network, network.weights, lstm.RECIPE).steps(TEXT))
    gradients = torch.cat([parameter.grad.flatten() for parameter in network.parameters()])
    assert (gradients.min(), gradients.max()) == (-1, 1)


def test_weight_noise_is_drawn_anew_and_only_in_training():
    fitter = lstm.untrained(VOCABULARY, torch.device("cpu"), weight_noise=0.1)
    clean = fitter.network.gates.detach()
    first, second = (fitter.weights().gates.detach() - clean for _ in range(2))
    assert float(first.std()) == pytest.approx(0.1, rel=0.02)
    assert not torch.equal(first, second)
    with torch.no_grad():
        assert torch.equal(fitter.weights().gates, clean)
