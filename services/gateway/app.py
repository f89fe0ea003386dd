"""The Flask application."""

from importlib import metadata

from flask import Flask, request
from werkzeug.exceptions import UnsupportedMediaType

from services.gateway import (
    access,
    analysis,
    exports,
    health,
    jobs,
    operations,
    pad,
    pronunciations,
    records,
    work,
    writing,
)
from services.gateway.description import DescribedApi
from services.gateway.errors import error_response
from shared.settings import settings


def _screen_body() -> None:
    if request.endpoint == "work.upload":
        request.max_content_length = settings().max_upload_bytes
        return
    if request.endpoint == "analysis.analyze":
        request.max_content_length = settings().max_analysis_bytes
    if request.url_rule and request.method in ("POST", "PUT", "PATCH") and not request.is_json and request.get_data():
        # The options would otherwise be passed over in silence.
        raise UnsupportedMediaType("Send the body as JSON, with the header Content-Type: application/json.")


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        API_TITLE="Sixteen",
        API_VERSION=metadata.version("sixteen-bars"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX="/",
        MAX_CONTENT_LENGTH=settings().max_json_bytes,
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    api = DescribedApi(app)
    for module in (work, writing, analysis, jobs, records, exports, operations, pronunciations, health):
        api.register_blueprint(module.blueprint)
    api.complete()
    app.register_blueprint(pad.blueprint)
    app.before_request(health.start_timer)
    app.before_request(access.screen)
    app.before_request(_screen_body)
    app.after_request(health.observe)
    app.register_error_handler(Exception, error_response)
    return app
