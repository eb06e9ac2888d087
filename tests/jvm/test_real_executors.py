"""The server beside the real executors: the same scripts, and no difference after any command."""

import contextlib
import http.client
import json
import os
import subprocess

import pytest
from harness import Server

from scripts import script

SCRIPT_COUNT = 300
JAVA = ["java", "--add-opens", "java.base/java.util.concurrent=ALL-UNNAMED", "Driver"]

ROUTES = {
    "create": ("PUT", ""),
    "submitTask": ("POST", "/tasks"),
    "cancelTask": ("DELETE", "/tasks/{taskId}"),
    "step": ("POST", "/step"),
    "prestartCoreThreads": ("POST", "/prestart"),
    "configure": ("PATCH", ""),
    "shutdown": ("POST", "/shutdown"),
    "shutdownNow": ("POST", "/shutdown-now"),
}

# The scripts prove little unless each of these turns up in the real executor's answers.
MUST_OCCUR = """STARTED: QUEUED:DROPPED: REJECTED DISCARDED CALLER_RAN COMPLETED: INTERRUPTED:
    REMOVED: :IDLE: SHUTTING_DOWN TERMINATED""".split()


def as_java(value):
    if isinstance(value, list):
        return f"[{', '.join(value)}]"
    return value if isinstance(value, str) else json.dumps(value)


def as_line(command):
    return " ".join(f"{field}={as_java(value)}" for field, value in command.items())


@pytest.fixture
def connection():
    """A bare one: holding 100,000 replies to openapi.yaml would take most of the time."""
    with Server() as server:
        with contextlib.closing(http.client.HTTPConnection(server.host, server.port)) as opened:
            yield opened


def request(connection, method, path, body=None):
    connection.request(method, path, body and json.dumps(body).encode())
    response = connection.getresponse()
    reply = json.load(response)
    assert response.status in (200, 201), reply
    return reply


def observe_server(connection, executor, command):
    """Runs the command, and describes the outcome as the driver does."""
    method, path = ROUTES[command["op"]]
    body = {field: value for field, value in command.items() if field != "op"}
    body = body if body and method != "DELETE" else None
    result = request(connection, method, executor + path.format(**command), body).get(
        "result", True
    )
    state = request(connection, "GET", executor + "/state")
    stats = state["stats"]
    figures = {
        "step": state["step"],
        "ctl": state["ctl"],
        "size": stats["poolSize"],
        "active": stats["activeCount"],
        "largest": stats["largestPoolSize"],
        "finished": stats["completed"] + stats["interrupted"],
    }
    return f"{as_java(result)} {as_line(figures)} {as_java(state['result'])}"


@contextlib.contextmanager
def observe_real(scripts, file):
    """Yields the driver's lines, as it produces them."""
    file.write_text("".join(f"{as_line(command)}\n" for each in scripts for command in each))
    with subprocess.Popen([*JAVA, file], stdout=subprocess.PIPE, text=True) as driver:
        try:
            yield driver.stdout
        finally:
            driver.kill()


@pytest.mark.parametrize("model", ["JDK", "TOMCAT"])
def test_the_model_matches_the_real_executor(model, connection, tmp_path):
    first_seed = int(os.environ.get("TEST_SEED", 20261))
    print(f"\n{model}: {SCRIPT_COUNT} scripts from TEST_SEED={first_seed}")
    scripts = {seed: script(model, seed) for seed in range(first_seed, first_seed + SCRIPT_COUNT)}
    unseen = MUST_OCCUR
    with observe_real(scripts.values(), tmp_path / "scripts.txt") as real_lines:
        for seed, commands in scripts.items():
            for count, command in enumerate(commands, 1):
                real = real_lines.readline().rstrip("\n")
                served = observe_server(connection, f"/executors/seed-{seed}", command)
                assert served == real, "\n".join(
                    [f"TEST_SEED={seed}", *map(as_line, commands[:count])]
                    + [f"server: {served}", f"  real: {real}"]
                )
                unseen = [text for text in unseen if text not in real]
    assert not unseen
