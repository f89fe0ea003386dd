"""The GPU's way of serving, on the CPU's provider. `python -m bench.gpu` runs it on CUDA."""

import copy
import dataclasses
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest

from services.generator import runtime
from services.generator.lstm.palette import Palette
from shared.batching import ROWS, SEATS, Batcher
from shared.errors import UnavailableError
from shared.models import GRAPHS
from shared.step import CPU, CUDA, OUTPUTS, SHORTLIST


@pytest.fixture(scope="module")
def batcher(voice):
    return Batcher(voice.models.base_folder(voice.manifest["base"]) / GRAPHS["cuda"], CPU)


@pytest.fixture(scope="module")
def batched(voice, batcher):
    voice = copy.copy(voice)
    voice.base = dataclasses.replace(voice.base, step=batcher.run)
    return voice


def step_of(voice, seed, rows, steers):
    """With a palette and a style of its own."""
    rng, voice = np.random.default_rng(seed), copy.copy(voice)
    voice.adapter = voice.adapter | {"style": rng.normal(0, 0.3, voice.adapter["style"].shape).astype(np.float32)}
    palette = Palette(voice, rng.integers(voice.base.head, voice.size, 10 + 30 * (seed % 14)))
    words = len(palette.tokens)
    h, c, steer = (
        rng.normal(0, 0.3, shape).astype(np.float32) for shape in [(rows, voice.hidden)] * 2 + [(steers, words)]
    )
    columns, budget = rng.integers(words - 20, words, rows), rng.integers(0, 12, rows)
    return lambda: palette.step(OUTPUTS, columns, budget, h, c, 20 * steer), 20 * steer


@pytest.mark.parametrize(("rows", "steers"), [(1, 1), (ROWS, 1), (ROWS * SEATS + 3, 1), (SEATS + 1, SEATS + 1)])
def test_a_batched_step_is_the_plain_one(voice, batched, rows, steers):
    step, steer = step_of(batched, 1, rows, steers)
    words, likelihood, h, _, every = step()
    _, _, plain_h, _, plain = step_of(voice, 1, rows, steers)[0]()
    assert np.abs(np.exp(every) - np.exp(plain)).sum(1).mean() / 2 < 0.06  # the plain one is in int8
    assert np.abs(h - plain_h).mean() < 0.01
    assert np.sort(words).tolist() == np.sort(np.argsort(-(every + steer))[:, :SHORTLIST]).tolist()
    assert (likelihood == np.take_along_axis(every, words, 1)).all()


def test_steps_share_a_run_and_no_result_depends_on_its_neighbours(batched, batcher, monkeypatch):
    steps = [step_of(batched, seed, 1 + seed % ROWS, 1)[0] for seed in range(2 * SEATS + 1)]
    alone, runs, run = [step() for step in steps], [], batcher.session.run_with_iobinding
    monkeypatch.setattr(batcher.session, "run_with_iobinding", lambda binding: runs.append(run(binding)))
    with ThreadPoolExecutor(len(steps)) as pool:
        crowded = list(pool.map(lambda step: step(), steps * 3))
    assert len(runs) < len(crowded)
    np.testing.assert_equal(crowded, alone * 3)


def test_a_seed_gives_the_same_verse_in_a_crowd(batched, write):
    def couplet(seed):
        return write(batched, lines=2, seed=seed, rhyme_depth=seed % 3 or None, include=["cold hands"] * (seed % 2))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(couplet, range(4))) == list(map(couplet, range(4)))


def test_a_step_that_fails_reaches_its_caller_and_stops_no_other(batched):
    palette, state = Palette(batched, np.arange(batched.size)), np.zeros((1, batched.hidden), np.float32)
    with pytest.raises(ValueError, match="shape"):
        palette.step(OUTPUTS, np.array([5]), np.array([5]), state, state)
    assert len(step_of(batched, 0, 2, 1)[0]()[0]) == 2


@pytest.mark.parametrize(("listed", "cause"), [([CPU], "scripts/setup gpu"), ([CUDA, CPU], "nvidia-smi")])
def test_cuda_that_is_demanded_and_absent_is_an_error(monkeypatch, listed, cause):
    if runtime.provider("auto") == CUDA:
        pytest.skip("this ONNX Runtime has a GPU")
    monkeypatch.setattr(runtime, "_obstacle", runtime._obstacle.__wrapped__)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    assert runtime.provider("auto") == runtime.provider("cpu") == CPU
    with pytest.raises(UnavailableError, match=cause):
        runtime.provider("cuda")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_model_that_cannot_start_on_the_gpu_uses_the_cpu_unless_cuda_was_demanded(voice, monkeypatch, caplog):
    if runtime.provider("auto") == CUDA:
        pytest.skip("this ONNX Runtime has a GPU")
    monkeypatch.setattr(runtime, "_obstacle", lambda: None)
    base = voice.models.base_folder(voice.manifest["base"])
    step, head = runtime.open_step(base, "auto")
    assert (step.__self__.get_providers(), head) == ([CPU], voice.base.head)
    assert "cannot start on the GPU" in caplog.text
    with pytest.raises(UnavailableError, match="cannot start on the GPU"):
        runtime.open_step(base, "cuda")
