"""Every verse's scores, as Prometheus histograms."""

from prometheus_client import Histogram

from shared.labels import artist_label

_LABELS = ("artist", "engine")
_SHARES = [step / 20 for step in range(1, 21)]
_HISTOGRAMS = {
    "rhyme_density": Histogram("sixteen_rhyme_density", "Rhymed syllables over syllables.", _LABELS, buckets=_SHARES),
    "max_similarity": Histogram("sixteen_max_similarity", "Cosine with the nearest verse.", _LABELS, buckets=_SHARES),
    "novelty": Histogram("sixteen_novelty", "One minus max similarity.", _LABELS, buckets=_SHARES),
    "longest_copy": Histogram(
        "sixteen_longest_copy_words", "The longest copied run.", _LABELS, buckets=(2, 3, 4, 5, 6, 8, 12, 16, 32)
    ),
}


def observe(artist: str, engine: str, scores: dict[str, float]) -> None:
    label = artist_label(artist)
    for name, histogram in _HISTOGRAMS.items():
        histogram.labels(label, engine).observe(scores[name])
