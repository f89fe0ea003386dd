"""How a resting worker is called, on a real broker."""

import select

from shared import broker
from shared.jobs import Step


def rings(bell, seconds):
    return bool(select.select([bell], [], [], seconds)[0])


def test_a_job_rings_only_the_bell_of_the_queue_that_it_joins(jobs):
    with broker.subscription("trainer") as trainer, broker.subscription("evaluator-long") as evaluator:
        jobs.create("a", Step("trainer.train", "trainer", {}))
        assert (rings(trainer, 60), rings(evaluator, 0)) == (True, False)
        jobs.advance("a", "trainer.train", Step("evaluator.promote", "evaluator-long", {}))
        assert rings(evaluator, 60)


def test_a_queue_is_served_while_its_worker_rests_and_while_it_wakes(jobs):
    jobs.create("a", Step("ingest.ingest", "ingest", {}))
    assert not any(broker.alive().values())
    with broker.subscription("trainer"):
        assert [queue for queue, served in broker.alive().items() if served] == ["trainer"]
        jobs.create("b", Step("trainer.train", "trainer", {}))
    assert jobs.redis.ttl("sixteen:alive:trainer") > 0
