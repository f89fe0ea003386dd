"""Jobs of every sort for a fault run, and the account of what became of them."""

import io
import json
import zipfile
from collections import defaultdict
from typing import Any

from bench.rig import Rig, expect
from shared.store import Json
from sixteen.commands.demo import SAMPLE

_SONGS = sorted((SAMPLE / "battle").glob("*.txt"))
_SEEDS = 5


def _archive(padding: int) -> bytes:
    """The padding is a file that is dropped, and makes the upload a long job."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for song in _SONGS[:20]:
            archive.write(song, song.name)
        archive.writestr("cover.png", bytes(padding))
    return packed.getvalue()


class Load:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.artist = rig, rig.artist
        self._requests: dict[str, Json] = {}  # by job
        self._occupying: dict[str, str] = {}  # the latest job that was sent for each worker
        self._before = rig.endings()
        self._models = self._versions()

    def _versions(self) -> set[int]:
        return {model["version"] for model in self.rig.sixteen("models", "--artist", self.artist)["models"]}

    def _send(self, path: str, **options: Any) -> str:
        self._requests[job := self.rig.submit(path, **options)] = {"path": path, **options}
        return job

    def _write(self, **options: int) -> str:
        seed = len(self._requests) % _SEEDS
        return self._send("/v1/verses", json={"artist": self.artist, "lines": 8, "seed": seed, **options})

    def _analyze(self, songs: int) -> str:
        return self._send("/v1/analyses", json={"text": "\n\n".join(song.read_text() for song in _SONGS[:songs])})

    def _upload(self, padding: int) -> str:
        name = {"artist": f"Upload {len(self._requests)}"}
        return self._send("/v1/uploads", data=name, files={"files": ("songs.zip", _archive(padding))})

    def in_flight(self) -> int:
        return len(self._requests) - (self.rig.endings() - self._before)

    def top_up(self, jobs: int) -> None:
        for _ in range(jobs + jobs // 4 - self.in_flight()):  # some end meanwhile
            self._write()

    def occupy(self, worker: str) -> None:
        """Sends a worker a job of its own sort, unless the last such is still open."""
        if (last := self._occupying.get(worker)) and not self.rig.job(last)["ended"]:
            return
        self._occupying[worker] = {
            "ingest": lambda: self._upload(0),
            "ingest-long": lambda: self._upload(600_000),
            "trainer": lambda: self._send("/v1/trainings", json={"artist": self.artist, "minutes": 0.1}),
            "generator-long": lambda: self._write(count=20, lines=16),
            "evaluator": lambda: self._analyze(5),
            "evaluator-long": lambda: self._analyze(100),
        }.get(worker, self._write)()

    def settle(self) -> int:
        """Waits for every job, checks each, and returns how many there were."""
        jobs = {job: self.rig.ended(job) for job in self._requests}
        failed = [job for job in jobs.values() if job["status"] != "done"]
        expect(not failed, f"every job was done ({failed[:1]})")
        expect(self.rig.endings() - self._before == len(jobs), "there were as many endings as jobs")

        results = defaultdict(list)
        for job, request in self._requests.items():
            results[request["path"]].append((request, jobs[job]["result"]))
        verses = defaultdict(set)
        for request, result in results["/v1/verses"]:
            expect(len(result["verses"]) == request["json"].get("count", 1), "each job had all its verses")
            for verse in result["verses"]:
                verses[verse["model"], verse["seed"], request["json"]["lines"]].add(json.dumps(verse))
        expect(all(len(texts) == 1 for texts in verses.values()), "a model and a seed gave one verse")
        uploaded = {request["data"]["artist"] for request, _ in results["/v1/uploads"]}
        catalogues = [row["version"] for row in self.rig.sixteen("artists")["artists"] if row["artist"] in uploaded]
        expect(catalogues == [1] * len(uploaded), "each upload made one catalogue version")
        trained = sorted(model["version"] for _, result in results["/v1/trainings"] for model in result["models"])
        expect(len(trained) == len(results["/v1/trainings"]), "each training reported one model")
        expect(sorted(self._versions() - self._models) == trained, "each training made one model")
        return len(jobs)
