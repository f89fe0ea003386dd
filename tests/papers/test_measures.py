import numpy as np
import pytest
from scipy import stats

from experiments.bootstrap import interval, ratio
from experiments.potash.analysis import analyse, correlation
from experiments.potash.measures import OURS, SIMILARITY, THEIRS, Measurer
from experiments.wu.comparisons import FUSED, compare
from experiments.wu.detector import accuracy, agreement
from experiments.wu.measures import measure
from experiments.wu.systems import SYSTEMS
from scripts.fitting.gold import Marked
from shared.catalogues import Song


@pytest.mark.parametrize(
    ("verse", "theirs", "ours"),
    [
        (["money money", "money money"], 1, 0),
        (["the cat", "the hat"], 0.5, 0.5),  # a weak word by itself is no rhyme
        (["the cat", "the cat"], 1, 0),
        (["cat food", "blue sky", "cat nip"], 0, 0),  # too far apart
    ],
)
def test_repetition_counts_as_rhyme_in_their_density_alone(verse, theirs, ours):
    measured = Measurer([Song("x", "y", [["one verse"], ["and another"]])])([verse])
    assert (measured[THEIRS], measured[OURS]) == ([theirs], [ours])


def test_the_regressions_leave_out_a_point_of_repetition():
    ours, similarity = [0.1, 0.15, 0.2, 0.25, 0.3, 0.35], [0.2, 0.4, 0.6, 0.8, 1.0, 1.2]
    theirs = [0.125, 0.25, 2, 0.5, 0.625, 0.75]
    points = [
        {"place": place, "measures": {THEIRS: [a, a], OURS: [b, b], SIMILARITY: [c, c]}}
        for place, a, b, c in zip(range(1, 7), theirs, ours, similarity, strict=True)
    ]
    found = analyse(points, {THEIRS: 0.875, OURS: 0.125}, seed=0)
    assert found["outliers"] == [3]
    assert found[THEIRS]["correlation"][0] == pytest.approx(stats.pearsonr(theirs, similarity).statistic)
    assert found[THEIRS]["correlation_without_outliers"][0] == pytest.approx(1)
    assert [found[THEIRS][name][0] for name in ("place", "similarity")] == pytest.approx([7, 1.4])
    assert [found[OURS][name][0] for name in ("place", "similarity")] == pytest.approx([1.5, 0.3])


def test_a_flat_line_has_no_correlation():
    assert np.isnan(interval(lambda drawn: correlation(np.ones(drawn.shape), drawn), 3, 0)).all()


def test_a_share_has_about_the_binomial_interval():
    parts = np.stack([np.arange(400) < 200, np.ones(400)])
    assert interval(lambda drawn: ratio(parts, drawn), 400, 0) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)


def test_responses_are_measured():
    responses = ["I saw the light", "we run all night", "go go to the store", ""]
    measured = measure(["we run all night"] * 4, responses, {("saw", "the", "light"), ("we", "run", "all")})
    assert {name: measured[name].tolist() for name in ("rhymes", "perfect", "attested", "stutters", "shared")} == {
        "rhymes": [[1, 0, 0, 0], [1, 1, 1, 1]],
        "perfect": [[1, 0, 0, 0], [1, 1, 1, 1]],
        "attested": [[1, 0, 0, 0], [2, 0, 3, 0]],
        "stutters": [[0, 0, 1, 0], [1, 1, 1, 0]],
        "shared": [[0, 4, 0, 0], [4, 4, 5, 0]],
    }


def test_differences_are_paired_by_challenge():
    hard = np.arange(50.0)
    gains = {str(system): 3 * (system.engine == "itg") + (system.selection == "hmm-adjacent") for system in SYSTEMS}
    measured = {name: {"x": np.stack([hard + gain, np.ones(50)])} for name, gain in (gains | {FUSED: 10}).items()}
    found = [row["x"] for row in compare(measured, 0).values()]
    assert found == [pytest.approx([gain] * 3) for gain in (3, 1, 1, 0, 0, 6)]


def test_the_detector_is_scored_on_pairs_of_the_marked_verses():
    gold = [Marked("x", list("abcd"), [1, 1, 2, 2]), Marked("y", list("abc"), [1, 2, 1])]
    counts = agreement(gold, np.array([[0, 1], [1, 2], [1, 3], [4, 6], [7, 8]]))
    found = {name: float(ratio(parts, np.arange(2))) for name, parts in accuracy(counts).items()}
    assert found == pytest.approx({"precision": 2 / 4, "recall": 2 / 3, "F1": 4 / 7})
