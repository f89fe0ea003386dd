"""The connection to Redis, and Celery's settings on it."""

import functools

import kombu.exceptions
import redis
from celery import Celery
from redis.backoff import NoBackoff
from redis.retry import Retry

from shared.jobs import Jobs
from shared.messages import Task
from shared.settings import WORKERS, settings
from shared.store import Json

LEASE = 6
"""Seconds after which a silent worker is taken for dead, and its task is given to another."""

BROKER_ERRORS = (redis.RedisError, kombu.exceptions.OperationalError)
_TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 2}


@functools.cache
def client() -> redis.Redis:
    # One retry replaces a pooled connection that a restart of the broker has closed.
    retry = Retry(NoBackoff(), 1, (redis.ConnectionError,))
    return redis.Redis.from_url(settings().redis_url, decode_responses=True, retry=retry, **_TIMEOUTS)


@functools.cache
def jobs() -> Jobs:
    return Jobs(client())


@functools.cache
def celery() -> Celery:
    app = Celery("sixteen", broker=settings().redis_url)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,  # results are in the job records
        task_acks_late=True,
        task_publish_retry_policy={"max_retries": 1},
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": "sixteen:queue:",
            "visibility_timeout": LEASE,
            "unacked_restore_interval": 1,
            "unacked_restore_throttle": 1,
            "unacked_mutex_expire": 2,
            "max_retries": 1,
            **_TIMEOUTS,
        },
    )
    return app


def send(task: Task, job: str, message: Json) -> None:
    celery().send_task(task.name, (job, task.message.load(message)), queue=task.service)


def queue_length(service: str) -> int:
    return int(client().llen(f"sixteen:queue:{service}"))


def announce(service: str) -> None:
    client().set(f"sixteen:alive:{service}", 1, ex=LEASE)


def alive() -> dict[str, bool]:
    """Which services have a worker that has announced itself lately."""
    return {service: bool(client().exists(f"sixteen:alive:{service}")) for service in WORKERS}
