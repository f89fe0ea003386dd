"""The connection to Redis, and the marks by which workers show there that they are alive."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any, cast

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from shared.errors import SixteenError
from shared.jobs import Jobs
from shared.settings import QUEUES, settings

BROKER_ERRORS = (redis.RedisError,)
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 2}
_HEARD_FOR = 15  # seconds
_CONNECTIONS = 1000  # more than any service has threads. Each request that waits holds one


def url() -> str:
    if not settings().redis_url:
        raise SixteenError("This service has no broker. Set SIXTEEN_REDIS_URL, or start it with `sixteen up`.")
    return settings().redis_url


@functools.cache
def client() -> redis.Redis:
    # One retry replaces a pooled connection that a restart of the broker has closed.
    retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.Redis.from_url(url(), decode_responses=True, retry=retry, max_connections=_CONNECTIONS, **TIMEOUTS)


@functools.cache
def jobs() -> Jobs:
    return Jobs(client())


def memory() -> int:
    """The bytes that the broker holds."""
    return cast(dict[str, int], client().info("memory"))["used_memory"]


def announce(queue: str, seconds: int = _HEARD_FOR) -> None:
    client().set(f"sixteen:alive:{queue}", 1, ex=seconds)


@contextlib.contextmanager
def subscription(queue: str, backlog: bool = False) -> Iterator[int]:
    """The descriptor of a connection that becomes readable when the queue's bell rings, or the broker goes."""
    with client().pubsub() as listener:
        listener.subscribe(jobs().bell(queue, backlog))
        if not listener.get_message(timeout=TIMEOUTS["socket_timeout"]):
            raise redis.TimeoutError("The subscription was not confirmed.")
        yield cast(Any, listener.connection)._sock.fileno()  # redis-py has no public name for it


def alive() -> dict[str, bool]:
    """Which queues have a worker that has announced itself lately, or that rests and listens for the bell."""
    marks = cast(list[str | None], client().mget(f"sixteen:alive:{queue}" for queue in QUEUES))
    listeners = cast(list[tuple[str, int]], client().pubsub_numsub(*map(jobs().bell, QUEUES)))
    return {queue: bool(mark or count) for queue, mark, (_, count) in zip(QUEUES, marks, listeners, strict=True)}
