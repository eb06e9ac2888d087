"""What POST /simulations computes, and the forms in which it answers."""

import csv
import io
import os
import random

import pytest
from building import step, submit, warning_codes, without
from simulating import CSV, STREAM, as_trace, even, listed, messages, one_run, poisson, sweep

from harness import contract

POLICIES = ["ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST"]


@pytest.mark.parametrize("path", ["/simulations", "/sizing"])
def test_the_documented_example_is_what_happens(api, path):
    operation = contract.find_operation("POST", path)
    request = operation["requestBody"]["content"]["application/json"]
    example = operation["responses"]["200"]["content"]["application/json"]["example"]
    reply = api.post(path, request["example"]).ok()
    for shortened in ("assumptions", "deploy"):
        del reply[shortened][1:]
    assert reply == example


def test_a_run_worked_out_by_hand(api):
    # From 1000: a runs 0-10, b waits for it and runs 10-14, c is rejected, d runs 14-20.
    workload = listed((1014, 6), (1000, 10), (1002, 4), (1003, 99))
    body = {"pool": {"corePoolSize": 1, "queueCapacity": 1}, "workload": workload}
    reply = api.post("/simulations", body, series=4).ok()
    assert reply["workload"] == {
        "tasks": 4,
        "spanMillis": 14,
        "totalDurationMillis": 119,
        "offeredLoad": 8.5,
        "peakConcurrency": 3,
    }
    [run] = reply["runs"]
    assert (run["completed"], run["rejected"], run["lostFraction"]) == (3, 1, 0.25)
    assert run["waitMillis"] == pytest.approx(dict(mean=8 / 3, p50=0, p90=8, p99=8, p999=8, max=8))
    assert (run["responseMillis"]["p50"], run["responseMillis"]["max"]) == (10, 12)
    assert (run["meanQueueSize"], run["meanPoolSize"], run["utilization"]) == (0.4, 1, 1)
    assert run["series"] == {
        "bucketMillis": 5,
        "arrivals": [3, 0, 1, 0],
        "losses": [1, 0, 0, 0],
        "peakThreads": [1, 1, 1, 1],
        "peakBusyThreads": [1, 1, 1, 1],
        "peakQueue": [1, 1, 0, 0],
        "maxWaitMillis": [8, 0, 0, 0],
    }


def test_equal_times_keep_their_order_and_round_to_microseconds(api):
    reply = sweep(api, listed((5.0004, 7), (5, 0), (4.9996, 0.0016)), corePoolSize=1)
    assert reply["workload"]["offeredLoad"] is None
    assert reply["workload"]["totalDurationMillis"] == 7.003
    assert reply["runs"][0]["waitMillis"]["max"] == 7.001


@pytest.mark.parametrize(
    "workload, threads, capacity, lost, wait",
    [
        (poisson(200_000, 50, 100), 4, 2, 0.293543, None),
        (poisson(200_000, 3, 500), 2, 3, 0.085113, 230.857),
        (poisson(200_000, 20, 250), 10, 0, 0.018385, 0),
    ],
    ids=["M/M/4/6", "M/M/2/5", "Erlang B"],
)
def test_published_queueing_values(api, workload, threads, capacity, lost, wait):
    run = one_run(api, workload, corePoolSize=threads, queueCapacity=capacity)
    assert run["lostFraction"] == pytest.approx(lost, rel=0.03, abs=0.002)
    assert wait is None or run["waitMillis"]["mean"] == pytest.approx(wait, rel=0.03)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("model", ["JDK", "TOMCAT"])
