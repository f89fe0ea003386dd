"""Where the gateway may listen."""

import contextlib
import ipaddress
from collections.abc import Iterable

from shared.errors import SixteenError
from shared.settings import settings

_MIN_TOKEN = 20  # characters


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def has_tokens() -> bool:
    return bool(settings().admin_tokens or settings().write_tokens)


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def check_exposure(hosts: Iterable[str]) -> None:
    """Raises unless the gateway may listen on these."""
    cure = "`openssl rand -hex 24` makes one"
    if any(len(token) < _MIN_TOKEN for token in (*settings().admin_tokens, *settings().write_tokens)):
        raise SixteenError(f"An API token must have at least {_MIN_TOKEN} characters: {cure}.")
    if not has_tokens() and (exposed := [host for host in hosts if not is_loopback(host)]):
        raise SixteenError(f"To listen on {exposed[0]} the gateway needs a token in SIXTEEN_ADMIN_TOKENS: {cure}.")
