"""The HTTP API, on the real stack."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from openapi_schema_validator import validate as validate_body
from openapi_spec_validator import validate

from shared.catalogues import DEMO_ARTIST

VERSE = {"artist": DEMO_ARTIST, "lines": 4}


def test_a_post_makes_a_job_to_wait_for(stack):
    accepted = stack.http.post("/v1/verses", json=VERSE | {"count": 20})
    assert (accepted.status_code, accepted.json()["result"]) == (202, None)
    assert accepted.headers["Location"] == f"/v1/jobs/{accepted.json()['id']}"
    job = stack.http.get(accepted.headers["Location"], params={"wait": 60}).json()
    assert (job["status"], len(job["result"]["verses"])) == ("done", 20)
    assert stack.http.delete(accepted.headers["Location"]).json() == job  # too late to cancel


def test_openapi_is_valid_and_describes_real_answers(stack):
    spec = stack.http.get("/openapi.json").json()
    validate(spec)
    waiting = {"params": {"wait": 60}}
    upload = {"data": {"artist": "By Upload"}, "files": {"files": ("a.txt", "One line here\nAnother near")}}
    for method, path, options, status in [
        ("post", "/v1/verses", {"json": VERSE, **waiting}, "200"),
        ("post", "/v1/uploads", upload | waiting, "200"),
        ("post", "/v1/verses", {"json": {"lines": 0}}, "default"),
        ("post", "/v1/analyses", {"json": {"text": "A cat\nA hat", "artist": DEMO_ARTIST}, **waiting}, "200"),
        ("post", "/v1/analyses", {"json": {"text": "A cat\nA hat"}, **waiting}, "200"),
        ("post", "/v1/profiles", {"json": {"artist": DEMO_ARTIST}, **waiting}, "200"),
        ("post", "/v1/rhymes", {"json": {"phrase": "cat"}, **waiting}, "200"),
        ("get", "/v1/pronunciations", {}, "200"),
        ("get", "/v1/artists", {}, "200"),
        ("get", "/v1/models", {}, "200"),
        ("get", "/v1/jobs", {}, "200"),
        ("get", "/readyz", {}, "200"),
    ]:
        body, described = stack.http.request(method, path, **options).json(), spec["paths"][path][method]
        response = described["responses"][status]
        if "$ref" in response:
            response = spec["components"]["responses"][response["$ref"].rpartition("/")[2]]
        validate_body(body, response["content"]["application/json"]["schema"] | {"components": spec["components"]})
        assert body.get("status") != "failed"


@pytest.mark.parametrize(
    ("method", "path", "options", "status"),
    [
        ("GET", "/v1/jobs/unknown?wait=600", {}, 404),
        ("GET", "/nowhere", {}, 404),
        ("PUT", "/v1/verses", {}, 405),
        ("POST", "/v1/verses", {"json": {"artist": "Nobody"}}, 404),
        ("POST", "/v1/verses", {"json": VERSE | {"lnies": 4}}, 422),
        ("POST", "/v1/verses", {"json": VERSE | {"lines": "four"}}, 422),
        ("POST", "/v1/verses", {"json": [VERSE]}, 422),
        ("POST", "/v1/verses?wait=-1", {"json": VERSE}, 422),
        ("POST", "/v1/verses", {"content": "{", "headers": {"Content-Type": "application/json"}}, 400),
        ("POST", "/v1/verses", {"data": VERSE}, 415),
        ("POST", "/v1/uploads", {"data": {"artist": "Me"}}, 422),
        ("POST", "/v1/verses", {"json": VERSE, "headers": {"Origin": "https://example.com"}}, 403),
        ("GET", "/v1/artists", {"headers": {"Host": "example.com"}}, 400),
    ],
)
def test_every_error_has_one_shape(stack, method, path, options, status):
    response = stack.http.request(method, path, **options)
    assert response.status_code == status
    assert list(response.json()) == ["error"]
    assert {"code", "message"} <= set(response.json()["error"]) <= {"code", "message", "details"}


def test_retries_with_one_key_make_one_job(stack):
    key = {"Idempotency-Key": uuid.uuid4().hex}
    with ThreadPoolExecutor(6) as pool:
        jobs = list(pool.map(lambda _: stack.http.post("/v1/verses?wait=60", json=VERSE, headers=key).json(), range(6)))
    assert jobs[0]["status"] == "done"
    assert jobs == 6 * jobs[:1]
    assert stack.http.post("/v1/verses", json=VERSE | {"lines": 2}, headers=key).status_code == 409


def test_a_seed_gives_the_same_verse_under_load(stack):
    def write(seed):
        return stack.http.post("/v1/verses?wait=60", json=VERSE | {"seed": seed}).json()["result"]

    alone = [write(seed) for seed in range(4)]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(write, 8 * [0, 1, 2, 3])) == 8 * alone
