from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from services.scheduler.retraining import Retraining
from shared import schedule
from shared.errors import InternalError, SixteenError
from shared.jobs import Step

STEP = Step("trainer.retrain", "trainer", {})
NOTHING = {"models": [], "failures": []}


def at(day, hour, minute=0):
    return datetime(2030, 1, day, hour, minute, tzinfo=UTC)


@pytest.fixture
def check(store, jobs):
    """Each call is a new scheduler's, so nothing can be remembered but in the store. Returns the open jobs."""

    def start(job):
        jobs.create(job, STEP)
        return True

    def run(now, cron="0 3 * * *", zone=UTC, start=start):
        Retraining(store, cron, zone, jobs.find, start).check(now)
        return [job["id"] for job in jobs.latest(100) if not job["ended"]]

    run(at(1, 12))
    return run


def test_a_run_starts_when_it_is_due_and_never_beside_the_last(check, jobs):
    assert check(at(2, 2, 59)) == []
    [first] = check(at(2, 3))
    assert check(at(2, 3)) == check(at(3, 3)) == [first]
    jobs.finish(first, STEP.task, NOTHING)
    [second] = check(at(3, 4))
    jobs.finish(second, STEP.task, NOTHING)
    assert check(at(3, 5)) == []


def test_a_week_of_downtime_is_caught_up_by_one_run(check, jobs, store):
    [job] = check(at(9, 14))
    jobs.finish(job, STEP.task, NOTHING)
    assert check(at(9, 15)) == []
    assert [(run["job"], run["outcome"]["status"]) for run in schedule.runs(store)] == [(job, "done")]


def test_a_scheduler_killed_after_making_the_job_makes_no_second(check, jobs):
    def die(job):
        jobs.create(job, STEP)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        check(at(2, 3), start=die)
    assert len(check(at(2, 3, 1))) == 1


def test_a_run_that_must_wait_or_that_the_broker_lost_stays_due(check, jobs):
    assert check(at(2, 3), start=lambda job: False) == []
    assert check(at(2, 4))
    jobs.redis.flushall()
    assert check(at(2, 5))


def test_a_failure_is_kept_and_not_tried_again_at_once(check, jobs, store):
    jobs.fail(check(at(2, 3))[0], STEP.task, InternalError("Out of luck."))
    assert check(at(2, 4)) == []
    jobs.finish(check(at(3, 3))[0], STEP.task, NOTHING | {"failures": ["One artist."]})
    check(at(3, 4))
    jobs.redis.flushall()
    outcomes = [(run["outcome"]["status"], *run["outcome"]["problems"]) for run in schedule.runs(store)]
    assert outcomes == [("failed", "One artist."), ("failed", "Out of luck.")]


def test_the_expression_is_in_local_time_and_may_be_off(check):
    assert check(at(9, 3), cron="off") == []
    assert check(at(2, 7, 59), zone=ZoneInfo("America/New_York")) == []
    assert check(at(2, 8), zone=ZoneInfo("America/New_York"))


@pytest.mark.parametrize("cron", ["daily", "61 * * * *", "0 0 30 2 *"])
def test_a_bad_expression_is_named(cron):
    with pytest.raises(SixteenError, match="SIXTEEN_SCHEDULE"):
        schedule.next_run(cron, at(1, 0))
