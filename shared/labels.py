"""Metric labels that users can coin, bounded so that the number of series is."""

from shared.catalogues import artist_key

_MAX_ARTISTS = 100  # later ones share one label
_labelled: set[str] = set()


def artist_label(artist: str) -> str:
    key = artist_key(artist)
    if len(_labelled) < _MAX_ARTISTS:
        _labelled.add(key)
    return key if key in _labelled else "_other"
