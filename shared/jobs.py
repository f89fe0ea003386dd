"""Job records in Redis. A job is one request, however many services it passes through."""

import json
import time
from typing import Any, cast

import redis

from shared.errors import NotFoundError
from shared.messages import Task
from shared.settings import settings
from shared.store import Json, now

QUEUED, RUNNING, DONE, FAILED, CANCELLED = STATUSES = ("queued", "running", "done", "failed", "cancelled")
ENDED = (DONE, FAILED, CANCELLED)
_INDEX = "sixteen:jobs"
_SUMMARY = ["id", "kind", "status", "service", "created", "ended", "progress", "error"]

# Changes a job only while it is open, so that the first ending stands. KEYS: the record, its ending's stream.
# ARGV: seconds to keep a job that this change ends (or 0), then fields and values.
_UPDATE = """
local status = redis.call('HGET', KEYS[1], 'status')
if status ~= '"queued"' and status ~= '"running"' then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV, 2))
if ARGV[1] ~= '0' then
    redis.call('HDEL', KEYS[1], 'message')
    redis.call('XADD', KEYS[2], '*', 'ended', 1)
    redis.call('EXPIRE', KEYS[1], ARGV[1])
    redis.call('EXPIRE', KEYS[2], ARGV[1])
end
return 1
"""


def record_key(job: str) -> str:
    return f"sixteen:job:{job}"


def _ending_key(job: str) -> str:
    return f"sixteen:ended:{job}"


def _encoded(fields: Json) -> list[str]:
    return [text for name, value in fields.items() for text in (name, json.dumps(value))]


class Jobs:
    def __init__(self, client: redis.Redis) -> None:
        self.redis = client
        self._update = client.register_script(_UPDATE)
        self._keep = settings().job_days * 24 * 3600

    def create(self, job: str, task: Task, digest: str, message: Json) -> None:
        """Changes nothing if the job exists. `digest` identifies the request, to tell a retry from a mistake."""
        fields: Json = {"id": job, "kind": task.verb, "service": task.service, "status": QUEUED, "created": now()}
        fields |= {"digest": digest, "message": message}
        with self.redis.pipeline() as transaction:
            for name, value in fields.items():
                transaction.hsetnx(record_key(job), name, json.dumps(value))
            transaction.zadd(_INDEX, {job: time.time()}, nx=True)
            transaction.zremrangebyscore(_INDEX, 0, time.time() - self._keep)
            transaction.execute()

    def find(self, job: str) -> Json:
        """Empty where there is no such job."""
        fields = cast(dict[str, str], self.redis.hgetall(record_key(job)))
        return {name: json.loads(value) for name, value in fields.items()}

    def get(self, job: str) -> Json:
        if not (record := self.find(job)):
            raise NotFoundError(f"There is no job {job!r}. `sixteen jobs` lists the latest.")
        return {"result": None, "error": None, "progress": None, "ended": None} | record

    def latest(self, count: int) -> list[Json]:
        """Without their messages and results, which may be large."""
        with self.redis.pipeline(transaction=False) as reads:
            for job in cast(list[str], self.redis.zrevrange(_INDEX, 0, count - 1)):
                reads.hmget(record_key(job), _SUMMARY)
            rows = [row for row in reads.execute() if row[0]]
        return [{name: json.loads(value or "null") for name, value in zip(_SUMMARY, row, strict=True)} for row in rows]

    def update(self, job: str, **fields: Any) -> bool:
        """False, with nothing changed, if the job has ended."""
        return bool(self._update([record_key(job), _ending_key(job)], [0, *_encoded(fields)]))

    def end(self, job: str, status: str, **fields: Any) -> bool:
        fields |= {"status": status, "ended": now(), "progress": None}
        return bool(self._update([record_key(job), _ending_key(job)], [self._keep, *_encoded(fields)]))

    def wait(self, job: str, seconds: float) -> Json:
        """The job, as soon as it has ended or `seconds` have passed."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            # In slices shorter than the socket's timeout, which is how a hung broker is noticed.
            if self.redis.xread({_ending_key(job): 0}, block=max(1, int(1000 * min(left, 2)))):
                break
        return self.get(job)
