"""Probes and metrics."""

import time

import prometheus_client
from flask import Response, g, request
from flask_smorest import Blueprint

from services.gateway import schemas
from shared import broker
from shared.errors import UnavailableError
from shared.store import Json

blueprint = Blueprint("health", __name__, description="Probes and metrics.")

_SECONDS = prometheus_client.Histogram(
    "sixteen_request_seconds",
    "Time to answer a request, with any wait for its job.",
    ["endpoint", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 10, 60, 600),
)


def start_timer() -> None:
    g.started = time.monotonic()


def observe(response: Response) -> Response:
    _SECONDS.labels(request.endpoint or "none", response.status_code).observe(time.monotonic() - g.started)
    return response


@blueprint.route("/healthz")
@blueprint.response(200, schemas.Health)
def healthz() -> Json:
    """Check that the gateway runs."""
    return {"status": "ok"}


@blueprint.route("/readyz")
@blueprint.response(200, schemas.Health)
def readyz() -> Json:
    """Check that the broker answers and that every queue has a worker."""
    if missing := [queue for queue, alive in broker.alive().items() if not alive]:
        raise UnavailableError(
            f"No worker is running for: {', '.join(missing)}. `sixteen status` shows the services and their logs."
        )
    return {"status": "ok"}


@blueprint.route("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain")
def metrics() -> Response:
    """Get the gateway's Prometheus metrics."""
    return Response(prometheus_client.generate_latest(), content_type=prometheus_client.CONTENT_TYPE_LATEST)
