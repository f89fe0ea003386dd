"""The command line, through the real gateway, broker and workers."""

import json
import os
import pty
import shutil
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from shared.catalogues import DEMO_ARTIST

WRITE = ("write", "--artist", DEMO_ARTIST)


def test_the_demo_gives_a_scored_verse(stack):
    [verse] = stack.demo["verses"]
    scores = verse["scores"]
    assert len(verse["lines"]) == 16
    assert 0.05 < scores["rhyme_density"] < 1
    assert 0 < scores["max_similarity"] < 0.6
    assert scores["novelty"] == pytest.approx(1 - scores["max_similarity"])
    assert 1 < scores["longest_copy"] <= 6
    printed = stack.run(*WRITE, "--seed", verse["seed"])
    assert printed.splitlines()[:16] == verse["lines"]
    assert f"rhyme density {scores['rhyme_density']:.2f}" in printed


def test_lyrics_in_verses_out_and_a_new_model_serves_without_a_restart(stack, sample, tmp_path, share_vowels):
    folder, songs, pids = tmp_path / "Night Shift", sorted((sample / "battle").glob("*.txt")), stack.pids()
    folder.mkdir()
    for song in songs[:5]:
        shutil.copy(song, folder)
    [catalogue] = stack.json("ingest", folder)["artists"]
    assert (catalogue["artist"], catalogue["version"], catalogue["songs"]) == ("Night Shift", 1, 5)
    assert "sixteen train --artist 'Night Shift'" in stack.refusal("write", "--artist", "night shift")

    exported = tmp_path / "songs.jsonl"
    exported.write_text(stack.run("export", "--artist", "NIGHT SHIFT"))
    assert [json.loads(row)["title"] for row in exported.read_text().splitlines()] == [s.stem for s in songs[:5]]
    assert stack.json("ingest", exported)["artists"][0]["unchanged"] == 5

    stack.run("train", "--artist", "Night Shift", "--minutes", 0.03)
    options = ("write", "--artist", "Night Shift", "--scheme", "abab", "--lines", 4, "--count", 3, "--seed", 7)
    verses = stack.json(*options)["verses"]
    assert [(verse["seed"], verse["model"]) for verse in verses] == [(seed, "nightshift/1") for seed in (7, 8, 9)]
    for verse in verses:
        a, b, c, d = verse["lines"]
        assert share_vowels(a, c)
        assert share_vowels(b, d)

    stack.run("ingest", songs[5], "--artist", "Night Shift")
    [verdict] = stack.json("train", "--artist", "Night Shift", "--minutes", 0.03)["verdicts"]
    if not verdict["passed"]:  # on a busy machine, it may have had far fewer steps than the first
        stack.run("models", "promote", 2, "--artist", "Night Shift")
    assert stack.json(*options)["verses"][0]["model"] == "nightshift/2"
    models = stack.json("models", "--artist", "Night Shift")["models"]
    assert [(m["version"], m["base"], m["catalogue"], m["promoted"]) for m in models] == [
        (1, 1, 1, False),
        (2, 1, 2, True),
    ]
    assert stack.pids() == pids
    for listing, shown in (
        ("artists", "Night Shift"),
        ("models", "Night Shift"),
        ("jobs", "done"),
        ("status", "ready"),
    ):
        assert shown in stack.run(listing)


def test_every_score_reaches_a_prometheus_histogram(stack):
    services = stack.json("status")["services"]

    def samples(service):
        families = text_string_to_metric_families(httpx.get(services[service]["metrics_url"], trust_env=False).text)
        return [sample for family in families if family.type == "histogram" for sample in family.samples]

    def totals():
        labels = {"artist": "sixteendemo", "engine": "lstm"}
        return {sample.name: sample.value for sample in samples("evaluator") if sample.labels == labels}

    before, verses, after = totals(), stack.json(*WRITE, "--count", 3)["verses"], totals()
    for score in ("rhyme_density", "max_similarity", "novelty", "longest_copy"):
        name = f"sixteen_{score}" + "_words" * (score == "longest_copy")
        assert after[f"{name}_count"] - before[f"{name}_count"] == 3
        assert after[f"{name}_sum"] - before[f"{name}_sum"] == pytest.approx(sum(v["scores"][score] for v in verses))
    for service in ("gateway", "ingest", "trainer", "generator"):
        assert samples(service)


def test_training_shows_a_bar_in_a_terminal_and_an_interrupt_cancels_it(stack, sample):
    def heed_interrupts():  # a shell's background job inherits an order to ignore them
        signal.signal(signal.SIGINT, signal.default_int_handler)

    stack.run("ingest", sample / "storyteller", sample / "trap", sample / "battle")
    screen, terminal = pty.openpty()
    stack.env["TERM"] = "xterm"
    with stack.start("train", "--base", "--minutes", 2, stderr=terminal, preexec_fn=heed_interrupts) as process:
        os.close(terminal)
        shown = b""
        while b"epoch" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert "━" in shown.decode(errors="ignore")
    assert process.returncode != 0
    assert stack.json("jobs")["jobs"][0]["status"] == "cancelled"
    stack.run("train", "--artist", DEMO_ARTIST, "--minutes", 0.02)  # waits for the trainer to be free
    assert len(stack.json("models")["bases"]) == 1


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "song.txt: it is empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\xff", "binary file")]
)
def test_a_file_that_cannot_serve(stack, tmp_path, content, cause):
    (tmp_path / "song.txt").write_bytes(content)
    before = stack.json("artists")
    assert cause in stack.refusal("ingest", tmp_path / "song.txt", "--artist", DEMO_ARTIST)
    assert stack.json("artists") == before


def test_too_little_text_is_kept_but_not_trained(stack, tmp_path):
    (tmp_path / "song.txt").write_text("Two short lines are all I've got\nThat is not an awful lot")
    stack.run("ingest", tmp_path / "song.txt", "--artist", "Brief")
    assert "13 words, and training needs at least 200" in stack.refusal("train", "--artist", "Brief")
    assert "awful lot" in stack.run("export", "--artist", "Brief")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("write", "--artist", "Sixteen Dmeo"), "Did you mean 'Sixteen Demo'?"),
        (("train", "--artist", "Nobody"), "no artist named 'Nobody'"),
        (("export", "--artist", "Nobody"), "no artist named 'Nobody'"),
        ((*WRITE, "--scheme", "AABB", "--lines", 2), "needs 4 lines"),
        ((*WRITE, "--scheme", "1122"), "must be letters"),
        ((*WRITE, "--lines", 129), "--lines: Must be from 1 to 128"),
        ((*WRITE, "--temperature", "nan"), "--temperature"),
        ((*WRITE, "--max-copy", "some"), "--max-copy"),
        ((*WRITE, "--engine", "other"), "--engine"),
        (("train", "--base", "--artist", DEMO_ARTIST), "either base or artist"),
        (("jobs", "show", "nothing"), "no job 'nothing'"),
    ],
    ids=str,
)
def test_a_bad_request_gets_one_message(stack, arguments, cause):
    assert cause in stack.refusal(*arguments)


def test_python_files_in_the_current_folder_are_not_run(fresh, tmp_path):
    for name in ("celery", "shared", "services", "supervisor"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(3)")
    assert fresh.json("up")["ready"]
