"""The training loop: a steady rate with early stopping, then a cool-down that takes in the validation songs."""

import copy
import dataclasses
import math
import time
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import nn

from services.trainer.corpus import Corpus
from services.trainer.hardware import keep_freed_memory, mixed_precision, precision
from services.trainer.network import Batch, Network, Weigher, Weights
from services.trainer.replay import Replayed
from services.trainer.resuming import Keeper, Run
from services.trainer.softmax import Sampler, cross_entropy
from shared.checkpoints import Checkpoints
from shared.errors import InternalError
from shared.progress import Curve, PausedError, Progress
from shared.store import Json
from shared.vocabulary import UNKNOWN

_STEADY = 0.7  # the share of the time, and of the steps, that comes before the cool-down
_WARM_UP = 30  # steps
_PROGRESS = 0.003  # nats; a smaller gain is none
_VALIDATION_TOKENS = 30_000


@dataclasses.dataclass(frozen=True)
class Recipe:
    rate: float
    dropout: float
    decay: float
    rows: int
    steps: int = 32  # of backpropagation through time
    max_epochs: float = 60
    patience: int = 2  # checks without progress, and epochs: within one, the loss wanders by more than it falls
    clip_values: bool = False  # each of the gradient's to [-1, 1], as Potash et al. do, and not its norm to 1
    full_softmax: bool = False  # on a CPU too


