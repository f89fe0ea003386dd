"""Finds or installs the broker's server, and checks one that the user supplies."""

import shutil
from urllib.parse import urlsplit

from shared.errors import UnavailableError
from shared.settings import settings
from sixteen.output import notice

_PACKAGE = "valkey-server >=8"


def find_server() -> str:
    prefix = settings().home / "valkey"
    installed, finished = prefix / "bin" / "valkey-server", prefix / "installed"
    if found := shutil.which("redis-server") or shutil.which("valkey-server"):
        return found
    if not finished.exists():
        notice(f"No redis-server or valkey-server is on PATH. Installing Valkey from conda-forge into {prefix}")
        from sixteen.stack.conda import install  # slow to import

        try:
            install([_PACKAGE], prefix)
        except Exception as error:  # rattler's errors have no common base
            raise UnavailableError(
                f"Valkey could not be installed ({str(error).partition(chr(10))[0]}). Check the network, or install "
                "redis-server or valkey-server yourself, or set SIXTEEN_REDIS_URL."
            ) from error
        finished.touch()
    return str(installed)


def server_config(port: int, password: str) -> str:
    # With the default, `appendfsync everysec`, a server whose disk is busy answers first and writes up to two seconds
    # later, so killing it loses accepted jobs. `always` is safe too, but makes every request wait for the disk.
    return f"""\
bind 127.0.0.1
port {port}
requirepass {password}
appendonly yes
appendfsync no
save ""
maxmemory-policy noeviction
set-proc-title no
"""


def check_reachable(url: str) -> None:
    import redis

    try:
        with redis.Redis.from_url(url, socket_timeout=3, socket_connect_timeout=3) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        place = urlsplit(url).netloc.rpartition("@")[2]  # without the password
        raise UnavailableError(
            f"The broker at {place or 'SIXTEEN_REDIS_URL'} cannot be used ({str(error).rstrip('.')}). "
            "Start it, correct SIXTEEN_REDIS_URL, or unset that to let Sixteen run its own."
        ) from error
