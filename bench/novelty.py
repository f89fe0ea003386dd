"""The search for a verse's nearest neighbour among very many, against scikit-learn's brute force, on one core."""

import time
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from bench.harness.bench import Bench
from bench.harness.meters import clock, isolated, peak_mb
from bench.harness.record import Measurement, comparison, timing
from services.evaluator.copying import CopyIndex
from services.evaluator.corpus import CodedVerses
from services.evaluator.similarity import SimilarityIndex
from shared.catalogues import Song
from shared.text import verse_words, words

_PAPERS = 260_000  # verses
_QUERIES = 100

Search = Callable[[list[str]], float]


def mixed(songs: list[list[list[str]]], count: int) -> Iterator[list[str]]:
    """Distinct verses of 4 to 16 real lines, each drawn from two songs so that it keeps to some subject."""
    rng = np.random.default_rng(0)
    for first, second in rng.integers(len(songs), size=(count, 2)):
        lines = songs[first] + songs[second]
        yield [word for index in rng.integers(len(lines), size=rng.integers(4, 17)) for word in lines[index]]


def _brute_force(verses: list[list[str]]) -> Search:
    counter = CountVectorizer(analyzer=list, dtype=np.float32)
    counts = counter.fit_transform(verses)
    idf = np.log(len(verses) / np.bincount(counts.indices)).astype(np.float32)
    rows = normalize(counts.multiply(idf).tocsr())
    return lambda query: float((rows @ normalize(counter.transform([query]).toarray() * idf)[0]).max())


def _searched(search: Search, queries: list[list[str]]) -> tuple[list[float], list[float]]:
    """The result of each, and its seconds."""
    left, results = iter([queries[0], *queries]), []
    with threadpool_limits(1):
        seconds = clock(lambda: results.append(search(next(left))), len(queries))
    return results[1:], seconds


def measure(songs: list[Song], size: int) -> list[Measurement]:
    """The targets for speed hold only at the paper's size."""
    unseen = [verse_words(verse[:16]) for song in songs[::10] for verse in song.verses if len(verse) >= 16][:_QUERIES]
    known = [[words(line) for verse in song.verses for line in verse] for n, song in enumerate(songs) if n % 10]
    verses, among, full = list(mixed(known, size)), f"among {size:,} verses", size == _PAPERS

    started = time.perf_counter()
    coded = CodedVerses.of(verses)
    index, copies = SimilarityIndex(coded), CopyIndex(coded)
    rows = [Measurement(f"Indexing {size:,} verses", time.perf_counter() - started, peak_mb=peak_mb())]
    found, ours = _searched(lambda query: index.nearest(query)[0], unseen)
    rows.append(timing(f"The nearest {among}", ours, at_most=0.01 if full else None, series="novelty", size=size))
    rows.append(timing(f"Every copied run {among}", _searched(lambda query: len(copies.runs(query)), unseen)[1]))

    exact, theirs = _searched(_brute_force(verses), unseen)
    gap = float(np.abs(np.subtract(found, exact)).max())
    rows.append(Measurement(f"The largest error in a cosine {among}", gap, "", at_most=1e-5))
    if full:
        name = f"The nearest {among}, against brute force"
        rows.append(comparison(name, median(ours), "scikit-learn", median(theirs), at_least=2))
    return rows


def run(bench: Bench, sizes: tuple[int, ...] = (_PAPERS // 10, _PAPERS)) -> None:
    for size in sizes:
        with bench.measuring(f"Novelty among {size:,} verses"):
            for row in isolated(measure, bench.lyrics.songs, size):
                bench.add(row)
