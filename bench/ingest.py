"""Ingest at the size of Wu et al.'s corpus, and at a tenth of it: time and peak memory.

python -m bench.ingest RAP_CORPUS [--lines N] [--artists N]
"""

import argparse
import json
import random
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from threadpoolctl import threadpool_limits

from services.ingest.pipeline import ingest, ingest_folder
from shared.store import Json, Store
from shared.uploads import save_upload

_VERSES = 4  # in a song


def write_corpus(rap: Path, target: Path, lines: int, artists: int) -> None:
    """Real verses with the first half of each line swapped for another's, so that they rhyme and none repeats."""
    rng = random.Random(0)
    verses = [v for song in ingest_folder(Store(target.parent / "real"), rap) for v in song.verses if len(v) > 3]
    openings = [" ".join(said[: len(said) // 2 + 1]) for verse in verses for said in map(str.split, verse)]
    with target.open("w") as rows:
        while lines > 0:
            song = [
                [" ".join([rng.choice(openings), *said[len(said) // 2 :]]) for said in map(str.split, verse)]
                for verse in rng.sample(verses, _VERSES)
            ]
            lines -= sum(map(len, song))
            lyrics = "\n\n".join(f"[Verse {number}]\n" + "\n".join(verse) for number, verse in enumerate(song, 1))
            row = {"artist": f"Artist {rng.randrange(artists)}", "title": f"Song {lines}", "lyrics": lyrics}
            rows.write(json.dumps(row) + "\n")


def measure(corpus: Path) -> Json:
    store = Store(corpus.parent / "store")
    with corpus.open("rb") as stream, threadpool_limits(1):
        started = time.monotonic()
        report = ingest(store, save_upload(store, [(corpus.name, stream)]))
    peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    lines = sum(row["lines"] for row in report["artists"])
    return {"lines": lines, "seconds": round(time.monotonic() - started, 1), "peak_mb": peak // 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rap", type=Path)
    parser.add_argument("--lines", type=int, nargs="+", default=[270_000, 2_700_000])
    parser.add_argument("--artists", type=int, default=1)
    arguments = parser.parse_args()
    for lines in arguments.lines:
        # Each step has a process of its own, so that the peak is the ingest's.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            corpus = Path(folder, "songs.jsonl")
            pool.submit(write_corpus, arguments.rap, corpus, lines, arguments.artists).result()
            print(json.dumps(pool.submit(measure, corpus).result()), flush=True)


if __name__ == "__main__":
    main()
