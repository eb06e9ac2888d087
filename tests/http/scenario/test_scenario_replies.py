"""Sweeps, timelines, tables, progress and cancelling."""

import csv
import io
import os

import pytest
from probe import MIB, Probe, message
from scenarios import EXAMPLES, ask, codes, exponential, run_of, service, target
from simulating import CSV, STREAM, messages

from harness import wait_until

SMALL = service(80, [{"waitMillis": exponential(100)}], objective={"p99ResponseMillis": 600})
REPLIES = {
    "run": "ScenarioReply",
    "capacity": "CapacityReply",
    "tune": "TuneReply",
    "remedies": "RemediesReply",
}
SIZES = {"pools.http.corePoolSize": [6, 16], "loadFactor": [0.5, 1]}


def test_vary_runs_every_combination_as_set_would(api):
    reply = ask(api, "run", SMALL | {"vary": SIZES})
    pairs = [tuple(run["settings"].values()) for run in reply["runs"]]
    assert pairs == [(6, 0.5), (6, 1), (16, 0.5), (16, 1)]
    for run in reply["runs"]:
        assert run_of(api, SMALL, run["settings"])["sources"] == run["sources"]
    assert "The worst is pools.http.corePoolSize=6 and loadFactor=1" in reply["summary"]


def test_a_queue_that_only_grows_never_passes(api):
    patient = {"objective": {"p99ResponseMillis": 10**6}, "pools.http.corePoolSize": 7}
    run = run_of(api, SMALL, patient)
    assert not run["meetsObjective"] and "OVERLOADED" in codes(run)


def test_a_run_too_short_for_a_nearly_full_pool_says_so(api):
    nearly_full = service(9, [{"waitMillis": exponential(100)}], {"corePoolSize": 1})
    [warning] = ask(api, "run", nearly_full, {"seconds": 200})["warnings"]
    assert warning["code"] == "SHORT_TRACE" and "long to settle" in warning["detail"]
    assert ask(api, "run", nearly_full, {"seconds": 10000})["warnings"] == []


def test_replications_that_differ_widely_are_pointed_out(api):
    wild = {"distribution": "LOGNORMAL", "p50Millis": 0.01, "p99Millis": 1000}
    [warning] = ask(api, "run", service(10, [{"waitMillis": wild}], {"corePoolSize": 99}))[
        "warnings"
    ]
    assert warning["code"] == "SHORT_TRACE" and "could be anywhere" in warning["detail"]


def test_callers_that_stall_are_not_said_to_be_well(api):
    summary = ask(api, "run", EXAMPLES["caller-runs"], {"objective": None})["summary"]
    assert summary.startswith("The service keeps up only by stalling its callers")


def test_a_search_says_that_it_passes_over_vary(api):
    assert "VARY_IGNORED" in codes(ask(api, "capacity", SMALL | {"vary": SIZES}))


def test_the_timeline_adds_up_to_the_run(api):
    run = run_of(api, SMALL, series=10)
    series = run["series"]
    assert series["bucketMillis"] == 3000
    assert sum(series["sources"]["web"]["requests"]) == run["sources"]["web"]["requests"]
    pool = series["pools"]["http"]
    assert max(pool["peakQueue"]) == run["pools"]["http"]["largestQueueSize"]
    utilization = run["pools"]["http"]["utilization"]
    assert sum(pool["utilization"]) / 10 == pytest.approx(utilization, abs=0.002)


def test_a_table_has_a_row_for_each_run(api):
    scenario = SMALL | {"vary": SIZES}
    rows = list(csv.DictReader(io.StringIO(api.post("/scenarios/run", scenario, CSV).text)))
    runs = ask(api, "run", scenario)["runs"]
    assert [float(row["sources.web.responseMillis.p99"]) for row in rows] == [
        run["sources"]["web"]["responseMillis"]["p99"] for run in runs
    ]


@pytest.mark.parametrize("question", REPLIES)
def test_a_stream_ends_with_the_plain_reply(api, question):
    scenario = SMALL | {"loadFactor": 1.2}
    *progress, result = messages(api.post(target(question), scenario, STREAM), REPLIES[question])
    fractions = [data["fraction"] for _, data in progress]
    assert fractions == sorted(fractions) and result == ("result", ask(api, question, scenario))


@pytest.mark.parametrize("question", REPLIES)
def test_work_stops_when_the_client_leaves(start_server, question):
    long = SMALL | {"seconds": 10000, "replications": 50, "loadFactor": 1.2}
    with Probe(start_server()) as probe:
        wire = probe.wire(message("POST", f"/scenarios/{question}", long, STREAM))
        assert wire.head()[0] == 200
        wait_until(lambda: probe.gauges()["memory_bytes"] > probe.base_memory + MIB // 16)
        wire.close()
        probe.wait_for(simulations=0, memory_bytes=probe.base_memory)


def test_memory_follows_the_tasks_in_flight(start_server):
    with Probe(start_server("--max-memory", "32M")) as probe:
        client = probe.client()
        many = service(10000, [{"waitMillis": 0.5}], replications=1)
        assert run_of(client, many)["sources"]["web"]["requests"] > 290_000
        backlog = client.post(target("run", {"durationFactor": 100, "seconds": 300}), many)
        assert "tasks in flight" in backlog.problem(507, "OUT_OF_CAPACITY")


def test_one_core_gives_the_same_bytes_as_all(start_server, api):
    core = min(os.sched_getaffinity(0))
    alone = start_server(preexec_fn=lambda: os.sched_setaffinity(0, {core})).client()
    for question in REPLIES:
        path = target(question, {"seconds": 40, "loadFactor": 0.5}, series=5)
        replies = [client.post(path, EXAMPLES["retry-storm"]) for client in (alone, api)]
        assert replies[0].ok() and replies[0].body == replies[1].body
