"""The baseline for decoding speed: the same search, with each step taken by eager torch in float32."""

import copy
import dataclasses
import statistics
import time
from collections.abc import Sequence

import torch

from services.generator.voice import Voice
from services.generator.writing import write_verses
from services.trainer.bases import load_base
from services.trainer.step_graph import StepGraph
from shared.coefficients import Array
from shared.options import WriteOptions
from shared.step import INPUTS, OUTPUTS, Step
from shared.store import read_manifest
from shared.text import Verse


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
