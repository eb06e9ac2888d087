"""The Compose files are valid, and refuse to start without their secrets."""

import os
import subprocess

import pytest
import yaml
from harness.contract import ROOT

SECRETS = {"STEPPOOL_TOKEN": "a-token", "POSTGRES_PASSWORD": "a-password"}


def resolve(name, variables):
    return subprocess.run(
        ["docker-compose", "-f", ROOT / "docker" / name, "config"],
        env={"PATH": os.environ["PATH"]} | variables,
        capture_output=True,
        text=True,
    )


def services_of(name):
    resolved = resolve(name, SECRETS)
    assert resolved.returncode == 0, resolved.stderr
    return yaml.safe_load(resolved.stdout)["services"]


def test_one_node_keeps_its_data_in_a_volume():
    (node,) = services_of("compose.yaml").values()
    assert node["build"]["context"] == str(ROOT)
    assert (ROOT / node["build"]["dockerfile"]).is_file()
    assert "/data" in str(node["volumes"])


def test_cluster_has_the_nodes_that_haproxy_expects():
    services = services_of("compose.cluster.yaml")
    config = (ROOT / "docker/haproxy.cfg").read_text()
    nodes = [name for name, service in services.items() if "build" in service]
    assert len(nodes) == 3
    for name in nodes:
        assert f"{name}:8080" in config
        assert "ports" not in services[name]


@pytest.mark.parametrize("name", ["compose.yaml", "compose.cluster.yaml"])
def test_a_token_is_required(name):
    resolved = resolve(name, {"POSTGRES_PASSWORD": "a-password"})
    assert resolved.returncode != 0
    assert "choose a bearer token" in resolved.stderr
