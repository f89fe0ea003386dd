import dataclasses
import functools

import pytest

from services.trainer.network import Shape
from services.trainer.unconstrained import lstm


@pytest.fixture(scope="module")
def small_lstm():
    """`lstm-free` at a size that learns something in a second."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lstm, "Shape", functools.partial(Shape, width=16, hidden=32))
        patch.setattr(lstm, "RECIPE", dataclasses.replace(lstm.RECIPE, rate=0.05, max_epochs=1))
        yield
