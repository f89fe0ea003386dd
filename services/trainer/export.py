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
from services.trainer.step_graph import StepGraph, head
from shared.coefficients import Array
from shared.errors import InternalError
from shared.models import GRAPHS
from shared.step import HEAD, INPUTS, MASKED, OUTPUTS, blank_inputs, load_graph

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


def no_adapter(base: Network) -> Adapter:
    """An adapter that changes nothing."""
    return Adapter(base, base.styles[ANYONE, None], base.embedding[:0], base.bias, rank=2)


def adapter_inputs(base: Network, adapter: Adapter, held: int) -> dict[str, Array]:
    """With which a graph that holds the first `held` words scores them all."""
    arrays = adapter_arrays(adapter)
    arrays["own_words"] = np.concatenate([base.embedding[held:].detach().numpy(), arrays["own_words"]])
    return arrays


def export_graphs(base: Network, folder: Path) -> None:
    feeds = blank_inputs(adapter_inputs(base, no_adapter(base), head(base)), _ROWS)
    axes: dict[str, dict[int, str]] = {name: {0: "rows"} for name in ("token", "budget", "h", "c", *OUTPUTS)}
    axes |= {"steer": {0: "steers", 1: "vocabulary"}, "distribution": {0: "rows", 1: "vocabulary"}}
    axes |= {"bias": {0: "vocabulary"}, "own_words": {0: "own"}}
    axes |= {"gates_down": {1: "rank"}, "gates_up": {0: "rank"}, "out_down": {1: "rank"}, "out_up": {0: "rank"}}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but it keeps axes dynamic
        torch.onnx.export(
            StepGraph(base),
            tuple(torch.from_numpy(feeds[name]) for name in INPUTS),
            folder / GRAPHS["cuda"],
            input_names=list(INPUTS),
            output_names=list(OUTPUTS),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
    graph = onnx.load(folder / GRAPHS["cuda"])
    onnx.helper.set_model_props(graph, {HEAD: str(head(base))})
    onnx.save(graph, folder / GRAPHS["cuda"])
    logging.disable(logging.WARNING)  # the quantiser's advice on pre-processing
    try:
        quantize_dynamic(
            folder / GRAPHS["cuda"],
            folder / GRAPHS["cpu"],
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


@torch.no_grad()
def check_parity(folder: Path, base: Network, adapter: Adapter, text: Corpus) -> dict[str, float]:
    """Runs both graphs in `folder` over real text, beside the network as it was trained. Raises if one strays."""
    batch = next(text.batches(_ROWS, _STEPS, torch.device("cpu")))
    weights = adapter.weights(base)
    features, _ = base(weights, batch._replace(styles=torch.zeros_like(batch.styles)), base.blank_state(_ROWS))
    expected = (features @ weights.embedding.T + weights.bias).softmax(-1).numpy()

    report = {}
    for device, name in GRAPHS.items():
        session, distances = load_graph(folder / name), []
        held = session.get_modelmeta().custom_metadata_map.get(HEAD, base.shape.words)  # an early graph holds them all
        feeds = blank_inputs(adapter_inputs(base, adapter, int(held)), _ROWS)
        for token, budget, wanted in zip(batch.tokens.numpy(), batch.budgets.numpy(), expected, strict=True):
            feeds |= {"token": token, "budget": budget}
            feeds["h"], feeds["c"], got = session.run(["next_h", "next_c", "distribution"], feeds)
            distances.append(np.abs(np.exp(got[:, :-1]) - wanted).sum(1) / 2)
        report[name] = distance = float(np.mean(distances))
        if not distance <= TOLERANCE[device]:
            raise InternalError(
                f"{name} differs from the trained model by {distance:.3f} (at most {TOLERANCE[device]} is allowed), "
                "so nothing was saved. Reinstall Sixteen to restore its versions of torch and ONNX Runtime."
            )
    return report
