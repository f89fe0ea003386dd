"""What the generator runs on, and which artists it cannot serve with their promoted model."""

import logging

from prometheus_client import Gauge

from shared.labels import artist_label

_PROVIDER = Gauge("sixteen_execution_provider", "1 for the provider that ONNX Runtime really uses.", ["provider"])
_FALLBACK = Gauge("sixteen_model_fallback", "1 while an artist's promoted model cannot be loaded.", ["artist"])
_failing: set[str] = set()
log = logging.getLogger(__name__)


def note_provider(provider: str) -> None:
    _PROVIDER.labels(provider).set(1)


def note_load(artist: str, error: Exception | None) -> None:
    """Of the promoted model. Only a change is logged."""
    if bool(error) != (artist in _failing):
        _failing.symmetric_difference_update({artist})
        _FALLBACK.labels(artist_label(artist)).set(bool(error))
        if error:
            log.error("The promoted model cannot be loaded", exc_info=error, extra={"artist": artist})
