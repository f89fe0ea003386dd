"""On a GPU, launching a training step's hundreds of small kernels takes longer than running them."""

from collections.abc import Callable

import torch

from services.trainer.network import Batch

_REHEARSALS = 3  # cuDNN and the optimiser set up their state in the first steps


class Replayed:
    """Records `step` as a CUDA graph and replays it. The step must keep all its state in tensors, in place."""

    def __init__(self, step: Callable[[Batch], None]) -> None:
        self._step, self._calls = step, 0
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self, batch: Batch) -> None:
        self._calls += 1
        if self._calls <= _REHEARSALS:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                self._step(batch)
            torch.cuda.synchronize()
            return
        if self._calls == _REHEARSALS + 1:
            self._batch = Batch(*(column.clone() for column in batch))
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._step(self._batch)
        for recorded, column in zip(self._batch, batch, strict=True):
            recorded.copy_(column)
        self._graph.replay()
