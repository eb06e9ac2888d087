"""The server beside the real executors: the same scripts, and no difference after any command."""

import contextlib
import http.client
import json
import os
import subprocess

import pytest
from harness import Server

from scripts import nested_script, script

SCRIPT_COUNT = 300
FINISH_STEPS = 10  # as in Driver.java
JAVA = ["java", "--add-opens", "java.base/java.util.concurrent=ALL-UNNAMED", "Driver"]

ROUTES = {
    "create": ("PUT", ""),
    "submitTask": ("POST", "/tasks"),
    "cancelTask": ("DELETE", "/tasks/{taskId}"),
    "completeTask": ("POST", "/tasks/{taskId}/complete"),
    "step": ("POST", "/step"),
    "prestartCoreThreads": ("POST", "/prestart"),
    "configure": ("PATCH", ""),
    "shutdown": ("POST", "/shutdown"),
    "shutdownNow": ("POST", "/shutdown-now"),
}

# The scripts prove little unless each of these turns up in the real executor's answers.
MUST_OCCUR = """STARTED: QUEUED:DROPPED: REJECTED DISCARDED CALLER_RAN COMPLETED: INTERRUPTED:
    REMOVED: :IDLE: SHUTTING_DOWN TERMINATED""".split()
MUST_OCCUR_IF_NESTED = "FAILED: :OPEN :WAITING CIRCLE STARVATION WAITS_FOR_LOST_TASK".split()


def as_java(value):
    if isinstance(value, list):
        return f"[{', '.join(value)}]"
    return value if isinstance(value, str) else json.dumps(value)


def as_line(command):
    words = {field: ",".join(v) if isinstance(v, list) else v for field, v in command.items()}
    return " ".join(f"{field}={as_java(value)}" for field, value in words.items())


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


def run(connection, executor, command):
    method, path = ROUTES[command["op"]]
    body = {key: value for key, value in command.items() if key != "op" and key not in path}
    return request(connection, method, executor + path.format(**command), body or None)


def finish(connection, executor):
    """Runs all that can run, as the driver does. No task in a deadlock may get to its end."""
    foretold = request(connection, "GET", executor + "/state").get("deadlock", {"waits": []})
    while True:
        state = request(connection, "GET", executor + "/state")
        busy = [thread for thread in state["threads"] if "taskId" in thread]
        free = [thread for thread in busy if "waitingFor" not in thread]
        if not free:
            break
        for thread in free:
            if "open" in thread:
                run(connection, executor, {"op": "completeTask", "taskId": thread["taskId"]})
        run(connection, executor, {"op": "step", "steps": FINISH_STEPS})
    assert {wait["taskId"] for wait in foretold["waits"]} <= {thread["taskId"] for thread in busy}


def verdict(connection, executor):
    reply = run(connection, executor, {"op": "step", "until": "IDLE"})
    if reply["stopReason"] == "DEADLOCK":
        return reply["deadlock"]["kind"]
    return reply["warnings"][0]["code"] if "warnings" in reply else reply["stopReason"]


def observe_server(connection, executor, command):
    """Runs the command, and describes the outcome as the driver does."""
    if command["op"] == "finish":
        finish(connection, executor)
        result = True
    else:
        result = run(connection, executor, command).get("result", True)
    state = request(connection, "GET", executor + "/state")
    stats = state["stats"]
    figures = {
        "step": state["step"],
        "ctl": state["ctl"],
        "size": stats["poolSize"],
        "active": stats["activeCount"],
        "largest": stats["largestPoolSize"],
        "finished": stats["completed"] + stats["interrupted"] + stats.get("failed", 0),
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
@pytest.mark.parametrize("write", [script, nested_script])
def test_the_model_matches_the_real_executor(model, write, connection, tmp_path):
    first_seed = int(os.environ.get("TEST_SEED", 20261))
    print(f"\n{model}: {SCRIPT_COUNT} scripts from TEST_SEED={first_seed}")
    scripts = {seed: write(model, seed) for seed in range(first_seed, first_seed + SCRIPT_COUNT)}
    unseen = MUST_OCCUR + (MUST_OCCUR_IF_NESTED if write is nested_script else [])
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
            if write is nested_script:
                # The server warns exactly when the real pool hangs.
                said = verdict(connection, f"/executors/seed-{seed}")
                assert (said != "IDLE") == (":WAITING" in real) and said != "STALLED", seed
                unseen = [text for text in unseen if text != said]
    assert not unseen
