"""What beat does, and how often: python -m shared.serve scheduler"""

import json
import logging
from datetime import UTC, datetime
from typing import Any

import tzlocal
from celery import beat, signals
from prometheus_client import REGISTRY

from services.scheduler.retraining import Retraining
from services.scheduler.survey import Survey
from shared import broker, checkpoints, disk, logs, process, queues, schedule, uploads
from shared.errors import SixteenError
from shared.messages import RETRAIN
from shared.settings import QUEUES, settings
from shared.store import Store

app = queues.celery()
_store = Store()
_survey = Survey(_store)
log = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Runs each entry in beat's own process. Celery's default keeps its state in a pickle; this one keeps none."""

    producer: Any = None

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.app.tasks[str(entry.task)]()
        except (SixteenError, OSError, *broker.BROKER_ERRORS) as error:
            log.error("%s failed, and will run again: %s", entry.name, error)
        except Exception:
            log.exception("%s failed, and will run again", entry.name)


def _start(job: str) -> bool:
    """Not while any other training waits or runs."""
    if not broker.jobs().find(job) and broker.jobs().count(RETRAIN.service):
        return False
    queues.start(job, queues.step(RETRAIN, {}), admin=True)
    return True


@app.task
def retrain_if_due() -> None:
    cron = settings().schedule
    due = Retraining(_store, cron, tzlocal.get_localzone(), broker.jobs().find, _start).check(datetime.now(UTC))
    broker.client().set(schedule.STATE, json.dumps({"cron": cron, "next": due and due.isoformat()}), ex=120)


@app.task
def mind_the_disk() -> None:
    disk.mind_reserve(settings().home)


@app.task
def expire_jobs() -> None:
    for queue in QUEUES:
        broker.jobs().expire(queue)
    broker.jobs().forget()
    checkpoints.remove_ended(_store, lambda job: bool(record := broker.jobs().find(job)) and not record["ended"])


@app.task
def survey() -> None:
    _survey.refresh()


@app.task
def clear_the_store() -> None:
    uploads.remove_unread(_store)
    _store.collect()


@signals.setup_logging.connect
def _log(**_: Any) -> None:
    logs.configure("scheduler")


@signals.beat_init.connect
def _begin(sender: beat.Service, **_: Any) -> None:
    settings().home.mkdir(mode=0o700, parents=True, exist_ok=True)
    REGISTRY.register(_survey)
    process.attend()


schedule.next_run(settings().schedule, datetime.now(UTC))  # a bad expression stops the service at once
_chores = settings().chore_seconds
_EVERY = {mind_the_disk: 1, retrain_if_due: min(_chores, 5), survey: _chores, expire_jobs: _chores}
app.conf.update(
    beat_scheduler=Scheduler,
    result_expires=None,
    beat_schedule={
        task.__name__: {"task": task.name, "schedule": seconds, "last_run_at": datetime.fromtimestamp(0, UTC)}
        for task, seconds in (_EVERY | {clear_the_store: 60 * _chores}).items()
    },
)
