import copy

import numpy as np
import onnx
import pytest
import torch

from services.trainer import step_graph
from services.trainer.corpus import Corpus
from services.trainer.export import TOLERANCE, adapter_arrays, check_parity, export_batched, export_int8
from services.trainer.network import Adapter, Network, Shape
from shared.errors import InternalError
from shared.models import GRAPHS
from shared.step import HEAD, MASKED, SHORTLIST, load_graph

WORDS, OWN, WIDTH, HIDDEN = 300, 7, 16, 24


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Random weights throughout, so that no term of the graph is zero."""
    torch.manual_seed(0)
    base, folder = Network(Shape(WORDS, 1, WIDTH, HIDDEN)).requires_grad_(False), tmp_path_factory.mktemp("graphs")
    base.embedding.mul_(15)
    base.gate_bias.normal_()
    adapter = Adapter(base, torch.randn(1, WIDTH), 0.4 * torch.randn(OWN, WIDTH), torch.randn(WORDS + OWN), rank=5)
    with torch.no_grad():
        adapter.gates_up.normal_(0, 0.3)
        adapter.out_up.normal_(0, 0.3)
    export_int8(base, folder)
    export_batched(base, folder)
    rng = np.random.default_rng(0)
    text = Corpus(rng.integers(0, WORDS + OWN, 400), rng.integers(0, 20, 400), np.zeros(400, np.int64))
    return folder, base, adapter, text


def test_both_graphs_agree_with_torch(exported):
    parity = check_parity(*exported)
    assert parity[GRAPHS["cuda"]] < 1e-5 < parity[GRAPHS["cpu"]] < TOLERANCE["cpu"]


def test_words_past_the_graphs_own_are_passed_in(exported, tmp_path, monkeypatch):
    _, base, adapter, text = exported
    monkeypatch.setattr(step_graph, "_HEAD", 100)
    export_int8(base, tmp_path)
    export_batched(base, tmp_path)
    assert check_parity(tmp_path, base, adapter, text)[GRAPHS["cuda"]] < 1e-5
    assert load_graph(tmp_path / GRAPHS["cpu"]).get_modelmeta().custom_metadata_map[HEAD] == "100"


def test_the_check_catches_a_graph_that_differs(exported):
    folder, base, adapter, text = exported
    other = copy.deepcopy(base)
    other.gate_bias.add_(0.2)
    with pytest.raises(InternalError, match="differs from the trained model"):
        check_parity(folder, other, adapter, text)


def test_only_the_cpu_graph_is_int8(exported):
    def products(device):
        kinds = [node.op_type for node in onnx.load(exported[0] / GRAPHS[device]).graph.node]
        return kinds.count("MatMulInteger")

    assert (products("cpu"), products("cuda")) == (4, 0)


def test_the_shortlist_holds_the_best_steered_words_with_their_unsteered_chances(exported):
    folder, _, adapter, _ = exported
    rng, feeds = np.random.default_rng(0), adapter_arrays(adapter)
    steer = rng.normal(0, 3, (3, WORDS + OWN + 1)).astype(np.float32)
    steer[0, ::2] = MASKED
    state, tokens = rng.normal(size=(3, HIDDEN)).astype(np.float32), np.array([0, 200, WORDS + OWN - 1])
    feeds |= {"token": tokens, "budget": tokens % 20, "h": state, "c": state, "steer": steer}
    words, likelihood, every = load_graph(folder / GRAPHS["cpu"]).run(["words", "likelihood", "distribution"], feeds)
    assert np.sort(words).tolist() == np.sort(np.argsort(-(every + steer))[:, :SHORTLIST]).tolist()
    assert likelihood == pytest.approx(np.take_along_axis(every, words, 1))
    assert np.exp(every).sum(1) == pytest.approx(1, abs=1e-4)
