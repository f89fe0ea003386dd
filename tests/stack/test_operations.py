"""Long jobs, logs, metrics and dashboards, on the stack that the tests share."""

import json
import math
import shutil
from pathlib import Path

import httpx
import servers
import yaml

from shared.catalogues import DEMO_ARTIST

DEPLOY = Path(__file__).parents[2] / "deploy"
LINE = {"artist": DEMO_ARTIST, "lines": 2}


def finish(stack, path, body):
    job = stack.await_job(stack.http.post(path, json=body).raise_for_status().json()["id"])
    assert job["status"] == "done", job
    return job


def test_long_jobs_hold_up_no_short_one_and_can_be_cancelled(stack, sample):
    songs = "\n\n".join(song.read_text() for song in sample.rglob("*.txt"))
    requests = {  # of each, more than there are workers; each would take minutes
        "/v1/verses": {"artist": DEMO_ARTIST, "count": 100, "lines": 128},
        "/v1/analyses": {"text": 10 * songs},
    }
    long = [stack.http.post(path, json=body).json()["id"] for _ in range(3) for path, body in requests.items()]
    try:
        for job in long[:2]:
            stack.await_job(job, lambda record: record["status"] != "queued")
        finish(stack, "/v1/verses", LINE)
        finish(stack, "/v1/analyses", {"text": "A cat\nA hat"})
        assert [stack.http.get(f"/v1/jobs/{job}").json()["ended"] for job in long] == 6 * [None]
    finally:
        assert {stack.http.delete(f"/v1/jobs/{job}").json()["status"] for job in reversed(long)} == {"cancelled"}
    for service, job in zip(("generator-long", "evaluator-long"), long, strict=False):
        stack.await_event(service, job=job, outcome="cancelled")


def test_a_jobs_id_follows_it_through_the_logs(stack):
    job = finish(stack, "/v1/verses", LINE)["id"]
    stack.await_event("gateway", job=job, message="Accepted", service="gateway")
    stack.await_event("generator", job=job, task="generator.write", outcome="done")
    stack.await_event("evaluator", job=job, task="evaluator.score", outcome="done")


def dashboard_queries():
    for file in (DEPLOY / "grafana" / "dashboards").iterdir():
        for panel in json.loads(file.read_text())["panels"]:
            for target in panel["targets"]:
                yield target["expr"].replace("$__rate_interval", "5m").replace("$artist", ".*")


def test_prometheus_scrapes_every_service_and_every_dashboard_query_has_data(stack, tmp_path):
    folder = shutil.copytree(DEPLOY / "prometheus", tmp_path / "prometheus")
    (folder / "targets.json").symlink_to(stack.folder / "run" / "targets.json")
    config = yaml.safe_load((folder / "local.yml").read_text()) | {"global": {"scrape_interval": "2s"}}
    (folder / "local.yml").write_text(yaml.safe_dump(config))
    with (
        servers.ports() as port,
        servers.running(
            ["prometheus", "--config.file=local.yml", f"--web.listen-address=127.0.0.1:{port}"], folder, port
        ),
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api/v1", trust_env=False, timeout=60) as api,
    ):

        def values(query):
            answer = api.get("/query", params={"query": query})
            assert answer.status_code in (200, 503), answer.text  # the latter while it starts
            rows = answer.json()["data"]["result"] if answer.is_success else []
            return [value for row in rows if math.isfinite(value := float(row["value"][1]))]

        empty = set(dashboard_queries())
        assert len(empty) > 20

        def answered():
            finish(stack, "/v1/verses", LINE)
            empty.difference_update([query for query in empty if values(query)])
            print("No data yet for:", empty)
            return not empty

        servers.until(answered)
        scraped = len(stack.json("status")["services"]) - 1  # all but the broker
        servers.until(lambda: values("count(last_over_time(process_start_time_seconds[5m]))") == [scraped])
        assert values('sixteen_execution_provider{provider="CPUExecutionProvider"} == 1')
        assert values('sixteen_gate_verdicts{verdict="passed"} >= 1')
        assert 0.05 < values('sixteen_artist_rhyme_density{artist="sixteendemo"}')[0] < 0.5
        assert 0.5 < values('sixteen_artist_novelty{artist="sixteendemo"}')[0] < 1
