"""A scenario of one pool and one wait gives what /simulations gives for the same tasks."""

import itertools
import os
import random

import pytest
from simulating import listed, one_run

pytestmark = pytest.mark.numerical

SEED = int(os.environ.get("TEST_SEED", 1))
ENDS = {
    "ABORT": "rejected",
    "DISCARD": "discarded",
    "DISCARD_OLDEST": "dropped",
    "CALLER_RUNS": "callerRan",
}
SHARED = ["submitted", "completed", *ENDS.values(), "largestPoolSize", "largestQueueSize"]


def random_pool(draws, model, policy):
    core = draws.randint(0, 4)
    has_hand_off = model == "JDK" and policy != "DISCARD_OLDEST"
    return {
        "model": model,
        "rejectionPolicy": policy,
        "corePoolSize": core,
        "maximumPoolSize": core + draws.randint(1, 3),
        "queueCapacity": draws.choice([-1, 1, 3, 0 if has_hand_off else 2]),
        "keepAliveMillis": draws.randint(1, 20),
        "allowCoreThreadTimeOut": draws.random() < 0.3,
    }


def random_tasks(draws):
    """Times in whole milliseconds make many ties, and times in microseconds make few."""
    digits = draws.choice([0, 3])
    gaps = [draws.expovariate(1 / draws.choice([1, 1, 1, 15])) for _ in range(300)]
    return [
        (round(at, digits), round(draws.uniform(1, 25), digits))
        for at in itertools.accumulate(gaps, initial=0)
    ]


def as_scenario(pool, tasks):
    at_millis, millis = map(list, zip(*tasks))
    wait = {"waitMillis": {"distribution": "SEQUENCE", "millis": millis}}
    arrivals = {"distribution": "LISTED", "atMillis": at_millis}
    return {
        "seconds": 10,
        "replications": 1,
        "pools": {"p": pool},
        "tasks": {"job": {"pool": "p", "steps": [wait]}},
        "sources": {"web": {"task": "job", "arrivals": arrivals}},
    }


@pytest.mark.parametrize("policy", ENDS)
@pytest.mark.parametrize("model", ["JDK", "TOMCAT"])
def test_one_pool_and_one_wait_equal_a_simulation(api, model, policy):
    print(f"TEST_SEED={SEED}")
    draws, turned_away = random.Random(f"{SEED} {model} {policy}"), 0
    for _ in range(12):
        pool, tasks = random_pool(draws, model, policy), random_tasks(draws)
        simulated = one_run(api, listed(*tasks), **pool)
        [run] = api.post("/scenarios/run", as_scenario(pool, tasks)).ok()["runs"]
        for figure in (*SHARED, "waitMillis"):
            assert run["pools"]["p"][figure] == simulated[figure], (figure, pool)
        if not simulated["callerRan"]:  # a simulation leaves those out of its responses
            assert run["sources"]["web"]["responseMillis"] == simulated["responseMillis"], pool
            assert run["sources"]["web"]["failedFraction"] == simulated["lostFraction"], pool
        turned_away += simulated[ENDS[policy]]
    assert turned_away > 0
