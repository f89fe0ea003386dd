"""Decides when to retrain. What it knows is in the store, so it survives a kill, downtime and the loss of Redis."""

import hashlib
import logging
from collections.abc import Callable
from datetime import datetime, tzinfo

from shared import schedule
from shared.store import Json, Store

_KEPT = 30  # entries of the log
log = logging.getLogger(__name__)


def _outcome(job: Json) -> Json:
    if job["status"] != "done":
        return {"status": job["status"], "problems": [job["error"]["message"]] if job["error"] else [], "models": 0}
    problems = job["result"].get("failures", [])
    return {"status": "failed" if problems else "done", "problems": problems, "models": len(job["result"]["models"])}


class Retraining:
    def __init__(
        self, store: Store, cron: str, zone: tzinfo, find: Callable[[str], Json], start: Callable[[str], bool]
    ) -> None:
        """`find` gives a job, or nothing. `start` makes one unless it exists, and is false if it must wait."""
        self.store, self.cron, self.zone, self._find, self._start = store, cron, zone, find, start

    def _log(self, number: int, now: datetime, job: str | None) -> None:
        self.store.mark(f"{schedule.LOG}/{number}", {"started": now.isoformat(timespec="milliseconds"), "job": job})
        for old in self.store.versions(schedule.LOG)[:-_KEPT]:
            self.store.remove(f"{schedule.LOG}/{old}")

    def check(self, now: datetime) -> datetime | None:
        """Starts a run if one has come due since the last began, however many have. Returns when the next is due."""
        if not (number := self.store.latest(schedule.LOG)):
            self._log(number := 1, now, None)  # a new installation has missed nothing
        last = schedule.entry(self.store, number)
        due = schedule.next_run(self.cron, datetime.fromisoformat(last["started"]), self.zone)
        if last["job"] and not last["outcome"]:
            if not (job := self._find(last["job"])):
                due = due and now  # the broker lost it
            elif not job["ended"]:
                return due
            else:
                self.store.mark(f"{schedule.LOG}/{number}/outcome", outcome := _outcome(job))
                log.info("The scheduled retraining ended", extra={"job": last["job"], "outcome": outcome["status"]})
        if not due or due > now:
            return due
        # Two schedulers, or one that is killed between these lines, arrive at the same id and so at one job.
        name = hashlib.sha256(f"{number} {last['created']}".encode()).hexdigest()[:32]
        if not self._start(name):
            return due
        self._log(number + 1, now, name)
        return schedule.next_run(self.cron, now, self.zone)
