"""The baseline for decoding speed: the same search, with each step taken by eager torch in float32."""

import copy
import dataclasses
import os
import statistics
import time
from collections.abc import Sequence

import torch

from bench.harness.bench import Bench
from bench.harness.meters import clock, isolated
from bench.harness.record import Measurement, comparison
from services.generator.voice import Voice, Voices
from services.generator.writing import write_verses
from services.trainer.bases import load_base
from services.trainer.step_graph import StepGraph
from shared.arrays import Array
from shared.options import WriteOptions
from shared.step import INPUTS, OUTPUTS, Step
from shared.store import Store, read_manifest
from shared.text import Verse

_VERSES = 20


def eager_step(voice: Voice, device: torch.device) -> Step:
    folder = voice.models.base_folder(voice.manifest["base"])
    graph = StepGraph(load_base(folder, read_manifest(folder)).network).to(device)

    @torch.inference_mode()
    def step(names: Sequence[str], feeds: dict[str, Array]) -> list[Array]:
        outputs = graph(*(torch.as_tensor(feeds[name], device=device) for name in INPUTS))
        return [outputs[OUTPUTS.index(name)].cpu().numpy() for name in names]

    return step


def stepped_by(voice: Voice, step: Step) -> Voice:
    voice = copy.copy(voice)
    voice.base = dataclasses.replace(voice.base, step=step)
    return voice


def verse(voice: Voice, seed: int) -> Verse:
    return list(write_verses(voice, WriteOptions(seed=seed))[0]["lines"])


def time_verses(voice: Voice, count: int) -> tuple[float, list[Verse]]:
    """The median seconds that a verse takes, and the verses, by seed."""
    verse(voice, count)
    verses, seconds = [], []
    for seed in range(count):
        started = time.perf_counter()
        verses.append(verse(voice, seed))
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), verses


def measure(store: Store, artist: str) -> list[Measurement]:
    """torch gets one thread or all, whichever is faster."""
    voice, eager = Voices(store).promoted(artist), []
    for threads in {1, os.cpu_count() or 1}:
        torch.set_num_threads(threads)
        eager.append((time_verses(stepped_by(voice, eager_step(voice, torch.device("cpu"))), _VERSES)[0], threads))
    seconds, threads = min(eager)
    return [
        Measurement("The decoder alone", time_verses(voice, _VERSES)[0], runs=_VERSES),
        Measurement("The same on eager torch", seconds, runs=_VERSES, note=f"at its best, on {threads} of the cores"),
    ]


def run(bench: Bench) -> None:
    """Ours is scored, and goes through the gateway. The baseline is spared both."""
    bench.serving()
    ours = statistics.median(clock(lambda: bench.ask("/v1/verses"), 40))
    for row in (rows := isolated(measure, Store(bench.rig.home / "store"), bench.artist)):
        bench.add(row)
    name = "A 16-line verse, against eager torch"
    bench.add(comparison(name, ours, "the same decoder on eager torch", rows[-1].value or 0, at_least=2))
