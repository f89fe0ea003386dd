"""ITG induction on as many pairs as Wu et al. had, and on a tenth of that."""

import dataclasses
import time

import numpy as np
import torch

from bench.harness.bench import Bench
from bench.harness.meters import isolated, peak_mb
from bench.harness.record import Measurement
from bench.rig import expect
from services.trainer.bases import MAX_WORDS
from services.trainer.lexicon import Lexicon
from services.trainer.responses.bitext import Bitext
from services.trainer.responses.induction import Schedule, induce
from shared.catalogues import Catalogues

_PAPERS = 200_000  # pairs, both directions counted


def whole_text(catalogues: Catalogues) -> tuple[Bitext, int]:
    """Of every catalogue, and the size of its vocabulary."""
    vocabulary = Lexicon(catalogues.all_songs()).vocabulary(MAX_WORDS)
    return Bitext.of(catalogues, catalogues.all(), vocabulary), len(vocabulary)


def measure(text: Bitext, words: int) -> list[Measurement]:
    """The targets hold only at the paper's size."""
    started, pairs = time.perf_counter(), 2 * len(text.pairs)
    _, report = induce(text, words, torch.device("cpu"), Schedule())
    seconds, full = time.perf_counter() - started, pairs == _PAPERS
    *_, before, last = report["likelihood"]
    note = f"{len(report['likelihood'])} passes, the last gaining {last - before:.4f} nats"
    name, kept = f"ITG induction, {pairs:,} pairs", 100 * report["pairs"] / report["selected_pairs"]
    expect(last - before < Schedule.tolerance, f"EM converged ({note})")
    target = 600 if full else None
    return [
        Measurement(name, seconds, at_most=target, peak_mb=peak_mb(), series="ITG induction", size=pairs, note=note),
        Measurement(f"{name}: kept", kept, "%", at_least=95 if full else None),
    ]


def run(bench: Bench) -> None:
    """The pairs are drawn from all that ingest selected, however long their lines. A small corpus gives all it has."""
    text, words = isolated(whole_text, Catalogues(bench.lyrics.store))
    pairs = np.random.default_rng(0).permutation(text.pairs)[: _PAPERS // 2]
    for count in (len(pairs) // 10, len(pairs)):
        with bench.measuring(f"ITG induction, {2 * count:,} pairs"):
            for row in isolated(measure, dataclasses.replace(text, pairs=pairs[:count]), words):
                bench.add(row)
