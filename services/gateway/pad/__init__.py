"""The writing pad and the API's interactive docs: static pages that use the public API, as any client could."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Response, send_from_directory

blueprint = Blueprint("pad", __name__, static_folder="static", static_url_path="/pad")

_SWAGGER = Path(flask_swagger_ui.__file__).parent / "dist"
_OWN = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# With trusted types required and none allowed, no string can be made into markup. Swagger UI needs to.
_POLICY = f"{_OWN}; img-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'"
_DOCS_POLICY = f"{_OWN}; img-src 'self' data:"


@blueprint.get("/")
def page() -> Response:
    return blueprint.send_static_file("index.html")


@blueprint.get("/docs")
def docs() -> Response:
    response = blueprint.send_static_file("docs.html")
    response.headers["Content-Security-Policy"] = _DOCS_POLICY
    return response


@blueprint.get("/swagger/<name>")
def swagger(name: str) -> Response:
    return send_from_directory(_SWAGGER, name)


@blueprint.after_app_request
def protect(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
