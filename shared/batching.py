"""Runs the steps of several requests as one, on the batched graph. `shared.step` has the contract of each.

The graph has `SEATS` seats of `ROWS` lines, whether or not they are taken. So it does the same sums for a request
whoever sits beside it, a seed gives the same verse under any load, and CUDA can replay it as one recorded launch.
Its buffers stay on the device, bound once. A seat's adapter is sent again only when it changes.
"""

import dataclasses
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from onnxruntime import OrtValue

from shared.arrays import Array
from shared.step import ADAPTER, BY_ROW, CUDA, MASKED, load_graph

SEATS, ROWS = 8, 8
_PADDING = {"bias": MASKED, "steer": -1e9}  # so that no word of padding is on a shortlist. All else is padded with 0
_TYPES = {"tensor(float)": np.float32, "tensor(int64)": np.int64}
_REHEARSALS = 3  # runs, within which ONNX Runtime records its launches
# One thread for all graphs: while CUDA records one, it takes no other call.
_DEVICE = ThreadPoolExecutor(1, "device")


def seated(name: str, seat: int) -> str:
    """The name of one seat's part of an adapter."""
    return f"{name}_{seat}"


def _fill(buffer: Array, values: Array, name: str) -> None:
    buffer.fill(_PADDING.get(name, 0))
    buffer[tuple(map(slice, values.shape))] = values


@dataclasses.dataclass
class _Piece:
    """As much of a step as one seat holds."""

    names: Sequence[str]
    feeds: dict[str, Array]
    outputs: Future[list[Array]] = dataclasses.field(default_factory=Future)


class Batcher:
    """Stands in for a session, and may be run from many threads at once."""

    def __init__(self, path: Path, provider: str) -> None:
        self._waiting: deque[_Piece] = deque()
        self._held: dict[int, dict[str, Array]] = {seat: {} for seat in range(SEATS)}  # the longest unused first
        _DEVICE.submit(self._bind, path, provider).result()

    def _bind(self, path: Path, provider: str) -> None:
        self.session = session = load_graph(path, provider)
        self._binding, self._staged, self._bound = session.io_binding(), {}, {}
        device = "cuda" if CUDA in session.get_providers() else "cpu"
        for ports, bind in (
            (session.get_inputs(), self._binding.bind_ortvalue_input),
            (session.get_outputs(), self._binding.bind_ortvalue_output),
        ):
            for port in ports:
                self._staged[port.name] = np.zeros(port.shape, _TYPES[port.type])
                self._bound[port.name] = OrtValue.ortvalue_from_numpy(self._staged[port.name].copy(), device)
                bind(port.name, self._bound[port.name])
        for _ in range(_REHEARSALS):
            session.run_with_iobinding(self._binding)

    def run(self, names: Sequence[str], feeds: dict[str, Array]) -> list[Array]:
        """A seat has one `steer`, so lines that are steered apart sit apart."""
        by_row, size = (BY_ROW, ROWS) if len(feeds["steer"]) == 1 else ((*BY_ROW, "steer"), 1)
        pieces = [
            _Piece(names, feeds | {name: feeds[name][start : start + size] for name in by_row})
            for start in range(0, len(feeds["token"]), size)
        ]
        self._waiting.extend(pieces)
        _DEVICE.submit(self._serve)
        return [np.concatenate(parts) for parts in zip(*(piece.outputs.result() for piece in pieces), strict=True)]

    def _serve(self) -> None:
        while self._waiting:
            pieces = [self._waiting.popleft() for _ in range(min(SEATS, len(self._waiting)))]
            try:
                results = self._step(pieces)
            except Exception as error:
                for piece in pieces:
                    piece.outputs.set_exception(error)
            else:
                for piece, outputs in zip(pieces, results, strict=True):
                    piece.outputs.set_result(outputs)

    def _seat(self, feeds: dict[str, Array], taken: list[int]) -> int:
        """The seat that already has these words, or else the longest unused."""
        free = [seat for seat in self._held if seat not in taken]
        seat = next((seat for seat in free if self._held[seat].get("own_words") is feeds["own_words"]), free[0])
        held = self._held[seat] = self._held.pop(seat)
        for name in ADAPTER:
            if held.get(name) is not feeds[name]:
                port = seated(name, seat)
                _fill(self._staged[port][0], feeds[name], name)
                self._bound[port].update_inplace(self._staged[port])
                held[name] = feeds[name]
        return seat

    def _step(self, pieces: list[_Piece]) -> list[list[Array]]:
        seats: list[int] = []
        for piece in pieces:
            seats.append(self._seat(piece.feeds, seats))
        for name in (*BY_ROW, "steer"):
            for piece, seat in zip(pieces, seats, strict=True):
                _fill(self._staged[name][seat], piece.feeds[name], name)
            self._bound[name].update_inplace(self._staged[name])
        self.session.run_with_iobinding(self._binding)
        outputs = {name: self._bound[name].numpy() for name in {name for piece in pieces for name in piece.names}}
        return [
            [_own(outputs[name][seat], name, piece.feeds) for name in piece.names]
            for piece, seat in zip(pieces, seats, strict=True)
        ]


def _own(output: Array, name: str, feeds: dict[str, Array]) -> Array:
    """Without the padding, and no longer part of a buffer that the next step writes."""
    return output[: len(feeds["token"]), : len(feeds["bias"]) if name == "distribution" else None].copy()
