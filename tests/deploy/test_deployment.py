"""What can be checked without a container engine. scripts/check_images.py runs each image's commands."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import grimp
import pytest
import yaml
from packaging.utils import canonicalize_name

from scripts import build_dashboards
from scripts.pin_images import listed
from shared.settings import QUEUES, SERVICES

ROOT = Path(__file__).parents[2]
PROMETHEUS = ROOT / "deploy" / "prometheus"


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path):
    for file in ROOT.glob("docker-compose*.yml"):
        shutil.copy(file, tmp_path)
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    return tmp_path


def composed(project, *files):
    assert run("deploy/make-secrets", cwd=project).returncode == 0
    result = run("docker-compose", *(f"--file={file}" for file in files), "config", "--format=json", cwd=project)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


def test_compose_has_no_default_password(project):
    refused = run("docker-compose", "config", "--quiet", cwd=project)
    assert (refused.returncode, "make-secrets" in refused.stderr) == (1, True)
    assert composed(project) == composed(project)
    secrets = re.findall("=([0-9a-f]{48})\n", (project / ".env").read_text())
    assert (len(set(secrets)), (project / ".env").stat().st_mode & 0o077) == (4, 0)


def test_every_container_is_pinned_checked_unprivileged_and_private(project):
    services = composed(project)
    assert set(services) == {*SERVICES, *QUEUES, "redis", "prometheus", "grafana"}
    dockerfile = (ROOT / "deploy" / "Dockerfile").read_text()
    for name, service in services.items():
        image = service.get("image") or re.search(r"FROM (\S+)", dockerfile)[1]
        assert re.search(r":v?\d+\.\d+\.\d+", image), name
        assert (service.get("user") or re.findall(r"\nUSER (\S+)", dockerfile)[-1]) not in ("root", "0")
        assert service["healthcheck"]["test"]
        assert any(volume["type"] == "volume" for volume in service["volumes"])
        assert all(Path(volume["source"]).exists() for volume in service["volumes"] if volume["type"] == "bind")
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ()))

    scraped = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["scrape_configs"][0]["dns_sd_configs"]
    assert {name: str(group["port"]) for group in scraped for name in group["names"]} == {
        name: service["environment"]["SIXTEEN_PORT" if name == "gateway" else "SIXTEEN_METRICS_PORT"]
        for name, service in services.items()
        if "build" in service
    }


def test_the_gpu_override_gives_a_gpu_to_those_that_use_one(project):
    services = composed(project, "docker-compose.yml", "docker-compose.gpu.yml")
    built = {name for name, service in services.items() if service.get("build", {}).get("args", {}).get("HARDWARE")}
    assert built == {"trainer", "generator", "generator-long"}
    for name in built:
        assert services[name]["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
        assert "cuda" in services[name]["environment"].values()


def test_each_image_lists_and_pins_what_its_service_imports():
    graph = grimp.build_graph("services", "shared", include_external_packages=True, cache_dir=None)
    owners = metadata.packages_distributions()
    pinned = {requirement.name for requirement in listed("pins")}
    for service in SERVICES:
        imported = {module.partition(".")[0] for module in graph.find_upstream_modules(f"services.{service}", True)}
        needed = {
            canonicalize_name(owners[name][0]) for name in imported - {*sys.stdlib_module_names, "services", "shared"}
        }
        given = {r.name for r in listed("common", service, *["generator-cpu"] * (service == "generator"))}
        assert needed <= given, f"Add {needed - given} to deploy/requirements/{service}.txt."
        assert given <= pinned, "Run python -m scripts.pin_images."


@pytest.mark.parametrize("arguments", ["check config prometheus.yml local.yml", "test rules rules.test.yml"])
def test_promtool(arguments):
    result = run("promtool", *arguments.split(), cwd=PROMETHEUS)
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_alert_has_a_case_that_fires():
    groups = yaml.safe_load((PROMETHEUS / "rules.yml").read_text())["groups"]
    tests = yaml.safe_load((PROMETHEUS / "rules.test.yml").read_text())["tests"]
    fired = {case["alertname"] for test in tests for case in test["alert_rule_test"] if case.get("exp_alerts")}
    assert fired == {rule["alert"] for group in groups for rule in group["rules"] if "alert" in rule}


def test_the_dashboards_are_as_grafanas_sdk_builds_them():
    shipped = {file.name: file.read_text() for file in build_dashboards.FOLDER.iterdir()}
    assert shipped == build_dashboards.dashboards(), "Run python -m scripts.build_dashboards."
