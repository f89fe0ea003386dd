"""Times the search for a verse's nearest neighbour among very many, and checks it against scikit-learn's brute force.

python -m bench.novelty RAP_FOLDER [--verses 260000]
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from services.evaluator.copying import CopyIndex
from services.evaluator.corpus import CodedVerses
from services.evaluator.similarity import SimilarityIndex
from services.ingest.pipeline import ingest_folder
from shared.store import Store
from shared.text import verse_words, words

_QUERIES = 100


def mixed(songs: list[list[list[str]]], count: int) -> Iterator[list[str]]:
    """Distinct verses of 4 to 16 real lines, each drawn from two songs so that it keeps to some subject."""
    rng = np.random.default_rng(0)
    for first, second in rng.integers(len(songs), size=(count, 2)):
        lines = songs[first] + songs[second]
        yield [word for index in rng.integers(len(lines), size=rng.integers(4, 17)) for word in lines[index]]


def timed(name: str, search: Callable[[list[str]], float], queries: list[list[str]]) -> list[float]:
    results, seconds = [], []
    with threadpool_limits(1):
        for query in queries:
            started = time.perf_counter()
            results.append(search(query))
            seconds.append(time.perf_counter() - started)
    print("{:28} median {:6.1f} ms, p99 {:6.1f} ms".format(name, *1000 * np.percentile(seconds, [50, 99])))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rap", type=Path)
    parser.add_argument("--verses", type=int, default=260_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        songs = ingest_folder(Store(Path(folder)), arguments.rap)
    unseen = [verse_words(verse[:16]) for song in songs[::10] for verse in song.verses if len(verse) >= 16][:_QUERIES]
    known = [[words(line) for verse in song.verses for line in verse] for n, song in enumerate(songs) if n % 10]
    verses = list(mixed(known, arguments.verses))

    started = time.perf_counter()
    coded = CodedVerses.of(verses)
    index, copies = SimilarityIndex(coded), CopyIndex(coded)
    seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{len(verses):,} verses, {len(coded.text):,} words: indexed in {seconds:.1f} s, {peak:.1f} GB")
    ours = timed("Sixteen, nearest verse", lambda query: index.nearest(query)[0], unseen)
    timed("Sixteen, copied runs", lambda query: len(copies.runs(query)), unseen)

    counter = CountVectorizer(analyzer=list, dtype=np.float32)
    counts = counter.fit_transform(verses)
    idf = np.log(len(verses) / np.bincount(counts.indices)).astype(np.float32)
    rows = normalize(counts.multiply(idf).tocsr())

    def brute_force(query: list[str]) -> float:
        return float((rows @ normalize(counter.transform([query]).toarray() * idf)[0]).max())

    gap = np.abs(np.subtract(ours, timed("scikit-learn, brute force", brute_force, unseen))).max()
    print(f"The largest difference in {len(unseen)} cosines is {gap:.1e}.")
    sys.exit("FAILED: the search is not exact." if gap > 1e-5 else 0)


if __name__ == "__main__":
    main()
