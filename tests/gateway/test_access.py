"""Tokens, hosts and origins, on the real application and broker."""

import re

import pytest

from services.gateway.app import create_app
from shared.errors import SixteenError
from shared.exposure import check_exposure

ADMIN, WRITE = "a" * 24, "w" * 24
TEXT = {"text": "A cat\nA hat"}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def app(jobs, configure):
    configure(admin_tokens=f"{'b' * 24},{ADMIN}", write_tokens=WRITE, hosts="rap.example")
    return create_app()


def routes(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield method, re.sub("<.*>", "x", rule.rule)


def test_only_the_probes_the_pad_and_the_description_need_no_token(app):
    for headers in ({}, bearer("x" * 24), bearer(""), bearer("é"), {"Authorization": f"Basic {ADMIN}"}):
        answers = {
            path: app.test_client().open(path, method=method, headers=headers, buffered=True)
            for method, path in routes(app)
        }
        opened = {path for path, answer in answers.items() if answer.status_code != 401}
        assert opened == {"/healthz", "/readyz", "/metrics", "/openapi.json", "/", "/pad/x", "/docs", "/swagger/x"}
    assert answers["/v1/verses"].headers["WWW-Authenticate"] == "Bearer"


def test_a_write_token_writes_but_changes_nothing_and_exports_nothing(app):
    app.add_url_rule("/v1/unlisted", "unlisted", lambda: "")

    def refused(token):
        client = app.test_client()
        return {
            (m, path)
            for m, path in routes(app)
            if client.open(path, method=m, headers=bearer(token), buffered=True).status_code == 403
        }

    assert refused(ADMIN) == set()
    barred = refused(WRITE)
    assert barred >= {("GET", f"/v1/{path}") for path in ("songs", "pairs", "titles", "jobs", "unlisted")}
    assert barred >= {("POST", f"/v1/{path}") for path in ("uploads", "trainings", "aliases")}
    assert barred >= {route for route in routes(app) if route[0] in ("PUT", "DELETE")} - {("DELETE", "/v1/jobs/x")}
    assert barred.isdisjoint({("POST", "/v1/verses"), ("POST", "/v1/analyses"), ("GET", "/v1/artists")})


def test_a_write_token_follows_and_cancels_only_the_jobs_that_it_could_make(app):
    client = app.test_client()
    for path, body, status in (("/v1/analyses", TEXT, 200), ("/v1/trainings", {}, 403)):
        job = client.post(path, json=body, headers=bearer(ADMIN)).location
        for method in ("GET", "DELETE"):
            assert client.open(job, method=method, headers=bearer(WRITE)).status_code == status
    assert client.get(job, headers=bearer(ADMIN)).json["status"] == "queued"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rap.example:1616"}, 200),
        ({"Host": "rap.example", "Origin": "https://rap.example"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost:1616", "Origin": "http://localhost:8000"}, 403),
        ({"Host": "rap.example", "Origin": "null"}, 403),
    ],
    ids=str,
)
def test_hosts_and_origins(app, headers, status):
    assert app.test_client().get("/v1/artists", headers=headers | bearer(ADMIN)).status_code == status


def test_without_tokens_only_this_machine_is_served(jobs, configure):
    client = create_app().test_client()
    assert client.get("/v1/jobs").status_code == 200
    assert client.get("/v1/jobs", environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 401
    check_exposure(["127.0.0.1", "::1", "localhost"])
    with pytest.raises(SixteenError, match="SIXTEEN_ADMIN_TOKENS"):
        check_exposure(["127.0.0.1", "0.0.0.0"])
    configure(admin_tokens="secret")
    with pytest.raises(SixteenError, match="at least 20"):
        check_exposure(["127.0.0.1"])
    configure(admin_tokens=ADMIN)
    check_exposure(["0.0.0.0"])
