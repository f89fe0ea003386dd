"""Three homes that share only a broker and an S3 server, behind a gateway with tokens."""

import os

import psutil
import servers

ADMIN, WRITE = "a" * 24, "w" * 24


def test_the_main_job_across_hosts(homes, s3, sample, tmp_path):
    with servers.valkey(tmp_path) as redis_url:
        common = s3 | {"redis_url": redis_url, "chore_seconds": 1}
        front = homes("front", **common, services="gateway,scheduler,ingest", admin_tokens=ADMIN, write_tokens=WRITE)
        gpu = homes("gpu", **common, services="trainer", idle_seconds=1)
        writers = homes("writers", **common, services="generator,evaluator")
        hosts = front, gpu, writers
        try:
            assert "generator" in front.json("up")["problem"]
            assert [set(host.json("up")["services"]) for host in (gpu, writers)] == [
                {"broker", "trainer"},
                {"broker", "generator", "generator-long", "evaluator", "evaluator-long"},
            ]
            assert "SIXTEEN_URL" in gpu.refusal("artists")

            laptop = homes("laptop", url=front.http.base_url)
            assert "SIXTEEN_TOKEN" in laptop.refusal("artists")
            laptop.set(token=ADMIN)
            laptop.run("ingest", *sorted((sample / "trap").iterdir())[:8], "--artist", "Zoë")
            laptop.run("train", "--minutes", 0.01)
            laptop.set(token=WRITE)
            [verse] = laptop.json("write", "--lines", 4)["verses"]
            assert (verse["model"], len(verse["lines"]), verse["scores"]["novelty"] > 0) == ("zoe/1", 4, True)
            assert laptop.json("respond", "I keep my money in a coffee can")["responses"][0]["lines"]
            assert "admin token" in laptop.refusal("train")
            assert not any(list((host.folder / "store").iterdir()) for host in hosts)

            # An idle trainer gives back torch's memory, and keeps its pid.
            pid = gpu.pids()["trainer"]
            servers.until(lambda: psutil.Process(pid).memory_info().rss < 100e6)

            assert list(writers.folder.rglob("songs.jsonl"))
            front.run("artists", "delete", "Zoë", "--yes")
            servers.until(lambda: not any("songs.jsonl" in files for _, _, files in os.walk(tmp_path)))
        finally:
            for host in hosts:
                host.run("down")
