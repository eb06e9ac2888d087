"""On seeded scripts in every model, the past and a rebuilt executor equal the original."""

import os
import random

import pytest
from building import COUNTERS, op, without

SEED = int(os.environ.get("TEST_SEED", 20261))
POLICIES = ["ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST"]
SCRIPT_LENGTH = 40


def random_settings(rng):
    core = rng.randint(1, 3)
    return {
        "corePoolSize": core,
        "maximumPoolSize": core + rng.randint(0, 2),
        "keepAliveSteps": rng.randint(0, 4),
        "queueCapacity": rng.randint(1, 3),
        "rejectionPolicy": rng.choice(POLICIES),
    }


def random_command(rng, model, is_late):
    is_manual, name = model == "MANUAL", rng.choice("abcd")
    weighted = [
        (12, op("submitTask", durationSteps=rng.randint(1, 6), interruptible=rng.random() < 0.7)),
        (4, op("step", steps=rng.randint(1, 4))),
        (2, op("step", until=rng.choice(["EVENT", "IDLE", "TERMINATED"]), steps=8)),
        (2, op("cancelTask", taskId=f"task-{rng.randint(1, 12)}")),
        (1, op("configure", **random_settings(rng))),
        (5 * is_manual, op("addThread", threadName=name)),
        (1 * is_manual, op("shutdownThread", threadName=name)),
        (1 * (not is_manual), op("prestartCoreThreads")),
        (2 * is_late, op("shutdown")),
        (2 * is_late, op("shutdownNow")),
    ]
    weights, commands = zip(*weighted)
    return rng.choices(commands, weights)[0]


def send_on_its_route(executor, command):
    method, path = {
        "addThread": ("POST", "/threads"),
        "shutdownThread": ("DELETE", "/threads/{threadName}"),
        "submitTask": ("POST", "/tasks"),
        "cancelTask": ("DELETE", "/tasks/{taskId}"),
        "step": ("POST", "/step"),
        "shutdown": ("POST", "/shutdown"),
        "shutdownNow": ("POST", "/shutdown-now"),
        "prestartCoreThreads": ("POST", "/prestart"),
        "configure": ("PATCH", ""),
    }[command["op"]]
    body = None if method == "DELETE" else without(command, "op")
    return executor.request(method, path.format(**command), body).ok()


def everything(executor):
    state = without(executor.state(), "id")
    return state, executor.events(), executor.get("/tasks").ok(), executor.export()


@pytest.fixture(params=[SEED, SEED + 1])
def rng(request):
    return random.Random(request.param)


@pytest.fixture(params=["MANUAL", "JDK", "TOMCAT"])
def scenario(request, rng):
    model = request.param
    config = random_settings(rng) | {"model": model, "terminatedHookSteps": rng.randint(0, 2)}
    return config, [random_command(rng, model, n > 30) for n in range(SCRIPT_LENGTH)]


def test_every_version_reads_as_it_did(create, scenario):
    config, script = scenario
    executor = create(**config)
    states, events = [executor.state()], executor.events()
    for command in script:
        reply = send_on_its_route(executor, command)
        events += reply["events"]
        if reply["version"] == len(states):
            states.append(executor.state())
        assert reply["version"] == len(states) - 1

    assert executor.events() == events
    for version, state in enumerate(states):
        assert executor.state(atVersion=version) == state
        counts = state["stats"]
        ended = sum(counts[name] for name in COUNTERS[-8:])
        assert counts["submitted"] == counts["activeCount"] + counts["queueSize"] + ended
    for state in states[::7]:
        branch = create(**executor.export(atVersion=state["version"]))
        assert branch.state() == state | {"id": branch.id}


def test_every_step_reads_as_in_a_pool_stepped_singly(create, scenario):
    config, script = scenario
    executor, twin = create(**config, commands=script), create(**config)
    last_at_step = []
    for command in executor.export()["commands"]:
        for _ in range(command.get("steps", 0)):
            last_at_step.append(twin.state())
            twin.step()
        if command["op"] != "step":
            twin.batch(command)
    last_at_step.append(twin.state())

    assert len(last_at_step) == executor.summary()["step"] + 1
    for clock, state in enumerate(last_at_step):
        then = executor.state(atStep=clock)
        assert without(then, "id", "version") == without(state, "id", "version")
        if clock % 5 == 0:
            branch = create(**executor.export(atStep=clock))
            assert branch.state() == then | {"id": branch.id}


def test_routes_a_batch_and_a_rebuild_agree(create, scenario):
    config, script = scenario
    routed, batched = create(**config), create(**config)
    replies = [op(command["op"]) | send_on_its_route(routed, command) for command in script]
    entries = [without(reply, "events", "version", "step") for reply in replies]
    assert batched.batch(*script)["results"] == entries
    assert everything(routed) == everything(batched) == everything(create(**routed.export()))
