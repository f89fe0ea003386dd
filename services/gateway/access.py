"""Who may make a request: its Host, its Origin and its token."""

import hmac

from flask import g, request
from werkzeug.exceptions import BadRequest
from werkzeug.sansio.utils import host_is_trusted

from shared.errors import ForbiddenError, UnauthorizedError
from shared.exposure import has_tokens, is_loopback
from shared.settings import settings

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
OPEN = ("health", "api-docs", "pad")  # blueprints that tell nothing of lyrics or artists
# What a write token may do, by blueprint. All that is not here needs an admin token.
_WRITE = {
    "writing": ("GET", "POST"),
    "analysis": ("POST",),
    "jobs": ("GET", "DELETE"),
    "records": ("GET",),
    "pronunciations": ("GET",),
}


def needs_admin() -> bool:
    return ("GET" if request.method == "HEAD" else request.method) not in _WRITE.get(request.blueprint or "", ())


def require_admin() -> None:
    if not g.admin:
        raise ForbiddenError("This needs an admin token, and yours may only write. Use one of SIXTEEN_ADMIN_TOKENS.")


def _holds(tokens: tuple[str, ...]) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and any(hmac.compare_digest(given.encode(), token.encode()) for token in tokens)


def _is_admin() -> bool:
    if not has_tokens() and is_loopback(request.remote_addr or ""):
        return True
    if (admin := _holds(settings().admin_tokens)) or _holds(settings().write_tokens):
        return admin
    raise UnauthorizedError(
        "This needs a valid API token. Send it as `Authorization: Bearer TOKEN`, or set SIXTEEN_TOKEN for the command."
    )


def screen() -> None:
    if request.blueprint in OPEN:
        return
    # A site may point its own name here.
    if not host_is_trusted(request.host, (*_LOOPBACK, settings().bind, *settings().hosts)):
        raise BadRequest("Sixteen does not answer to this name. Use 127.0.0.1, or add the name to SIXTEEN_HOSTS.")
    # A browser says which site a request comes from. The scheme is passed over, since a proxy may have ended TLS.
    if request.origin is not None and request.origin.partition("://")[2] != request.headers.get("Host"):
        raise ForbiddenError("A page on another site may not use this API. Call it from a server or the command line.")
    g.admin = _is_admin()
    if request.url_rule and needs_admin():
        require_admin()
