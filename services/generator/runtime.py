"""Where a base's steps run: batched on a GPU if ONNX Runtime can use one, or else in int8 on the CPU."""

import functools
import logging
from importlib import metadata
from pathlib import Path

import numpy as np
import onnxruntime

from services.generator import metrics
from shared.batching import Batcher
from shared.errors import UnavailableError
from shared.models import GRAPHS
from shared.step import CPU, CUDA, HEAD, Step, load_graph

log = logging.getLogger(__name__)


@functools.cache
def _obstacle() -> str | None:
    """To using a GPU, with its cure."""
    if CUDA not in onnxruntime.get_available_providers():
        overwritten = any(metadata.distributions(name="onnxruntime-gpu"))
        cause = "onnxruntime has overwritten onnxruntime-gpu" if overwritten else "this is ONNX Runtime's CPU build"
        return f"{cause}. Run `scripts/setup gpu`, which installs onnxruntime-gpu in its place"
    onnxruntime.preload_dlls()
    try:  # CUDA is listed as available even where it cannot start
        onnxruntime.OrtValue.ortvalue_from_shape_and_type([1], np.float32, "cuda")
    except Exception:
        return "onnxruntime-gpu finds no GPU with a driver for CUDA 13. Check `nvidia-smi`"
    return None


def provider(device: str) -> str:
    """For a value of SIXTEEN_PROVIDER."""
    obstacle = device == "cpu" or _obstacle()
    if obstacle and device == "cuda":
        raise UnavailableError(f"SIXTEEN_PROVIDER is cuda, but {obstacle}, or unset SIXTEEN_PROVIDER.")
    return CPU if obstacle else CUDA


def _on_gpu(base: Path, device: str) -> Batcher | None:
    if provider(device) == CPU:
        return None
    try:
        if CUDA in (batcher := Batcher(base / GRAPHS["cuda"], CUDA)).session.get_providers():
            return batcher
        problem = "ONNX Runtime fell back to the CPU"
    except Exception as error:
        problem = str(error)
    if device == "cuda":
        raise UnavailableError(f"SIXTEEN_PROVIDER is cuda, but the model cannot start on the GPU: {problem}")
    log.error("The model cannot start on the GPU, and runs on the CPU: %s", problem)
    return None


def open_step(base: Path, device: str) -> tuple[Step, int]:
    """Also how many words the graph holds."""
    batcher = _on_gpu(base, device)
    session = batcher.session if batcher else load_graph(base / GRAPHS["cpu"])
    metrics.note_provider(session.get_providers()[0])
    return (batcher or session).run, int(session.get_modelmeta().custom_metadata_map[HEAD])
