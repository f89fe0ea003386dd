"""Job records in Redis. A job is one request, however many services it passes through.

The record is the truth. A queued message only points at it, so one that is lost or doubled does no harm.
"""

import json
import time
from collections.abc import Callable
from importlib import resources
from typing import Any, NamedTuple, cast

import redis

from shared.errors import BusyError, ExpiredError, InternalError, NotFoundError, SixteenError
from shared.settings import settings
from shared.store import Json, now

QUEUED, RUNNING, DONE, FAILED, CANCELLED = STATUSES = ("queued", "running", "done", "failed", "cancelled")
ENDED = (DONE, FAILED, CANCELLED)
REFUSED = "refused"  # in metrics: a failure that lies with the request

LEASE = 6
"""Seconds after which a silent worker is taken for dead, and its job is given to another."""

WAKING = 60
"""Seconds for which a queue counts as served once its resting worker is called. One that cannot start is missed."""

_INDEX = "sixteen:jobs"
_SUMMARY = ["id", "kind", "status", "service", "created", "ended", "progress", "error"]
_WHOLE = [*_SUMMARY, "result", "digest", "admin"]
_ANY = ("", "")
_BATCH = 5000  # jobs that one call of `expire` handles, of each sort


class Step(NamedTuple):
    """What a job needs next."""

    task: str
    queue: str
    message: Json

    def fields(self) -> Json:
        return {"task": self.task, "service": self.task.partition(".")[0], "message": self.message}


class Claim(NamedTuple):
    message: Json
    starts: int  # of this step, this one included
    waited: float  # seconds


class Waiting(NamedTuple):
    job: str
    task: str
    ticket: int  # rises from the front of a queue to its back


def _record(job: str) -> str:
    return f"sixteen:job:{job}"


def _encoded(fields: Json) -> list[str]:
    return [text for name, value in fields.items() for text in (name, json.dumps(value))]


def _decoded(names: list[str], values: Any) -> Json:
    return {name: json.loads(value or "null") for name, value in zip(names, values, strict=True)}


def outcome_of(error: SixteenError) -> str:
    return FAILED if error.status >= InternalError.status else REFUSED


