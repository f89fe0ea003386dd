"""Where a base's steps run: batched on a GPU if ONNX Runtime can use one, or else in int8 on the CPU."""

import functools
from importlib import metadata
from pathlib import Path

import numpy as np
import onnxruntime

from services.generator import metrics
from shared.batching import Batcher
from shared.errors import UnavailableError
from shared.models import GRAPHS
from shared.step import CPU, CUDA, HEAD, Step, load_graph


@functools.cache
def _obstacle() -> str | None:
    """To using a GPU, with its cure."""
    if CUDA not in onnxruntime.get_available_providers():
        overwritten = any(metadata.distributions(name="onnxruntime-gpu"))
        cause = "onnxruntime has overwritten onnxruntime-gpu" if overwritten else "this is ONNX Runtime's CPU build"
        return f"{cause}. Run `scripts/setup gpu`, which leaves onnxruntime-gpu alone in its place"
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


def open_step(base: Path, device: str) -> tuple[Step, int]:
    """Also how many words the graph holds."""
    if provider(device) == CUDA:
        batcher = Batcher(base / GRAPHS["cuda"], CUDA)
        step, session = batcher.run, batcher.session
        if CUDA not in session.get_providers():
            raise UnavailableError(
                "ONNX Runtime could not start on the GPU. See the generator's log, or set SIXTEEN_PROVIDER=cpu."
            )
    else:
        session = load_graph(base / GRAPHS["cpu"])
        step = session.run
    metrics.note_provider(session.get_providers()[0])
    return step, int(session.get_modelmeta().custom_metadata_map[HEAD])
