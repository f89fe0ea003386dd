"""Writes a base's ONNX graphs and an artist's adapter, and checks what ONNX Runtime makes of them against torch."""

import logging
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file

from services.trainer.corpus import Corpus
from services.trainer.network import ANYONE, Adapter, Network
from services.trainer.step_graph import BatchedGraph, StepGraph, head
from shared.arrays import Array
from shared.batching import ROWS, SEATS, Batcher, seated
from shared.errors import InternalError
from shared.models import GRAPHS
from shared.step import (
    ADAPTER,
    BY_ROW,
    CPU,
    HEAD,
    INPUTS,
    MASKED,
    OUTPUTS,
    PASSED,
    RANK,
    STATE,
    blank_inputs,
    load_graph,
)

# The most that a graph's next-word distributions may differ from torch's, as mean total variation distance.
TOLERANCE = {"cuda": 1e-3, "cpu": 0.06}
_ROWS, _STEPS = 4, 48


def adapter_arrays(adapter: Adapter) -> dict[str, Array]:
    """An adapter as it is stored: with one more word, never drawn, so that no array is empty."""
    arrays = {name: value.detach().cpu().numpy() for name, value in adapter.named_parameters()}
    arrays["own_words"] = np.pad(arrays["own_words"], ((0, 1), (0, 0)))
    arrays["bias"] = np.pad(arrays["bias"], (0, 1), constant_values=MASKED)
    return arrays


def load_adapter(base: Network, file: Path) -> Adapter:
    """From a file of `adapter_arrays`, less their word of padding."""
    saved = load_file(file)
    saved |= {name: saved[name][:-1] for name in ("own_words", "bias")}
    adapter = Adapter(base, saved["style"], saved["own_words"], saved["bias"], len(saved["out_up"]))
    adapter.load_state_dict(saved)
    return adapter


def no_adapter(base: Network, rank: int = 2) -> Adapter:
    """An adapter that changes nothing."""
    return Adapter(base, base.styles[ANYONE, None], base.embedding[:0], base.bias, rank)


def adapter_inputs(base: Network, adapter: Adapter, passed: Array | None = None) -> dict[str, Array]:
    """With which a graph scores its own words and the tokens `passed`, or else all the rest."""
    arrays, held = adapter_arrays(adapter), head(base)
    passed = np.arange(held, len(arrays["bias"])) if passed is None else passed
    arrays["own_words"] = np.concatenate([base.embedding.detach().numpy(), arrays["own_words"]])[passed]
    arrays["bias"] = np.concatenate([arrays["bias"][:held], arrays["bias"][passed]])
    return arrays


def _export(graph: StepGraph, feeds: dict[str, Array], axes: dict[str, dict[int, str]], file: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but it keeps axes dynamic
        torch.onnx.export(
            graph,
            tuple(map(torch.from_numpy, feeds.values())),
            file,
            input_names=list(feeds),
            output_names=list(OUTPUTS),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
    exported = onnx.load(file)
    onnx.helper.set_model_props(exported, {HEAD: str(head(graph.base))})
    onnx.save(exported, file)


def _example(base: Network) -> dict[str, Array]:
    return blank_inputs(adapter_inputs(base, no_adapter(base, RANK), np.zeros(PASSED, np.int64)), ROWS)


def export_int8(base: Network, folder: Path) -> None:
    feeds, file = _example(base), folder / GRAPHS["cpu"]
    axes: dict[str, dict[int, str]] = {name: {0: "rows"} for name in (*BY_ROW, *OUTPUTS)}
    axes |= {"steer": {0: "steers", 1: "vocabulary"}, "distribution": {0: "rows", 1: "vocabulary"}}
    axes |= {"bias": {0: "vocabulary"}, "own_words": {0: "own"}}
    axes |= {"gates_down": {1: "rank"}, "gates_up": {0: "rank"}, "out_down": {1: "rank"}, "out_up": {0: "rank"}}
    _export(StepGraph(base), {name: feeds[name] for name in INPUTS}, axes, file)
    logging.disable(logging.WARNING)  # the quantiser's advice on pre-processing
    try:
        quantize_dynamic(
            file,
            file,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


def export_batched(base: Network, folder: Path) -> None:
    feeds = _example(base)
    batched = {name: np.stack([feeds[name]] * SEATS) for name in INPUTS if name not in ADAPTER}
    batched |= {seated(name, seat): feeds[name][None].copy() for name in ADAPTER for seat in range(SEATS)}
    _export(BatchedGraph(base), batched, {}, folder / GRAPHS["cuda"])


@torch.no_grad()
def check_parity(folder: Path, base: Network, adapter: Adapter, text: Corpus) -> dict[str, float]:
    """Runs the graphs in `folder` over real text, beside the network as it was trained. Raises if one strays."""
    batch = next(text.batches(_ROWS, _STEPS, torch.device("cpu")))
    weights, held = adapter.weights(base), np.arange(head(base))
    features, _ = base(weights, batch._replace(styles=torch.zeros_like(batch.styles)), base.blank_state(_ROWS))
    scored = np.union1d(held, batch.tokens)
    expected = (features @ weights.embedding.T + weights.bias)[..., scored].softmax(-1).numpy()
    inputs = adapter_inputs(base, adapter, np.append(scored[len(held) :], -1))  # and the word of padding

    report = {}
    for device, name in GRAPHS.items():
        if device != "cpu" and not (folder / name).exists():  # `lstm-free` is served on the CPU alone
            continue
        session = load_graph(folder / name) if device == "cpu" else Batcher(folder / name, CPU)
        feeds, distances = blank_inputs(inputs, _ROWS), []
        for token, budget, wanted in zip(batch.tokens.numpy(), batch.budgets.numpy(), expected, strict=True):
            feeds |= {"token": scored.searchsorted(token), "budget": budget}
            feeds["h"], feeds["c"], got = session.run([*STATE, "distribution"], feeds)
            distances.append(np.abs(np.exp(got[:, :-1]) - wanted).sum(1) / 2)
        report[name] = distance = float(np.mean(distances))
        if not distance <= TOLERANCE[device]:
            raise InternalError(
                f"{name} differs from the trained model by {distance:.3f} (at most {TOLERANCE[device]} is allowed), "
                "so nothing was saved. Reinstall Sixteen to restore its versions of torch and ONNX Runtime."
            )
    return report
