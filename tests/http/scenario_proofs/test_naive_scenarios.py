"""The engine against the naive model, figure by figure, on random scenarios."""

import itertools
import json
import math
import os
from collections import Counter, defaultdict

import pytest
from naive_scenario import SECOND, Model
from random_scenarios import random_scenario

pytestmark = pytest.mark.numerical

SEED = int(os.environ.get("TEST_SEED", 1))
BATCHES, BATCH_SIZE = 4, 500
FAILURES = ["timedOut", "rejected", "expired", "resourceTimedOut", "stuck"]
POOL_ENDS = ["completed", "rejected", "discarded", "dropped", "callerRan", "expired"]
COUNTS = {
    "pools": ["submitted", *POOL_ENDS, "largestPoolSize", "largestQueueSize"],
    "resources": ["acquired", "timedOut", "largestQueueSize"],
    "cpus": [],
}
PERCENTILES = {"p50": 500, "p90": 900, "p99": 990, "p999": 999}


def distribution(times):
    if not times:
        return None
    ranked = [None, *sorted(time / 1000 for time in times)]
    figures = {name: ranked[-(-len(times) * rank // 1000)] for name, rank in PERCENTILES.items()}
    return figures | {"mean": sum(times) / len(times) / 1000, "max": ranked[-1]}


def source_figures(model, requests):
    requests = [request for request in requests if request.is_measured]
    successes = [request for request in requests if not request.failure]
    for request in successes:
        assert request.spent.total() == request.response
    spent = sum((request.spent for request in successes), Counter())
    return {
        "requests": len(requests),
        "attempts": sum(request.attempts for request in requests),
        "succeeded": len(successes),
        "goodputPerSecond": len(successes) * SECOND / (model.clock.end - model.clock.warmup),
        "failures": {kind: sum(one.failure == kind for one in requests) for kind in FAILURES},
        "responseMillis": distribution([request.response for request in successes]),
        "breakdown": {cause: time / len(successes) / 1000 for cause, time in spent.items()},
    }


def station_figures(model, part, station):
    available = station.capacity * (model.clock.end - model.clock.warmup)
    figures = {name: station.counts[name] for name in COUNTS[part]}
    figures["utilization"] = float(station.busy_time / available)
    return figures if part == "cpus" else figures | {"waitMillis": distribution(station.waits)}


def recovery_seconds(model):
    failed_by_second = defaultdict(list)
    for request in itertools.chain(*model.requests.values()):
        if request.is_measured:
            failed_by_second[request.arrived_at // SECOND].append(bool(request.failure))
    bad = [second for second, failed in failed_by_second.items() if sum(failed) > len(failed) / 2]
    if bad and max(bad) == max(failed_by_second):
        return None
    ends = [one["atSeconds"] + one["seconds"] for one in model.document["incidents"]]
    return max(0, max(bad) + 1 - max(ends)) if bad and ends else 0


def expected_run(model):
    run = {
        part: {name: station_figures(model, part, one) for name, one in vars(model)[part].items()}
        for part in COUNTS
    }
    run["sources"] = {name: source_figures(model, one) for name, one in model.requests.items()}
    tasks = [task for task in model.tasks if task.request.is_measured]
    wasted = sum(task.work for task in tasks if task.is_wasted())
    run["wastedFraction"] = wasted / max(1, sum(task.work for task in tasks))
    return run | {"recoverySeconds": recovery_seconds(model)}


def differences(expected, actual, path=""):
    if isinstance(expected, dict):
        for key, value in expected.items():
            yield from differences(value, (actual or {}).get(key), f"{path}/{key}")
    elif not is_close(expected, actual, path.rpartition("/")[2]):
        yield f"{path} is {actual}, not {expected}"


def is_close(expected, actual, name):
    if expected is None or actual is None:
        return expected is actual
    if name == "utilization":  # parts of a core are added up in whole microseconds
        return math.isclose(expected, actual, abs_tol=2e-5)
    if name in PERCENTILES:
        return expected <= actual <= expected * 1.008
    return math.isclose(expected, actual, rel_tol=1e-9)


def check_invariants(run):
    """These need no model."""
    for source in run["sources"].values():
        assert source["requests"] == source["succeeded"] + sum(source["failures"].values())
        assert source["attempts"] >= source["requests"]
        if source["succeeded"]:
            assert min(source["breakdown"].values()) >= 0
            total = sum(source["breakdown"].values())
            assert math.isclose(total, source["responseMillis"]["mean"], abs_tol=1e-9)
    for part in COUNTS:
        assert all(0 <= station["utilization"] <= 1 for station in run[part].values())
    for pool in run["pools"].values():
        assert pool["submitted"] >= sum(pool[end] for end in POOL_ENDS)
        assert pool["largestPoolSize"] <= pool["capacity"]


def run_unchecked(api, document):
    """Holding thousands of replies to the schema would take most of the time."""
    api.connection.request("POST", "/scenarios/run", json.dumps(document), api.headers)
    response = api.connection.getresponse()
    reply = json.load(response)
    assert response.status == 200, reply
    return reply["runs"][0]


def troubles(run):
    found = {"deadlock": run["deadlock"], "slowRecovery": run["recoverySeconds"]}
    for source in run["sources"].values():
        found |= {kind: True for kind, count in source["failures"].items() if count}
    for pool in run["pools"].values():
        found |= {end: True for end in POOL_ENDS if pool[end]}
    return {name for name, is_there in found.items() if is_there}


@pytest.mark.parametrize("batch", range(BATCHES))
def test_the_engine_agrees_with_a_naive_model(api, batch):
    seen = set()
    for number in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE):
        document = random_scenario(f"{SEED}.{number}")
        run, model = run_unchecked(api, document), Model(document)
        where = f"TEST_SEED={SEED}, scenario {number}: {json.dumps(document)}"
        assert not list(differences(expected_run(model), run)), where
        assert bool(run["deadlock"]) == model.has_deadlock(), where
        check_invariants(run)
        seen |= troubles(run)
    assert seen == {"deadlock", "slowRecovery", *FAILURES, *POOL_ENDS}
