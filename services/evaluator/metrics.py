"""Every verse's scores, as Prometheus histograms."""

from prometheus_client import Histogram

from shared.catalogues import artist_key

_MAX_ARTISTS = 100  # later ones share one label, so that the number of series is bounded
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
_labelled: set[str] = set()


def observe(artist: str, engine: str, scores: dict[str, float]) -> None:
    key = artist_key(artist)
    if len(_labelled) < _MAX_ARTISTS:
        _labelled.add(key)
    for name, histogram in _HISTOGRAMS.items():
        histogram.labels(key if key in _labelled else "_other", engine).observe(scores[name])
