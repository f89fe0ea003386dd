"""Trains and decodes on a GPU, and checks the results against a baseline's. Needs no broker and no Celery.

python -m bench.gpu [LYRICS_FOLDER]
"""

import argparse
import contextlib
import functools
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from bench.eager import eager_step, stepped_by, time_verses, verse
from bench.itg import whole_text
from bench.training import Race
from services.generator.runtime import open_step
from services.generator.voice import Voice, Voices
from services.ingest.pipeline import ingest_folder
from services.trainer.hardware import choose_device, precision
from services.trainer.responses.induction import Schedule, induce
from services.trainer.training import Trainer
from shared.batching import SEATS
from shared.catalogues import Catalogues, Song
from shared.errors import SixteenError, UnavailableError
from shared.models import Models
from shared.progress import Curve, PausedError
from shared.store import Store
from shared.text import Verse

CPU = torch.device("cpu")
_ROUNDS = 4  # times that each seed is asked for under load
MIN_SAME_LINES = 0.9  # rounding may tip a draw, and the rest of that verse then differs
MAX_GRAMMAR_GAP = 1e-6  # in nats a word, and as a share of the counts. Both devices work in float64


def compare_training(songs: list[Song], gpu: torch.device, seconds: float) -> bool:
    """Against the stock loop on the same GPU."""
    race = Race(songs)
    ours, stock = race.run(gpu, seconds)
    print(f"\nTraining from nothing: {len(race.training):,} tokens, {race.network.shape.words:,} words")
    for name, course in ((f"Sixteen, {precision(gpu)}", ours), ("the stock loop", stock)):
        print(
            f"  {name:24} {course.tokens_per_second:>9,.0f} tokens/s; best loss {course.best:.3f} in "
            f"{course.curve[-1][0]:.0f} s; at the stock loop's best after {course.reaches(stock.best):.1f} s"
        )
    print(f"  {ours.tokens_per_second / stock.tokens_per_second:.1f} times the stock loop's speed")
    return ours.best <= stock.best


