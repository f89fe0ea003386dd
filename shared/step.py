"""The contract of the exported graph, which takes one step of a model and shortlists the next word.

The graph holds only the base's commonest words, as many as its `HEAD` property says. Scoring all the rest would be
most of a step's time, so the caller picks some and passes them in `own_words`, with any of the artist's.
For K lines, H hidden units and V words (the graph's, then those passed):

    token, budget  [K]            the word just written, and the syllables still to come
    h, c           [K, H]         the LSTM's state
    steer          [1 or K, V]    rewards, penalties and masks, which decide the shortlist along with the model
    ADAPTER                       the artist's weights, so that one graph serves every artist of a base

    words          [K, SHORTLIST]
    likelihood     [K, SHORTLIST] the log of each one's chance, unsteered
    distribution   [K, V]         the same for every word
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from shared.arrays import Array
from shared.vocabulary import NO_BUDGET

ADAPTER = ("style", "own_words", "bias", "gates_down", "gates_up", "out_down", "out_up")
BY_ROW = ("token", "budget", "h", "c")
INPUTS = (*BY_ROW, "steer", *ADAPTER)
STATE = ("next_h", "next_c")
OUTPUTS = ("words", "likelihood", *STATE, "distribution")
HEAD = "head"

SHORTLIST = 32
PASSED = 512  # the most words that a step passes in, and
RANK = 16  # the highest rank of an adapter, on the batched graph
MASKED = -1e4

Step = Callable[[Sequence[str], dict[str, Array]], list[Array]]  # the outputs named, given the inputs

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_PROVIDER_OPTIONS = {CPU: {}, CUDA: {"enable_cuda_graph": True, "use_tf32": False}}


def blank_inputs(adapter: dict[str, Array], rows: int) -> dict[str, Array]:
    """For lines that have read nothing, with no budget and no steering."""
    state = np.zeros((rows, len(adapter["out_down"])), np.float32)
    return adapter | {
        "token": np.zeros(rows, np.int64),
        "budget": np.full(rows, NO_BUDGET, np.int64),
        "h": state,
        "c": state.copy(),
        "steer": np.zeros_like(adapter["bias"][None]),
    }


def load_graph(path: Path, provider: str = CPU) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # requests run side by side, and one thread repeats its sums exactly
    options.log_severity_level = 3
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    return onnxruntime.InferenceSession(path, options, providers=[(provider, _PROVIDER_OPTIONS[provider])])
