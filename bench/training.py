"""Our training loop against the stock one, from nothing: tokens a second, and the time to the same loss."""

import services.trainer  # noqa: F401  (which sets how torch's threads wait, as it does in the worker)

# isort: split
import copy
import dataclasses
import math
import time
from collections.abc import Callable, Iterator

import torch

from bench.harness.bench import Bench
from bench.harness.meters import isolated, peak_mb
from bench.harness.record import Measurement, comparison
from bench.stock_loop import StockLoop
from services.trainer.bases import MAX_WORDS, base_recipe, untrained
from services.trainer.corpus import Corpus, hold_out
from services.trainer.fitting import Fitter, validation_loss
from services.trainer.lexicon import Lexicon
from shared.catalogues import Catalogues, Song

_STOCK = "the stock loop"
_SECONDS = 180  # for the stock loop. Ours has a third of that
_CHECKS = 12
_VALIDATION_TOKENS = 10_000
_WARM_UP = 5  # steps


@dataclasses.dataclass(frozen=True)
class Course:
    tokens_per_second: float
    curve: list[list[float]]  # [seconds, validation loss]

    @property
    def best(self) -> float:
        return min(loss for _, loss in self.curve)

    def reaches(self, wanted: float) -> float:
        """The seconds until its first check at or under that loss."""
        return next((seconds for seconds, loss in self.curve if loss <= wanted), math.inf)


def _course(steps: Iterator[None], loss: Callable[[], float], tokens: int, seconds: float, gpu: bool) -> Course:
    """`tokens` are a step's. The clock stops for each check."""

    def now() -> float:
        if gpu:
            torch.cuda.synchronize()
        return time.perf_counter()

    for _ in range(_WARM_UP):
        next(steps)
    spent, taken, curve = 0.0, 0, []
    for check in range(1, _CHECKS + 1):
        started = now()
        while spent + time.perf_counter() - started < seconds * check / _CHECKS:
            next(steps)
            taken += 1
        spent += now() - started
        curve.append([round(spent, 2), round(loss(), 4)])
    return Course(taken * tokens / spent, curve)


class Race:
    """Both loops read the same batches, at the same steady rate. Ours does without its warm start and its cool-down."""

    def __init__(self, songs: list[Song]) -> None:
        base = untrained(songs, Lexicon(songs).vocabulary(MAX_WORDS))
        self.network = base.network
        self.training, validation = (Corpus.of(side, base.vocabulary, base.styles) for side in hold_out(songs))
        self.unseen = validation.for_validation(_VALIDATION_TOKENS)

    def run(self, device: torch.device, seconds: float) -> tuple[Course, Course]:
        """Ours, and the stock loop's."""
        network, recipe = copy.deepcopy(self.network).to(device), base_recipe(len(self.training), device)
        fitter, stock = Fitter(network, network, network.weights, recipe), StockLoop(network.shape, recipe, device)
        tokens, gpu = fitter.batch_tokens, device.type == "cuda"

        def loss() -> float:
            return validation_loss(network, network.weights(), self.unseen)

        return (
            _course(fitter.steps(self.training), loss, tokens, seconds / 3, gpu),
            _course(stock.steps(self.training), lambda: stock.validation_loss(self.unseen), tokens, seconds, gpu),
        )


def measure(catalogues: Catalogues) -> list[Measurement]:
    ours, stock = Race(catalogues.all_songs()).run(torch.device("cpu"), _SECONDS)
    threads, curves = f"{torch.get_num_threads()} threads", {"Sixteen": ours.curve, _STOCK: stock.curve}
    name, times = "Training to the stock loop's best loss", (ours.reaches(stock.best), stock.reaches(stock.best))
    return [
        Measurement("Training a base", ours.tokens_per_second, "tokens a second", at_least=30_000, note=threads),
        Measurement("The stock loop", stock.tokens_per_second, "tokens a second", peak_mb=peak_mb()),
        comparison(name, times[0], _STOCK, times[1], at_least=3, curves=curves)
        if math.isfinite(times[0])
        else Measurement(name, at_least=3, curves=curves, note="not reached in a third of its time"),
    ]


def run(bench: Bench) -> None:
    for row in isolated(measure, Catalogues(bench.lyrics.store)):
        bench.add(row)
