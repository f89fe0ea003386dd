"""ITG induction on as many pairs as Wu et al. had: time, pairs kept, likelihood by pass and peak memory.

python -m bench.itg RAP_CORPUS WORK_FOLDER [--pairs N]
"""

import argparse
import dataclasses
import json
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch

from services.ingest.pipeline import ingest_folder
from services.trainer.bases import MAX_WORDS
from services.trainer.hardware import choose_device
from services.trainer.lexicon import Lexicon
from services.trainer.responses.bitext import Bitext
from services.trainer.responses.induction import Schedule, induce
from shared.catalogues import Catalogues
from shared.store import Json, Store


def whole_text(catalogues: Catalogues) -> tuple[Bitext, int]:
    """Of every catalogue, and the size of its vocabulary."""
    songs = (song for row in catalogues.all() for song in catalogues.songs(row["artist"], row["version"]))
    vocabulary = Lexicon(songs).vocabulary(MAX_WORDS)
    return Bitext.of(catalogues, catalogues.all(), vocabulary), len(vocabulary)


def prepare(rap: Path, work: Path, pairs: int) -> tuple[Bitext, int]:
    """The pairs are drawn from all that ingest selected, however long their lines."""
    catalogues = Catalogues(Store(work / "corpus"))
    if not catalogues.all():
        ingest_folder(catalogues.store, rap)
    text, words = whole_text(catalogues)
    return dataclasses.replace(text, pairs=np.random.default_rng(0).permutation(text.pairs)[: pairs // 2]), words


def measure(text: Bitext, words: int, device: str) -> Json:
    started = time.process_time()
    counts, report = induce(text, words, choose_device(device), Schedule())
    return report | {
        "likelihood": [round(nats, 4) for nats in report["likelihood"]],
        "kept": round(report["pairs"] / report["selected_pairs"], 4),
        "lexical_rules": counts.lexical.nnz,
        "threads": torch.get_num_threads(),
        "cpu_seconds": round(time.process_time() - started, 1),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rap", type=Path)
    parser.add_argument("work", type=Path, help="keeps the ingested corpus for the next run")
    parser.add_argument("--pairs", type=int, default=200_000, help="both directions counted, as the paper does")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    arguments = parser.parse_args()
    # Each step has a process of its own, so that the peak is the induction's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        text, words = pool.submit(prepare, arguments.rap, arguments.work, arguments.pairs).result()
        if 2 * len(text.pairs) < arguments.pairs - 1:
            sys.exit(f"The corpus has only {2 * len(text.pairs):,} pairs. Ask for that many with --pairs.")
        print(json.dumps(pool.submit(measure, text, words, arguments.device).result()))


if __name__ == "__main__":
    main()
