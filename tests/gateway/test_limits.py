"""Back-pressure and size limits, on a real broker that no worker drains."""

from services.gateway.app import create_app

TEXT = {"text": "A cat\nA hat"}


def test_a_full_queue_says_when_to_come_back_but_answers_a_retry(jobs, configure):
    configure(max_queue=2)
    client = create_app().test_client()
    answers = [client.post("/v1/analyses", json=TEXT, headers={"Idempotency-Key": key}) for key in "abca"]
    assert [answer.status_code for answer in answers] == [202, 202, 429, 202]
    assert answers[2].headers["Retry-After"].isdecimal()
    assert "SIXTEEN_MAX_QUEUE" in answers[2].json["error"]["message"]
    assert answers[3].json == answers[0].json
    client.delete(answers[0].location)
    assert client.post("/v1/analyses", json=TEXT).status_code == 202


def test_a_full_broker_refuses_only_large_requests(jobs, configure):
    configure(max_broker_bytes=1)
    client = create_app().test_client()
    refused = client.post("/v1/analyses", json={"text": 20_000 * "a line\n"})
    assert (refused.status_code, "SIXTEEN_MAX_BROKER_BYTES" in refused.text) == (429, True)
    assert client.post("/v1/analyses", json=TEXT).status_code == 202


def test_a_body_may_have_four_megabytes(jobs):
    client = create_app().test_client()
    statuses = [client.post("/v1/rhymes", json={"phrase": size * "a"}).status_code for size in (4_000_000, 4_200_000)]
    assert statuses == [422, 413]
