"""The Flask application."""

from importlib import metadata

from flask import Flask, request
from flask_smorest import Api
from werkzeug.exceptions import Forbidden, UnsupportedMediaType

from services.gateway import health, pronunciations, records, schemas, work, writing
from services.gateway.errors import error_response
from shared.settings import settings

_MAX_JSON_BYTES = 1 << 20


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = schemas.Error

    def handle_http_exception(self, error: Exception) -> object:
        return error_response(error)


def _screen() -> None:
    """A browser says which site a request comes from. Only the gateway's own pages may make one."""
    if request.origin not in (None, request.host_url.rstrip("/")):
        raise Forbidden("A page on another site may not use this API. Call it from a server or the command line.")
    if request.endpoint == "work.upload":
        request.max_content_length = settings().max_upload_bytes
        return
    if request.endpoint == "work.analyze":
        request.max_content_length = settings().max_analysis_bytes
    if request.method in ("POST", "PUT") and not request.is_json and request.get_data():
        # The options would otherwise be passed over in silence.
        raise UnsupportedMediaType("Send the body as JSON, with the header Content-Type: application/json.")


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(
        API_TITLE="Sixteen",
        API_VERSION=metadata.version("sixteen-bars"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX="/",
        MAX_CONTENT_LENGTH=_MAX_JSON_BYTES,
        TRUSTED_HOSTS=["127.0.0.1", "localhost", "[::1]"],  # a site that points its own name here is turned away
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    api = _Api(app)
    for module in (work, writing, records, pronunciations, health):
        api.register_blueprint(module.blueprint)
    app.before_request(health.start_timer)
    app.before_request(_screen)
    app.after_request(health.observe)
    app.register_error_handler(Exception, error_response)
    return app