@torch.no_grad()
def validation_loss(network: Network, weights: Weights, corpus: Corpus) -> float:
    """Nats a token, by the full softmax, over the words that the model knows."""
    device, rows = weights.bias.device, min(32, max(1, len(corpus) // 128))
    state, total, count = network.blank_state(rows), torch.zeros((), device=device), 0
    for batch in corpus.batches(rows, 32, device):
        with mixed_precision(device):
            features, state = network(weights, batch, state)
            known = batch.targets != UNKNOWN
            if scored := int(known.sum()):
                total += scored * cross_entropy(features[known], batch.targets[known], weights)
                count += scored
    return float(total) / count


class Fitter:
    """Trains the parameters of `learner`, which is the network itself or an adapter of it."""

    def __init__(self, network: Network, learner: nn.Module, weights: Weigher, recipe: Recipe) -> None:
        self.network, self.learner, self.weights, self.recipe = network, learner, weights, recipe
        self.device = network.bias.device
        self.parameters = list(learner.parameters())
        groups = [
            {"params": [p for p in self.parameters if p.dim() > 1], "weight_decay": recipe.decay},
            {"params": [p for p in self.parameters if p.dim() == 1], "weight_decay": 0.0},
        ]
        self.on_gpu = self.device.type == "cuda"
        self.learning_rate = torch.tensor(recipe.rate, device=self.device)
        self.optimizer = torch.optim.AdamW(groups, self.learning_rate, (0.9, 0.99), fused=True, capturable=self.on_gpu)
        self.scaler = torch.amp.GradScaler(self.device.type, 1024.0, enabled=precision(self.device) == torch.float16)
        self.rng = np.random.default_rng(0)
        self.batch_tokens = recipe.rows * recipe.steps
        self.run = Run()
        keep_freed_memory()

    def _epochs(self, corpus: Corpus) -> Iterator[Batch]:
        while True:
            yield from corpus.shuffled(self.rng).batches(self.recipe.rows, self.recipe.steps, self.device)

    def steps(self, corpus: Corpus) -> Iterator[None]:
        """Takes one step of the optimiser each time it is advanced."""
        words = len(self.weights().bias)
        sampler = None if self.on_gpu or self.recipe.full_softmax else Sampler(corpus, words, self.batch_tokens)
        clip = nn.utils.clip_grad_value_ if self.recipe.clip_values else nn.utils.clip_grad_norm_
        state = self.network.blank_state(self.recipe.rows)

        def learn(batch: Batch) -> None:
            batch, weights = sampler.narrow(batch, self.weights) if sampler else (batch, self.weights())
            with mixed_precision(self.device):
                features, reached = self.network(weights, batch, state, self.recipe.dropout)
                loss = cross_entropy(features.flatten(0, 1), batch.targets.flatten(), weights)
            self.optimizer.zero_grad()
            self.scaler.scale(loss).backward()
            self.scaler.unscale_(self.optimizer)
            clip(self.parameters, 1.0)
            self.scaler.step(self.optimizer)
            self.scaler.update()
            for old, new in zip(state, reached, strict=True):
                old.copy_(new)

        take = Replayed(learn) if self.on_gpu else learn
        for batch in self._epochs(corpus):
            self.run.step += 1
            self.learning_rate.fill_(self.recipe.rate * self.run.rate * min(1, self.run.step / _WARM_UP))
            take(batch)
            yield

    def _resume(self, checkpoints: Checkpoints, training: Corpus) -> Keeper:
        inputs = [repr(self.recipe).encode(), training.tokens.tobytes(), self.network.bias.numpy(force=True).tobytes()]
        keeper = Keeper(checkpoints, self.learner, self.optimizer, inputs)
        self.run = keeper.resume()
        self.rng = np.random.default_rng(self.run.step)
        return keeper

    def _steady(self, training: Corpus, validation: Corpus, elapsed: Callable[[], float], progress: Progress) -> None:
        run, unseen = self.run, validation.for_validation(_VALIDATION_TOKENS)
        epoch = math.ceil(len(training) / self.batch_tokens)
        between_checks = min(max(epoch, 20), 600)
        patience = self.recipe.patience * max(1, round(epoch / between_checks))
        for _ in self.steps(training):
            out_of_time, out_of_steps = elapsed() >= _STEADY, run.step >= _STEADY * self.recipe.max_epochs * epoch
            if out_of_time or out_of_steps or run.step % between_checks == 0:
                loss = validation_loss(self.network, self.weights(), unseen)
                if not math.isfinite(loss):
                    raise InternalError("Training diverged, and nothing was saved. Train again.")
                run.curve.append((run.step, round(loss, 4)))
                run.stale = 0 if loss < run.best - _PROGRESS else run.stale + 1
                if loss < run.best:
                    run.best, run.best_step, run.kept = loss, run.step, copy.deepcopy(self.learner.state_dict())
                if out_of_time or out_of_steps or run.stale >= patience:
                    run.stopped = "time" if out_of_time else "epochs" if out_of_steps else "converged"
                    break
            shown = f", loss {run.curve[-1][1]:.2f}" if run.curve else ""
            share = max(elapsed(), run.step / (self.recipe.max_epochs * epoch))
            progress(min(share, _STEADY), f"epoch {run.step / epoch:.1f}{shown}")
        self.learner.load_state_dict(run.kept)
        run.cooling_step, run.cooling_share = run.step, max(1 - elapsed(), 1e-6)

    def _cool_down(self, corpus: Corpus, elapsed: Callable[[], float], progress: Progress) -> None:
        run = self.run
        length = max(run.best_step * (1 - _STEADY) / _STEADY, 2 * len(corpus) / self.batch_tokens)
        for _ in self.steps(corpus):
            done = max((run.step - run.cooling_step) / length, 1 - (1 - elapsed()) / run.cooling_share)
            if done >= 1:
                break
            run.rate = 1 - done
            progress(_STEADY + (1 - _STEADY) * done, f"cooling down, loss {run.best:.2f}")

    def fit(
        self,
        training: Corpus,
        validation: Corpus,
        seconds: float,
        progress: Progress,
        finish: Corpus | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> Json:
        """Stops at the first of `seconds`, the recipe's epochs, and no progress on `validation`.

        It cools down on `finish`, or else on both corpora. The time that a checkpoint had spent counts as spent.
        """
        keeper = checkpoints and self._resume(checkpoints, training)
        run, seconds = self.run, max(seconds, 1e-3)
        started = time.monotonic() - run.seconds

        def elapsed() -> float:
            run.seconds = time.monotonic() - started
            return run.seconds / seconds

        def report(share: float, doing: str, curve: Curve = ()) -> None:
            try:
                progress(share, doing, run.curve)
            except PausedError:
                if keeper:
                    keeper.save(run)
                raise
            if keeper and keeper.is_due():
                keeper.save(run)

        if not run.stopped:
            self._steady(training, validation, elapsed, report)
        self._cool_down(finish or training + validation, elapsed, report)
        return {
            "validation_loss": round(run.best, 4),
            "curve": run.curve,
            "stopped": run.stopped,
            "resumed": run.resumed,
            "tokens": run.step * self.batch_tokens,
            "seconds": round(run.seconds, 2),
            "device": self.device.type,
            "precision": str(precision(self.device)).removeprefix("torch."),
        }