def compare_induction(store: Store, gpu: torch.device, pairs: int) -> bool:
    """By batch EM, whose result does not depend on how each device divides the pairs."""
    text, words = whole_text(Catalogues(store))
    schedule = Schedule(incremental=False, max_passes=3, most_pairs=pairs // 2, least_count=0)
    (ours, on_gpu), (theirs, on_cpu) = (induce(text, words, device, schedule) for device in (gpu, CPU))
    print(f"\nITG induction: {len(on_cpu['likelihood'])} passes over {on_cpu['pairs']:,} pairs")
    for run in (on_gpu, on_cpu):
        curve, rate = run["likelihood"], run["pairs"] * len(run["likelihood"]) / run["seconds"]
        print(f"  {run['device']:4} likelihood {curve[0]:.6f} -> {curve[-1]:.6f}  {rate:>9,.0f} pairs/s")
    moved = abs(ours.lexical - theirs.lexical).sum() + abs(ours.singletons - theirs.singletons).sum()
    gaps = abs(on_gpu["likelihood"][-1] - on_cpu["likelihood"][-1]), moved / theirs.total()
    print(f"  The likelihoods differ by {gaps[0]:.1e}, and the counts by {gaps[1]:.1e} of their sum")
    return all(gap <= MAX_GRAMMAR_GAP for gap in gaps)


def decode(voice: Voice, name: str, count: int, clients: int = 0) -> tuple[list[Verse], bool]:
    """The verses of some seeds, one at a time, and whether so many `clients` at once get the same."""
    seconds, verses = time_verses(voice, count)
    row, steady = f"  {name:30} {1000 * seconds:5.0f} ms a verse", True
    if clients:
        with ThreadPoolExecutor(clients) as pool:
            started = time.perf_counter()
            crowded = list(pool.map(functools.partial(verse, voice), [*range(count)] * _ROUNDS))
        rate, steady = len(crowded) / (time.perf_counter() - started), crowded == verses * _ROUNDS
        row += f"; {clients} at once, {rate:.1f} a second and {'the same' if steady else 'OTHER'} verses"
    print(row)
    return verses, steady


def train(store: Store, gpu: torch.device, minutes: float, artist: str) -> bool:
    """As `sixteen train` does, which checks each export against torch. The artist's is stopped once, and goes on."""

    def stop(share: float, doing: str, curve: Curve = ()) -> None:
        if curve:
            raise PausedError

    base = Trainer(store, gpu.type).train_base(minutes)["base"]
    with contextlib.suppress(PausedError):
        Trainer(store, gpu.type, "job").train_artist(artist, minutes, stop)
    [model] = Trainer(store, gpu.type, "job").train_artist(artist, minutes)["models"]
    Models(store).promote(artist, model["version"])
    print("\nThe whole trainer")
    for name, manifest in (("base", base), ("artist", model)):
        run, parity = manifest["training"], ", ".join(f"{g} {gap:.1e}" for g, gap in manifest["parity"].items())
        print(f"  {name:6} {run['tokens']:,} tokens in {run['seconds']} s, loss {run['validation_loss']}; {parity}")
    print(f"  The artist's went on from its checkpoint at step {model['training']['resumed']}")
    return bool(model["training"]["resumed"])


def compare_decoding(voice: Voice, gpu: torch.device, count: int) -> bool:
    """The same seeds on each device."""
    print(f"\nDecoding: {count} verses of 16 lines")
    folder = voice.models.base_folder(voice.manifest["base"])
    decode(stepped_by(voice, open_step(folder, "cpu")[0]), "ONNX Runtime, CPU, int8", count)
    reference, _ = decode(stepped_by(voice, eager_step(voice, CPU)), "torch, CPU", count)
    on_gpu, steady = [decode(stepped_by(voice, eager_step(voice, gpu)), f"torch, {gpu.type}", count)[0]], True
    try:
        batched = open_step(folder, "cuda")[0]
    except UnavailableError as error:
        print(f"  NOT RUN: ONNX Runtime on the GPU. {error}")
    else:
        verses, steady = decode(stepped_by(voice, batched), "ONNX Runtime, CUDA, batched", count, SEATS)
        on_gpu.append(verses)

    pairs = [pair for verses in on_gpu for pair in zip(reference, verses, strict=True)]
    same = statistics.mean(ours[0] == theirs[0] for ours, theirs in pairs)
    whole = statistics.mean(ours == theirs for ours, theirs in pairs)
    print(f"  Same as torch's on the CPU: {same:.0%} of first lines, {whole:.0%} of whole verses")
    return steady and same >= MIN_SAME_LINES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lyrics", nargs="?", type=Path, default=Path("sixteen/sample"))
    parser.add_argument("--seconds", type=float, default=24, help="for the stock loop. Ours has a third of that")
    parser.add_argument("--minutes", type=float, default=1, help="for each run of the whole trainer")
    parser.add_argument("--pairs", type=int, default=40_000, help="of the comparison of ITG induction")
    parser.add_argument("--verses", type=int, default=20)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="cpu rehearses without a GPU")
    arguments = parser.parse_args()
    gpu = choose_device(arguments.device)
    name = torch.cuda.get_device_name() if gpu.type == "cuda" else "NO GPU"
    print(f"{name}; {torch.get_num_threads()} CPU threads; torch {torch.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder))
        songs = ingest_folder(store, arguments.lyrics)
        artist = max(Catalogues(store).all(), key=lambda catalogue: catalogue["words"])["artist"]
        checks = {
            "training": compare_training(songs, gpu, arguments.seconds),
            "induction": compare_induction(store, gpu, arguments.pairs),
            "resuming": train(store, gpu, arguments.minutes, artist),
            "decoding": compare_decoding(Voices(store).promoted(artist), gpu, arguments.verses),
        }
    if failed := [check for check, passed in checks.items() if not passed]:
        sys.exit(f"\nFAILED: {' and '.join(failed)} on {gpu.type}.")
    print(f"\nPassed on {gpu.type}.")


if __name__ == "__main__":
    try:
        main()
    except SixteenError as error:
        sys.exit(str(error))