class Jobs:
    def __init__(self, client: redis.Redis) -> None:
        self.redis = client
        self._script = client.register_script((resources.files("shared") / "jobs.lua").read_text())
        self._bells = f"sixteen:bell:{client.get_connection_kwargs().get('db', 0)}:"  # all databases share channels
        self._keep = settings().job_days * 24 * 3600

    def _do(self, *arguments: str | int) -> Any:
        return self._script([self._bells, str(WAKING)], arguments)

    def bell(self, queue: str, backlog: bool = False) -> str:
        """The channel that is told of each job that joins a queue, or only of each that joins behind another."""
        return self._bells + queue + ":backlog" * backlog

    def create(self, job: str, step: Step, **fields: Any) -> int:
        """The job's ticket, or 0, with nothing changed, if the job exists."""
        fields |= {"id": job, "kind": step.task.partition(".")[2], "status": QUEUED, "created": now()}
        limit = settings().max_queue
        if (ticket := int(self._do("create", job, step.queue, limit, *_encoded(fields | step.fields())))) < 0:
            raise BusyError(f"{limit:,} jobs are waiting for the {step.queue} (SIXTEEN_MAX_QUEUE). Try again later.")
        return ticket

    def find(self, job: str) -> Json:
        """Empty where there is no such job."""
        record = _decoded(_WHOLE, self.redis.hmget(_record(job), _WHOLE))
        return record if record["id"] else {}

    def get(self, job: str) -> Json:
        if not (record := self.find(job)):
            raise NotFoundError(f"There is no job {job!r}. `sixteen jobs` lists the latest.")
        return record

    def latest(self, count: int) -> list[Json]:
        """Without their results, which may be large."""
        with self.redis.pipeline(transaction=False) as reads:
            for job in cast(list[str], self.redis.zrevrange(_INDEX, 0, count - 1)):
                reads.hmget(_record(job), _SUMMARY)
            return [_decoded(_SUMMARY, row) for row in reads.execute() if row[0]]

    def wait(self, job: str, seconds: float, patient: Callable[[], bool] = lambda: True) -> Json:
        """The job, as soon as it has ended, `seconds` have passed, or the caller is no longer patient."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and patient():
            # In slices shorter than the socket's timeout, which is how a hung broker is noticed.
            if self.redis.xread({f"sixteen:ended:{job}": 0}, block=max(1, int(1000 * min(left, 1)))):
                break
        return self.get(job)

    def claim(self, job: str, task: str, owner: str) -> Claim | None:
        """None if the job has ended, is past that task, or is leased to another."""
        found = self._do("claim", job, "task", task, owner, 1000 * LEASE)
        return Claim(json.loads(found[0]), found[1], found[2] / 1000) if found else None

    def renew(self, job: str, owner: str) -> None:
        self._do("renew", job, "owner", owner, 1000 * LEASE)

    def release(self, job: str, owner: str) -> tuple[str, Waiting] | None:
        """Gives a job back, as if it had not been claimed. Returns its queue and its place there."""
        found = self._do("release", job, "owner", owner)
        return (found[0], Waiting(job, *found[1:])) if found else None

    def report(self, job: str, owner: str, progress: Json) -> bool:
        """False if the job has ended, or has gone to another."""
        return bool(self._do("update", job, "owner", owner, *_encoded({"progress": progress})))

    def advance(self, job: str, task: str, step: Step) -> int:
        """From `task` to the next step. The new ticket, or 0 if the job was no longer at that task."""
        return int(self._do("advance", job, "task", task, step.queue, *_encoded(step.fields())) or 0)

    def _end(self, job: str, only: tuple[str, str], outcome: str, **fields: Any) -> bool:
        fields |= {"status": FAILED if outcome == REFUSED else outcome, "ended": now(), "keep": self._keep}
        return bool(self._do("end", job, *only, outcome, *_encoded(fields)))

    def finish(self, job: str, task: str, result: Json) -> bool:
        return self._end(job, ("task", task), DONE, result=result)

    def fail(self, job: str, task: str, error: SixteenError) -> bool:
        return self._end(job, ("task", task), outcome_of(error), error=error.body())

    def cancel(self, job: str) -> bool:
        return self._end(job, _ANY, CANCELLED)

    def unleased(self, queue: str, before: float) -> list[Waiting]:
        """A queue's jobs with a ticket below `before` that no worker has."""
        return [Waiting(*row) for row in self._do("unleased", "", queue, str(before))]

    def count(self, queue: str) -> int:
        """Jobs that are in a queue, or with its workers."""
        return self.redis.zcard(f"sixteen:open:{queue}")

    def endings(self) -> dict[tuple[str, ...], int]:
        """How many jobs have ended, by kind and outcome."""
        counts = cast(dict[str, str], self.redis.hgetall("sixteen:endings"))
        return {tuple(name.split()): int(count) for name, count in counts.items()}

    def clock(self) -> float:
        seconds, microseconds = self.redis.time()
        return seconds + microseconds / 1e6

    def expire(self, queue: str) -> None:
        """Fails the jobs that have waited too long to start."""
        hours = settings().wait_hours
        error = ExpiredError(f"The job did not start within {hours} hours (SIXTEEN_WAIT_HOURS). Send it again.")
        oldest = 1000 * (self.clock() - 3600 * hours)
        for job in cast(list[str], self.redis.zrangebyscore(f"sixteen:admitted:{queue}", 0, oldest, 0, _BATCH)):
            self._end(job, ("status", QUEUED), FAILED, error=error.body())

    def forget(self) -> None:
        """Drops the oldest ended jobs where there are too many. The others go by themselves, in time."""
        self.redis.zremrangebyscore(_INDEX, 0, self.clock() - self._keep)
        if (excess := self.redis.zcard(_INDEX) - settings().max_jobs) <= 0:
            return
        for job in cast(list[str], self.redis.zrange(_INDEX, 0, min(excess, _BATCH) - 1)):
            if json.loads(cast(str, self.redis.hget(_record(job), "status")) or "null") not in (QUEUED, RUNNING):
                self.drop(job)

    def drop(self, job: str) -> None:
        """One that has ended."""
        self.redis.unlink(_record(job), f"sixteen:ended:{job}")
        self.redis.zrem(_INDEX, job)
