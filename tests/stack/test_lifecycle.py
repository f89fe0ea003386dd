"""Starting, stopping and killing the stack. Each test has its own."""

import contextlib
import os
import shutil
import signal
import socket

import httpx
import psutil
import pytest
import redis
import servers

from services.generator import runtime
from shared.settings import QUEUES
from shared.step import CUDA


def family(pids):
    """The supervisor and all its descendants."""
    supervisor = psutil.Process(pids["gateway"]).parent()
    return [supervisor, *supervisor.children(recursive=True)]


def alive(processes):
    left = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                left.append(process)
    return left


def test_up_is_private_and_down_leaves_no_process(fresh):
    fresh.env["PATH"] = os.defpath  # without the tests' own Valkey, as on a user's machine
    assert not fresh.json("status")["running"]
    assert not fresh.json("down")["stopped"]
    assert fresh.json("up")["ready"]
    pids = fresh.pids()
    assert set(pids) == {"broker", "gateway", "scheduler", *QUEUES}
    fresh.run("up")
    assert fresh.pids() == pids
    fresh.set(admin_tokens="a" * 32)
    assert "running without your SIXTEEN_ADMIN_TOKENS" in fresh.refusal("up")

    processes = family(pids)
    listening = {
        (process.pid, *connection.laddr)
        for process in processes
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert {address for _, address, _ in listening} == {"127.0.0.1"}
    [broker_port] = [port for pid, _, port in listening if pid == pids["broker"]]
    with redis.Redis("127.0.0.1", broker_port, retry=None) as broker, pytest.raises(redis.AuthenticationError):
        broker.ping()
    password = (fresh.folder / "run" / "broker.conf").read_text().split("requirepass ")[1].split()[0]
    with redis.Redis("127.0.0.1", broker_port, password=password) as broker:  # it writes before it answers
        assert broker.config_get("appendonly", "appendfsync") == {"appendonly": "yes", "appendfsync": "no"}
    assert fresh.folder.stat().st_mode & 0o077 == 0

    assert fresh.json("down")["stopped"]
    assert alive(processes) == []


def test_a_stack_that_is_told_to_write_on_a_gpu_does_not_start_without_one(fresh):
    if runtime.provider("auto") == CUDA:
        pytest.skip("this ONNX Runtime has a GPU")
    fresh.set(provider="cuda")
    assert "SIXTEEN_PROVIDER is cuda, but" in fresh.refusal("up")
    assert not fresh.json("down")["stopped"]


def test_down_finds_what_a_killed_supervisor_left(fresh):
    fresh.run("up")
    processes = family(fresh.pids())
    processes[0].kill()
    fresh.run("down")
    assert alive(processes) == []


def test_down_finds_a_stack_whose_home_was_deleted(fresh):
    fresh.run("up")
    processes = family(fresh.pids())
    shutil.rmtree(fresh.folder)
    assert fresh.json("down")["stopped"]
    assert alive(processes) == []
    assert not fresh.folder.exists()


def metrics(home, service):
    """Empty while its process is being replaced."""
    with contextlib.suppress(httpx.TransportError):
        return httpx.get(home.json("status")["services"][service]["metrics_url"], trust_env=False).text
    return ""


def naps(pid):
    return any(part.endswith("nap.py") for part in psutil.Process(pid).cmdline())


def test_a_worker_rests_between_jobs_and_stays_on_call(fresh, sample):
    fresh.set(idle_seconds=1)
    fresh.run("up")
    pids, (first, second) = fresh.pids(), sorted((sample / "trap").iterdir())[:2]
    fresh.run("ingest", first, "--artist", "Me")
    servers.until(lambda: naps(pids["ingest"]))
    assert psutil.Process(pids["ingest"]).memory_info().rss < 20e6
    shown = servers.until(lambda: metrics(fresh, "ingest"))
    assert 'sixteen_task_seconds_count{outcome="done",task="ingest.ingest"} 1.0' in shown

    os.kill(pids["broker"], signal.SIGKILL)
    servers.until(lambda: "sixteen_task" not in (metrics(fresh, "ingest") or "sixteen_task"))  # it subscribed anew
    assert fresh.json("ingest", second, "--artist", "Me")["artists"][0]["songs"] == 2
    assert fresh.pids()["ingest"] == pids["ingest"]


def test_a_generator_keeps_its_model_while_idle_and_drops_it_only_much_later(loaded):
    def has_model():
        return "sixteen_execution_provider{" in servers.until(lambda: metrics(loaded, "generator"))

    loaded.set(idle_seconds=1, warm_seconds=3600)
    before = loaded.json("write", "--seed", 1)
    loaded.run("write", "--count", 81, "--lines", 2)  # a long job, whose worker's rest shows that the time has passed
    pids = loaded.pids()
    servers.until(lambda: naps(pids["generator-long"]))
    assert has_model()

    loaded.run("down")
    loaded.set(warm_seconds=1)
    assert loaded.json("write", "--seed", 1) == before
    pid = loaded.pids()["generator"]
    servers.until(lambda: not has_model())
    assert loaded.json("write", "--seed", 1) == before
    assert loaded.pids()["generator"] == pid


def test_a_spare_generator_rests_while_the_stack_is_too_large_until_a_job_waits(loaded):
    loaded.set(generators=2, idle_seconds=1, idle_bytes=1)
    loaded.run("up")
    pids = loaded.pids()
    servers.until(lambda: naps(pids["generator-2"]))
    alone = loaded.json("write", "--seed", 1)
    assert (naps(pids["generator"]), naps(pids["generator-2"])) == (False, True)

    os.kill(pids["generator"], signal.SIGSTOP)  # so that a second job waits, however quick the first would be
    try:
        jobs = [loaded.http.post("/v1/verses", json={"seed": 1}).json()["id"] for _ in range(2)]
        assert loaded.await_job(jobs[1])["result"] == alone
    finally:
        os.kill(pids["generator"], signal.SIGCONT)
    assert loaded.await_job(jobs[0])["result"] == alone
    assert loaded.pids() == pids


def test_a_taken_port(fresh):
    with socket.create_server(("127.0.0.1", fresh.port)):
        assert f"Port {fresh.port} cannot be used" in fresh.refusal("up")
    assert set(fresh.pids().values()) == {None}


def test_a_dead_broker_or_gateway_of_the_users_own(fresh):
    with socket.socket() as closed:  # bound, so that nothing else can take it, but not listening
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        fresh.set(redis_url=f"redis://:secret@{address}")
        message = fresh.refusal("artists")
        assert f"The broker at {address} cannot be used" in message
        assert "secret" not in message
        fresh.set(url=f"http://{address}")
        assert "Check SIXTEEN_URL" in fresh.refusal("artists")


def test_a_broker_that_hangs_gives_a_message_and_recovers(loaded):
    before = loaded.json("write", "--seed", 1)
    broker = loaded.pids()["broker"]
    os.kill(broker, signal.SIGSTOP)
    try:
        assert "The broker cannot be reached" in loaded.refusal("write")
    finally:
        os.kill(broker, signal.SIGCONT)
    assert loaded.json("write", "--seed", 1) == before
