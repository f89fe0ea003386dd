"""A fit's state, to and from a checkpoint."""

import dataclasses
import hashlib
import math
import time

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from shared.checkpoints import Checkpoints
from shared.settings import settings

_LEARNER, _KEPT, _OPTIMIZER = "learner.safetensors", "kept.safetensors", "optimizer.safetensors"


@dataclasses.dataclass
class Run:
    """How far a fit has come."""

    step: int = 0
    rate: float = 1.0  # as a share of the recipe's
    seconds: float = 0.0
    best: float = math.inf
    best_step: int = 0
    kept: dict[str, Tensor] = dataclasses.field(default_factory=dict)  # the weights at `best_step`
    stale: int = 0
    curve: list[tuple[int, float]] = dataclasses.field(default_factory=list)
    stopped: str = ""  # why the steady phase ended
    cooling_step: int = 0  # where the cool-down began
    cooling_share: float = 1.0  # of the time, that was left then
    resumed: list[int] = dataclasses.field(default_factory=list)  # the steps that it went on from


def _on_cpu(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: value.detach().cpu().contiguous() for name, value in tensors.items()}


class Keeper:
    """`inputs` are all that the fit depends on, so that a checkpoint of any other is never taken up."""

    def __init__(
        self, checkpoints: Checkpoints, learner: nn.Module, optimizer: torch.optim.Optimizer, inputs: list[bytes]
    ) -> None:
        self._checkpoints, self._learner, self._optimizer = checkpoints, learner, optimizer
        self._work = hashlib.sha256(b"".join(inputs)).hexdigest()[:16]
        self._saved = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self._saved >= settings().checkpoint_seconds

    def save(self, run: Run) -> None:
        state = self._optimizer.state_dict()["state"]
        moments = {f"{index}.{name}": value for index, values in state.items() for name, value in values.items()}
        with self._checkpoints.saving(self._work, {"run": vars(run) | {"kept": {}}}) as folder:
            for file, tensors in ((_LEARNER, self._learner.state_dict()), (_KEPT, run.kept), (_OPTIMIZER, moments)):
                save_file(_on_cpu(tensors), folder / file)
        self._saved = time.monotonic()

    def resume(self) -> Run:
        """Where there is no checkpoint, a run that has not begun."""
        if not (found := self._checkpoints.latest(self._work)):
            return Run()
        manifest, folder = found
        self._learner.load_state_dict(load_file(folder / _LEARNER))
        state: dict[int, dict[str, Tensor]] = {}
        for key, value in load_file(folder / _OPTIMIZER).items():
            index, name = key.split(".")
            state.setdefault(int(index), {})[name] = value
        rates = [group["lr"] for group in self._optimizer.param_groups]
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
            group["lr"] = rate  # the tensor that the fit changes in place, and not a copy of it
        run = Run(**manifest["run"] | {"kept": load_file(folder / _KEPT)})
        run.resumed.append(run.step)
        return run
