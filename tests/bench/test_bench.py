"""The benchmark's records, report and plots, and one section. Nothing here depends on how fast anything is."""

import functools
import itertools
import subprocess
import sys

import pytest

from bench import novelty
from bench.harness import plots, record, report
from bench.harness.bench import opened
from bench.harness.record import Measurement, Section, comparison, timing
from bench.rig import RefusedError

ROWS = [
    timing("small", [0.1, 0.2, 0.9], at_most=0.15, series="work", size=16),
    Measurement("large", 3.0, series="work", size=160, peak_mb=1234.0),
    comparison("race", 0.1, "tortoise", 6.0, at_least=50, curves={"hare": [[1, 5.0], [2, 4.5]]}),
    Measurement("broken", at_most=1, error="a | b\nc"),
]


@pytest.fixture
def bench(sample):
    with opened(sample) as bench:
        yield bench


def test_the_report_sets_each_result_beside_its_target():
    text = report.markdown({"one": Section(ROWS, 12, "Here")})
    assert text.startswith("Targets met: 1. Missed: 1. Measurements that failed: 1.")
    assert [line for line in text.splitlines() if line.startswith("| ")][1:] == [
        "| small | 200 ms | at most 150 ms | missed |  | 3 runs |",
        "| large | 3 s |  |  | 1,234 MB | 10 times the input took 15.0 times as long |",
        "| race | 60 × | at least 50 × | met |  | Sixteen: 100 ms; tortoise: 6 s |",
        "| broken |  | at most 1 s | failed |  | a / b c |",
    ]


def test_plots_are_drawn_from_the_json(tmp_path):
    record.save(results := {"one": Section(ROWS, 12, "Here")}, file := tmp_path / "results.json")
    assert record.load(file) == results
    plots.draw(record.load(file), tmp_path)
    for name, label in {"baselines": "tortoise, 6 s", "growth": "work", "training": "hare"}.items():
        assert f">{label}<" in (tmp_path / f"{name}.svg").read_text()


def test_a_failure_loses_no_other_measurement(bench):
    def run(bench):
        bench.time("first", lambda: 1 / 0)
        bench.time("second", lambda: None, 3)
        raise OSError("gone")

    rows = bench.section("mixed", run).rows
    assert [(row.error, row.runs) for row in rows] == [
        ("ZeroDivisionError: division by zero", 1),
        ("", 3),
        ("OSError: gone", 1),
    ]


@pytest.mark.parametrize(
    ("refused", "note", "error"), [(1, "1 more refused, and not timed: No.", ""), (2, "", "RefusedError: No.")]
)
def test_a_few_refusals_are_noted_and_more_are_a_failure(bench, refused, note, error):
    calls = itertools.count()

    def request():
        if next(calls) < refused:
            raise RefusedError("No.")

    [row] = bench.section("one", lambda bench: bench.time("asked", request, 4)).rows
    assert (row.note, row.error) == (note, error)


def test_a_run_of_one_section_keeps_the_files_others(tmp_path):
    record.save({"itg": (kept := Section(ROWS, 12, "Here"))}, file := tmp_path / "results.json")
    (empty := tmp_path / "empty").mkdir()
    command = [sys.executable, "-m", "bench", empty, "--only", "novelty", "--json", file]
    finished = subprocess.run(command, capture_output=True, text=True)
    results = record.load(file)
    assert (finished.returncode, list(results), results["itg"]) == (1, ["novelty", "itg"], kept), finished.stderr
    assert all(row.error for row in results["novelty"].rows)
    assert "| race |" in finished.stdout


def test_the_novelty_section(bench):
    rows = bench.section("novelty", functools.partial(novelty.run, sizes=(50, 500))).rows
    assert [row.error for row in rows] == 8 * [""]
    assert [row.size for row in rows if row.series] == [50, 500]
    assert [row.met for row in rows if "cosine" in row.name] == [True, True]
