"""schemathesis sends whatever the description allows, and much that it does not."""

import subprocess
from pathlib import Path

TOKEN = "a" * 24
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"
    "response_schema_conformance,unsupported_method,ignored_auth"
)


def test_no_request_gets_a_5xx_or_an_answer_that_is_not_described(loaded, jobs, redis_url, tmp_path):
    """With no workers, which would spend minutes on the jobs that it makes. test_api.py checks their results."""
    loaded.set(admin_tokens=TOKEN, redis_url=redis_url, services="gateway")
    loaded.run("up")
    command = ["schemathesis", "--config-file", Path(__file__).with_name("schemathesis.toml"), "run"]
    command += [
        f"{loaded.http.base_url}/openapi.json",
        "--checks",
        CHECKS,
        "--max-examples=5",
        "--exclude-path=/readyz",
    ]
    result = subprocess.run([*command, f"--header=Authorization: Bearer {TOKEN}"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout.decode()
    assert jobs.count("generator") > 0