def test_a_live_executor_agrees_exactly(api, create, model, policy):
    draws = random.Random(f"{model} {policy}")
    pool = dict(model=model, corePoolSize=2, maximumPoolSize=5, queueCapacity=3)
    pool["rejectionPolicy"] = policy
    tasks, commands, now = [], [], 0
    for number in range(300):
        gap = draws.choice([0, 0, 1, 1, 2, 3, draws.randint(1, 40)]) if number else 0
        now += gap
        tasks.append((now, draws.randint(1, 30)))
        commands += [step(gap)] * (gap > 0) + [submit(f"t{number}", tasks[-1][1])]
    live = create(**pool, keepAliveSteps=7, commands=commands)
    live.step(until="IDLE")
    stats = live.summary()["stats"]
    ran = live.get("/tasks", status="COMPLETED").ok()["tasks"]
    added = [event for event in live.events(limit=10000) if event["type"] == "THREAD_ADDED"]

    run = one_run(api, listed(*tasks), **pool, keepAliveMillis=7)
    shared = stats.keys() & run.keys()
    assert len(shared) == 8 and stats["completed"] < stats["submitted"]
    assert {name: run[name] for name in shared} == {name: stats[name] for name in shared}
    assert run["threadsCreated"] == len(added) > 5
    for figure, moment in (("waitMillis", "startedAt"), ("responseMillis", "endedAt")):
        times = sorted(task[moment] - task["submittedAt"] for task in ran)
        assert run[figure]["mean"] == pytest.approx(sum(times) / len(times), rel=1e-14)
        assert (run[figure]["p50"], run[figure]["max"]) == (times[(len(times) - 1) // 2], times[-1])


def test_a_sweep_runs_every_combination_on_the_same_draws(api):
    workload = poisson(2000, 100, 30)
    pool = {"corePoolSize": [2, 4], "queueCapacity": [5, -1]}
    body = {"pool": pool, "loadFactor": [1, 1.5], "durationFactor": [2], "workload": workload}
    reply = api.post("/simulations", body).ok()
    assert reply["workload"] == sweep(api, workload, corePoolSize=1)["workload"]
    alone = [
        body | {"pool": {"corePoolSize": core, "queueCapacity": capacity}, "loadFactor": load}
        for core in (2, 4)
        for capacity in (5, -1)
        for load in (1, 1.5)
    ]
    assert reply["runs"] == [api.post("/simulations", one).ok()["runs"][0] for one in alone]
    assert [run["submitted"] for run in reply["runs"][:2]] == [2000, 3000]


def test_the_bytes_depend_on_the_seed_but_not_on_the_cores(api, start_server):
    one_core = {min(os.sched_getaffinity(0))}
    narrow = start_server(preexec_fn=lambda: os.sched_setaffinity(0, one_core)).client()
    workload, several_slices = poisson(5000, 100, 30), poisson(70_000, 100, 30)
    for path, body in (
        ("/simulations", {"pool": {"corePoolSize": [3, 4, 5]}, "workload": several_slices}),
        ("/sizing", {"objective": {"p99WaitMillis": 20}, "workload": workload}),
    ):
        reply = api.post(path, body, series=50)
        assert reply.status == 200 and reply.body == narrow.post(path, body, series=50).body
    first, second = (one_run(api, workload | {"seed": seed}, corePoolSize=4) for seed in (1, 2))
    assert one_run(api, workload, corePoolSize=4) == first != second


@pytest.mark.parametrize(
    "workload, pool, expected, mentions",
    [
        (even(10, (100, 20)), {"maximumPoolSize": 8}, ["MAX_UNREACHABLE"], "2 of its 8"),
        (even(10, (100, 20)), {"rejectionPolicy": "DISCARD"}, ["SILENT_LOSS"], "DISCARD"),
        (even(30, (100, 20)), {}, ["OVERLOADED"], "3.00 threads"),
        (even(30, (100, 20)), {"queueCapacity": 5}, ["OVERLOADED"], "refused"),
        (even(30, (100, 20)), {"queueCapacity": 0, "maximumPoolSize": 4}, [], None),
        (
            even(30, (100, 20)),
            {"queueCapacity": 5, "maximumPoolSize": 4},
            ["QUEUES_BEFORE_GROWING"],
            "3 of its 4",
        ),
        (listed((0, 1000), (1, 1000)), {}, [], None),
        (even(10, (20, 3000), (400, 1), (20, 99)), {}, ["SPIKE_HIDDEN"], "from 3000 s"),
        (even(10, (20, 3000), (400, 1)), {"queueCapacity": 0}, ["SPIKE_HIDDEN"], "50% were lost"),
        (
            listed((0, 1), (0, 1), (0, 1)),
            {"queueCapacity": 0, "rejectionPolicy": "CALLER_RUNS"},
            ["CALLER_RAN"],
            "1 of 3",
        ),
    ],
)
def test_warnings_about_a_run(api, workload, pool, expected, mentions):
    run = one_run(api, workload, corePoolSize=2, **pool)
    assert warning_codes(run) == expected
    assert not mentions or mentions in run["warnings"][0]["detail"]


def test_overload_is_judged_on_the_scaled_traffic(api):
    body = {"pool": {"corePoolSize": 2}, "workload": even(15, (100, 20))}
    runs = api.post("/simulations", body | {"loadFactor": [1, 2], "durationFactor": [0.5, 1]})
    assert [warning_codes(run) for run in runs.ok()["runs"]] == [[], [], [], ["OVERLOADED"]]


@pytest.mark.parametrize(
    "count, load_factor, is_short",
    [(999, 1, True), (1000, 1, False), (999, 5, True), (1000, 0.5, True)],
)
def test_too_few_tasks_for_a_p99(api, count, load_factor, is_short):
    trace = as_trace(*((at, 1) for at in range(count)))
    reply = api.post("/simulations", trace, corePoolSize=9, loadFactor=load_factor).ok()
    assert warning_codes(reply) == ["SHORT_TRACE"] * is_short


def test_a_traces_own_warnings_reach_the_reply(api):
    rows = "".join(f"{1700000000000 + n // 5 * 1000},20,home,200,{n > 0}\n" for n in range(1000))
    trace = "timeStamp,elapsed,label,responseCode,success\n" + rows.lower()
    expected = ["DURATIONS_INCLUDE_WAIT", "FAILED_ROWS", "COARSE_TIMESTAMPS"]
    assert warning_codes(api.post("/simulations", trace, corePoolSize=2).ok()) == expected
    table = api.post("/simulations", trace, CSV, corePoolSize=2).text
    assert table.endswith(f",{' '.join(expected)}\n")


def test_illegal_combinations_are_left_out_and_named(api):
    reply = sweep(api, even(1, (100, 10)), corePoolSize=[1, 3], maximumPoolSize=[2, 4])
    sizes = [(r["pool"]["corePoolSize"], r["pool"]["maximumPoolSize"]) for r in reply["runs"]]
    assert sizes == [(1, 2), (1, 4), (3, 4)]
    assert warning_codes(reply) == ["ILLEGAL_COMBINATIONS"]
    assert "corePoolSize=3 maximumPoolSize=2 (" in reply["warnings"][0]["detail"]
    many = sweep(api, even(1, (100, 10)), corePoolSize=list(range(1, 31)), maximumPoolSize=1)
    assert many["warnings"][0]["detail"].endswith("; and 9 more.")


def test_a_trace_and_its_query_equal_listed_tasks_and_their_json(api):
    draws = random.Random(1)
    tasks = [(draws.randrange(100_000), draws.randrange(1, 300)) for _ in range(2000)]
    pool = {"model": "TOMCAT", "corePoolSize": [2, 4], "maximumPoolSize": 6, "queueCapacity": 3}
    pool |= {"keepAliveMillis": 0.5, "rejectionPolicy": ["ABORT", "DISCARD"]}
    body = {"pool": pool, "loadFactor": 1.5, "workload": listed(*tasks) | {"seed": 7}}
    query = pool | {"corePoolSize": "2, 4", "rejectionPolicy": "abort,DISCARD"}
    traced = api.post("/simulations", as_trace(*tasks), **query, loadFactor=1.5, seed=7).ok()
    assert traced["workload"].pop("source")["rows"] == 2000
    assert traced == api.post("/simulations", body).ok()


def test_csv_has_the_same_figures_in_one_row_a_run(api):
    body = {"pool": {"corePoolSize": [2, 8]}, "workload": poisson(500, 100, 30)}
    reply = api.post("/simulations", body, CSV)
    assert reply.headers.get_content_type() == "text/csv"
    rows = list(csv.DictReader(io.StringIO(reply.text)))
    assert [row.pop("warnings") for row in rows] == ["OVERLOADED SHORT_TRACE", "SHORT_TRACE"]
    for row, run in zip(rows, api.post("/simulations", body).ok()["runs"], strict=True):
        flat = run.pop("pool")
        for name, value in without(run, "warnings").items():
            is_group = isinstance(value, dict)
            flat |= {f"{name}.{k}": v for k, v in value.items()} if is_group else {name: value}
        assert row == {name: str(value).replace("False", "false") for name, value in flat.items()}


def test_a_stream_tells_progress_and_then_the_result(api):
    body = {"pool": {"corePoolSize": [4, 5]}, "workload": poisson(200_000, 100, 30)}
    *progress, last = messages(api.post("/simulations", body, STREAM), "SimulationReply")
    fractions = [data["fraction"] for _, data in progress]
    assert fractions[0] == 0 and fractions == sorted(fractions)
    assert last == ("result", api.post("/simulations", body).ok())


def test_a_stream_ends_with_an_error_that_only_running_could_find(api):
    body = {"pool": {"corePoolSize": 1}, "workload": poisson(1000, 1, 2e9)}
    *_, last = messages(api.post("/simulations", body, STREAM), "SimulationReply")
    assert last == ("error", api.post("/simulations", body).json)
    assert "30 days" in last[1]["detail"]
    api.post("/simulations", body | {"pool": {}}, STREAM).problem(
        422, "INVALID", "pool.corePoolSize"
    )
