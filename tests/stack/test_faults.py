"""Downtime, the short version of bench/faults.py, and other faults. They share one stack, and run in this order."""

import contextlib
import io
import os
import resource
import shutil
import signal

import pytest
import servers

from bench import faults
from bench.load import Load
from bench.rig import Rig
from services.ingest.pipeline import ingest
from shared.store import Store
from shared.uploads import save_upload

TRAP = ("--artist", "trap")


@pytest.fixture(scope="module")
def home(trained, sample, new_home, tmp_path_factory):
    """It has been down for years, and has one artist with a model and one without."""
    settings = {"checkpoint_seconds": 1, "chore_seconds": 1, "schedule": "0 0 29 2 *"}
    with contextlib.closing(new_home(tmp_path_factory.mktemp("faults") / "home", **settings)) as home:
        store = Store(shutil.copytree(trained.root, home.folder / "store"))
        store.mark("schedule/1", {"started": "2015-01-01T00:00:00+00:00", "job": None})
        song = io.BytesIO(min((sample / "battle").iterdir()).read_bytes())
        ingest(store, save_upload(store, [("song.txt", song)]), "New")
        home.run("up")
        yield home


@pytest.fixture
def rig(home):
    with contextlib.closing(Rig(home.env, 400, "trap")) as rig:
        yield rig


def lasting(home):
    return [home.json(*listing) for listing in (["artists"], ["models"], ["models", "history", *TRAP])]


def test_the_schedule_catches_up_once_and_trains_only_what_changed(home):
    [run] = servers.until(lambda: [run for run in home.http.get("/v1/schedule").json()["runs"] if run["outcome"]])
    assert (run["outcome"]["status"], run["outcome"]["models"]) == ("done", 1)
    assert {row["artist"]: row["model"] for row in home.json("artists")["artists"]} == {"New": 1, "trap": 1}
    assert "1 model trained" in home.run("schedule")
    assert [job["kind"] for job in home.json("jobs")["jobs"]] == ["retrain"]


def test_no_job_is_lost_or_doubled_when_each_service_is_killed_in_turn(rig):
    load = Load(rig)
    faults.kill_each(load, jobs=10, timed=False)
    assert load.settle() > 10


def test_the_gate_can_be_overridden_and_a_model_rolled_back(home, rig):
    [verdict, *_] = home.json("models", "history", *TRAP)["verdicts"]
    assert {"novelty", "rhyme_density", "unseen_loss"} <= {check["name"] for check in verdict["checks"]}
    assert verdict["reasons"][0] in home.run("models", "history", *TRAP)
    home.run("models", "promote", 1, *TRAP)
    assert "No earlier model" in home.refusal("models", "rollback", *TRAP)
    assert "no model 99" in home.refusal("models", "promote", 99, *TRAP)
    home.run("models", "promote", 2, *TRAP)
    assert rig.verse()["model"] == "trap/2"
    assert home.json("models", *TRAP, "rollback")["model"] == 1
    assert rig.verse()["model"] == "trap/1"


def test_a_corrupt_model_gives_way_to_the_one_before(home, rig):
    home.run("models", "promote", 2, *TRAP)
    faults.corrupt_model(rig)


def test_writes_that_fail_leave_the_promoted_model_serving(home, rig):
    before, trainer = (lasting(home), rig.verse()), home.pids()["trainer"]
    limits = resource.prlimit(trainer, resource.RLIMIT_FSIZE)
    resource.prlimit(trainer, resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        assert "Check its disk" in home.refusal("train", *TRAP, "--minutes", 0.01)
    finally:
        resource.prlimit(trainer, resource.RLIMIT_FSIZE, limits)
    assert (lasting(home), rig.verse()) == before


def test_losing_the_brokers_data_loses_no_catalogue_model_or_promotion(home, rig):
    before, broker = (lasting(home), rig.verse()), home.pids()["broker"]
    os.kill(broker, signal.SIGSTOP)
    shutil.rmtree(home.folder / "broker" / "appendonlydir")
    os.kill(broker, signal.SIGKILL)
    assert rig.request("GET", "/v1/jobs").json()["jobs"] == []
    assert (lasting(home), rig.verse()) == before


def test_a_backup_of_a_running_stack_restores_whole(home, fresh, tmp_path):
    saved = home.json("backup", file := tmp_path / "backup.zip")
    assert fresh.json("restore", file) == saved
    assert (saved["damaged"], file.stat().st_mode & 0o077) == ([], 0)
    original, restored = (Store(one.folder / "store") for one in (home, fresh))
    assert restored.entries() == [
        entry for entry in original.entries() if not entry.startswith(("schedule/", "checkpoints/"))
    ]


def test_training_goes_on_from_its_checkpoint_after_a_kill_and_a_stop_and_can_be_cancelled(home, rig, sample):
    def resumed():
        """Of each checkpoint."""
        store = Store(home.folder / "store")
        with contextlib.suppress(FileNotFoundError):
            saved = (entry for entry in store.entries() if entry.startswith(f"checkpoints/{job}/"))
            return [store.manifest(entry)["run"]["resumed"] for entry in saved]
        return []

    home.run("ingest", sample / "storyteller", sample / "boom-bap")
    job = rig.submit("/v1/trainings", json={"base": True, "minutes": 60})
    servers.until(resumed)
    os.kill(home.pids()["trainer"], signal.SIGKILL)
    servers.until(lambda: any(resumed()))
    home.run("down")
    home.await_event("trainer", job=job, outcome="paused")
    home.run("up")
    first, second = servers.until(lambda: next((steps for steps in resumed() if len(steps) == 2), None))
    assert 0 < first < second

    assert home.json("jobs", "cancel", job)["status"] == "cancelled"
    home.await_event("trainer", job=job, outcome="cancelled")
    servers.until(lambda: not (home.folder / "store" / "checkpoints" / job).exists())
    assert len(home.json("models")["bases"]) == 1
