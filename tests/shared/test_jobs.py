"""Records, leases and the sweeper, on a real broker."""

import pytest

from shared import queues
from shared.errors import BusyError, InternalError, SixteenError
from shared.jobs import Step
from shared.messages import ANALYZE

FIRST, SECOND = Step("generator.write", "generator", {"n": 1}), Step("evaluator.score", "evaluator", {"n": 2})


def take(jobs):
    """As a worker does first. Returns the job's id."""
    with queues.celery().connection_for_read() as connection:
        return connection.default_channel.basic_get("generator", no_ack=True).decode()[0][0]


def lapse(jobs, job):
    jobs.redis.hset(f"sixteen:job:{job}", "lease", 0)


def hold(jobs, job, owner):
    """A lease that cannot lapse, however slow the machine."""
    claim = jobs.claim(job, FIRST.task, owner)
    jobs.redis.hset(f"sixteen:job:{job}", "lease", 10**13)
    return claim


def test_a_job_has_one_worker_at_a_time_and_one_result(jobs):
    assert jobs.create("a", FIRST)
    assert not jobs.create("a", SECOND)
    assert hold(jobs, "a", "slow").message == FIRST.message
    assert not jobs.claim("a", FIRST.task, "other")
    lapse(jobs, "a")
    assert jobs.claim("a", FIRST.task, "other").starts == 2
    assert not jobs.report("a", "slow", {})

    assert jobs.advance("a", FIRST.task, SECOND)
    assert not jobs.advance("a", FIRST.task, SECOND._replace(message={"n": 3}))
    assert not jobs.fail("a", FIRST.task, InternalError("late"))
    assert not jobs.claim("a", FIRST.task, "late")
    assert jobs.claim("a", SECOND.task, "next")[:2] == (SECOND.message, 1)
    assert jobs.finish("a", SECOND.task, {"first": True})
    assert not jobs.finish("a", SECOND.task, {"first": False})
    assert not jobs.cancel("a")
    assert jobs.get("a")["result"] == {"first": True}
    assert (jobs.endings(), jobs.count("generator"), jobs.count("evaluator")) == ({("write", "done"): 1}, 0, 0)


def test_a_job_that_is_handed_back_is_first_in_line_and_has_not_been_started(jobs):
    for job in "ab":
        queues.start(job, FIRST)
    hold(jobs, take(jobs), "stopping")
    queues.hand_back("a", "stopping")
    assert take(jobs) == "a"
    assert jobs.claim("a", FIRST.task, "next").starts == 1


@pytest.mark.parametrize("loss", ["never sent", "taken but not claimed", "worker died"])
def test_the_sweeper_puts_a_lost_job_first_in_line_and_touches_no_other(jobs, loss):
    queues.start("busy", FIRST)
    hold(jobs, take(jobs), "alive")
    if loss == "never sent":
        ticket = jobs.create("lost", FIRST)
    else:
        queues.start("lost", FIRST)
        ticket = queues.front("generator")
        take(jobs)
    if loss == "worker died":
        jobs.claim("lost", FIRST.task, "dead")
        lapse(jobs, "lost")
    while 1000 * jobs.clock() < ticket + 2:  # tickets are milliseconds
        pass
    queues.start("behind", FIRST)

    sweeper = queues.Sweeper("generator")
    assert [sweeper.sweep() for _ in range(5)] == [0, 1, 0, 0, 0]
    assert (queues.depth("generator"), take(jobs), take(jobs)) == (2, "lost", "behind")


def test_a_job_counts_against_its_first_queue_until_it_ends(jobs, configure):
    configure(max_queue=1)
    jobs.create("a", FIRST)
    jobs.advance("a", FIRST.task, SECOND)
    with pytest.raises(BusyError, match="SIXTEEN_MAX_QUEUE"):
        jobs.create("b", FIRST)
    jobs.fail("a", SECOND.task, SixteenError("No."))
    assert jobs.create("b", FIRST)
    assert (jobs.get("a")["status"], jobs.endings()) == ("failed", {("write", "refused"): 1})


def test_only_a_job_that_never_started_expires(jobs):
    for job in ("stale", "started", "fresh"):
        jobs.create(job, FIRST)
    jobs.claim("started", FIRST.task, "worker")
    for job in ("stale", "started"):
        jobs.redis.zincrby("sixteen:admitted:generator", -25 * 3600_000, job)
    jobs.expire("generator")
    assert [jobs.get(job)["status"] for job in ("stale", "started", "fresh")] == ["failed", "running", "queued"]
    assert jobs.get("stale")["error"]["code"] == "expired"
    assert 29 * 86400 < jobs.redis.ttl("sixteen:job:stale") <= 30 * 86400
    assert jobs.redis.ttl("sixteen:job:fresh") == -1


def test_too_many_jobs_lose_the_oldest_that_ended(jobs, configure):
    configure(max_jobs=2)
    for job in "abcd":
        jobs.create(job, FIRST)
    for job in "bcd":
        jobs.cancel(job)
    jobs.forget()
    assert [job for job in "abcd" if jobs.find(job)] == ["a", "c", "d"]


def test_a_long_message_has_a_queue_of_its_own():
    assert [queues.step(ANALYZE, {"text": lines * "a line\n"}).queue for lines in (16, 100_000)] == [
        "evaluator",
        "evaluator-long",
    ]
