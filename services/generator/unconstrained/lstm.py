"""Potash et al.'s LSTM on ONNX Runtime, by the same step as `lstm`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from shared.arrays import Array
from shared.models import GRAPHS, WEIGHTS
from shared.step import STATE, blank_inputs, load_graph


class FreeLSTM:
    def __init__(self, folder: Path) -> None:
        self.session, self.adapter = load_graph(folder / GRAPHS["cpu"]), load_file(folder / WEIGHTS)


class Reading:
    """The state of one verse."""

    def __init__(self, model: FreeLSTM) -> None:
        self._session, self._inputs, self._read = model.session, blank_inputs(model.adapter, rows=1), 0

    def chances(self, history: list[int]) -> Iterator[Array]:
        """Of the next token. `history` has grown since the last call."""
        inputs = self._inputs
        for token in history[self._read :]:
            inputs["token"][0] = token
            inputs["h"], inputs["c"], logs = self._session.run([*STATE, "distribution"], inputs)
        self._read = len(history)
        yield np.exp(logs[0].astype(np.float64))
