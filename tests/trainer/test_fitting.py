import functools

import pytest
import torch

from services.trainer import softmax
from services.trainer.corpus import Corpus
from services.trainer.fitting import Fitter, Recipe, validation_loss
from services.trainer.hardware import choose_device
from services.trainer.lexicon import Lexicon
from services.trainer.network import Adapter, Batch, Network, Shape
from shared.catalogues import Catalogues
from shared.checkpoints import Checkpoints
from shared.errors import UnavailableError
from shared.progress import PausedError, silent


@pytest.fixture(scope="module")
def text(trained):
    songs = Catalogues(trained).songs("trap", 1)[:6]
    vocabulary = Lexicon(songs).vocabulary(1000)
    return len(vocabulary), Corpus.of(songs[:4], vocabulary, {}), Corpus.of(songs[4:], vocabulary, {})


def tiny(words, **recipe):
    torch.manual_seed(0)
    network = Network(Shape(words, 1, width=32, hidden=32))
    return network, Fitter(network, network, network.weights, Recipe(0.02, 0.0, 0.0, rows=8, **recipe))


def test_training_learns_and_stops_when_validation_turns(text):
    words, training, validation = text
    network, fitter = tiny(words, max_epochs=1000)
    before = validation_loss(network, network.weights(), validation.for_validation(10**6))
    report = fitter.fit(training, validation, 3600, silent)
    losses = [loss for _, loss in report["curve"]]
    assert report["stopped"] == "converged"
    assert report["validation_loss"] == min(losses) < min(before - 0.5, losses[-1])
    # The cool-down has taken in the validation songs.
    assert validation_loss(network, network.weights(), validation.for_validation(10**6)) < min(losses)


def test_training_with_no_time_left_takes_the_fewest_steps(text):
    words, training, validation = text
    _, fitter = tiny(words)
    assert fitter.fit(training, validation, 0, silent)["stopped"] == "time"
    assert fitter.run.step <= 2


@pytest.mark.parametrize("phase", ["epoch 2", "cooling"])
def test_a_paused_fit_goes_on_from_its_checkpoint(text, store, phase):
    def pause(share, doing, curve=()):
        if doing.startswith(phase):
            raise PausedError

    words, training, validation = text
    checkpoints, (network, first) = Checkpoints(store, "job"), tiny(words, max_epochs=8)
    with pytest.raises(PausedError):
        first.fit(training, validation, 3600, pause, checkpoints=checkpoints)

    again, second = tiny(words, max_epochs=8)
    second._resume(checkpoints, training)
    torch.testing.assert_close(again.state_dict(), network.state_dict(), rtol=0, atol=0)
    torch.testing.assert_close(second.optimizer.state_dict()["state"], first.optimizer.state_dict()["state"])
    assert all(group["lr"] is second.learning_rate for group in second.optimizer.param_groups)

    whole = tiny(words, max_epochs=8)[1].fit(training, validation, 3600, silent)
    report = tiny(words, max_epochs=8)[1].fit(training, validation, 3600, silent, checkpoints=checkpoints)
    assert (report["resumed"], report["tokens"]) == ([first.run.step], whole["tokens"])
    assert report["validation_loss"] == pytest.approx(whole["validation_loss"], abs=0.15)
    assert not tiny(words, max_epochs=8)[1].fit(validation, training, 0, silent, checkpoints=checkpoints)["resumed"]


def test_the_sampled_softmax_learns_the_true_distribution(text, monkeypatch):
    """Without its correction, it would end about 0.3 away."""
    monkeypatch.setattr(softmax, "_NEGATIVES", 100)
    words, training, _ = text
    torch.manual_seed(0)
    network, tokens = Network(Shape(words, 1, width=4, hidden=4)), torch.from_numpy(training.tokens)
    sampler, optimizer = softmax.Sampler(training, words, 64), torch.optim.Adagrad([network.bias], 0.5)
    for _ in range(2000):
        optimizer.zero_grad()
        drawn = tokens[torch.randint(len(tokens), (64,))]
        batch, weights = sampler.narrow(Batch(drawn, drawn, drawn, drawn), network.weights)
        softmax.cross_entropy(torch.zeros(64, 4), batch.targets, weights).backward()
        optimizer.step()
    true = torch.bincount(tokens, minlength=words) / len(tokens)
    assert (network.bias.softmax(0) - true).abs().sum() / 2 < 0.08


def test_a_narrowed_batch_reads_and_scores_the_same_words(text):
    words, training, _ = text
    torch.manual_seed(0)
    base = Network(Shape(words - 9, 1, width=4, hidden=4))
    adapter = Adapter(base, torch.randn(1, 4), torch.randn(9, 4), torch.randn(words), rank=2)
    batch, whole = next(training.batches(8, 8, torch.device("cpu"))), adapter.weights(base)
    batch.tokens[0, :2] = torch.tensor([words - 10, words - 9])
    sampler = softmax.Sampler(training, words, 64)
    sampler.sampled *= 0.05
    narrowed, weights = sampler.narrow(batch, functools.partial(adapter.weights, base))
    assert len(weights.bias) < words
    assert torch.equal(weights.embedding[narrowed.tokens], whole.embedding[batch.tokens])
    assert torch.equal(weights.bias[narrowed.targets], (whole.bias + sampler.correction)[batch.targets])


def test_cuda_is_used_where_there_is_one_and_never_silently_dropped(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device(wanted).type for wanted in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(UnavailableError, match="SIXTEEN_DEVICE"):
        choose_device("cuda")
