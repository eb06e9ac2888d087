"""Prometheus's own checker accepts both metrics routes."""

import os
import subprocess

import pytest
from building import submit

pytest_plugins = ["harness.fixtures"]


def promtool(text):
    command = [os.environ.get("PROMTOOL", "promtool"), "check", "metrics"]
    checked = subprocess.run(command, input=text, capture_output=True, text=True)
    return checked.returncode, checked.stdout + checked.stderr


def assert_accepted(reply):
    assert reply.status == 200 and "# TYPE" in reply.text
    assert promtool(reply.text) == (0, "")


def test_the_servers_metrics_before_and_after_traffic(start_server):
    client = start_server().client()
    assert_accepted(client.get("/metrics"))
    client.create("a").step()
    client.get("/nothing").problem(404, "NOT_FOUND")
    assert_accepted(client.get("/metrics"))


@pytest.mark.parametrize(
    "model, capacity", [("MANUAL", 1), ("JDK", 0), ("JDK", -1), ("TOMCAT", 2**31 - 1)]
)
def test_a_pools_metrics(create, model, capacity):
    executor = create(model=model, queueCapacity=capacity, commands=[*map(submit, "abc")])
    assert_accepted(executor.get("/metrics"))


def test_promtool_does_find_fault():
    assert promtool("# TYPE requests counter\nrequests 1\n")[0] != 0
