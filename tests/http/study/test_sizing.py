"""POST /sizing: the size, its evidence, and the questions that have no answer."""

import pytest
from building import warning_codes
from simulating import STREAM, as_trace, even, listed, messages, one_run, poisson, size

# No task takes over 125 ms even when it is 25% longer, so every seed can meet the limits below.
TRAFFIC = poisson(5000, 200, 50) | {
    "durations": {"distribution": "UNIFORM", "minMillis": 1, "maxMillis": 100}
}


@pytest.mark.parametrize(
    "name, limit, pool, figure",
    [
        ("p99WaitMillis", 20, None, lambda run: run["waitMillis"]["p99"]),
        ("meanWaitMillis", 1, {"model": "TOMCAT"}, lambda run: run["waitMillis"]["mean"]),
        ("p99ResponseMillis", 130, None, lambda run: run["responseMillis"]["p99"]),
        ("lostFraction", 0.01, {"queueCapacity": 2}, lambda run: run["lostFraction"]),
    ],
)
def test_the_size_meets_the_objective_and_one_fewer_misses(api, name, limit, pool, figure):
    reply = size(api, TRAFFIC, pool, **{name: limit})
    assert figure(reply["run"]) <= limit < figure(reply["oneFewer"])
    for run, threads in (("run", reply["threads"]), ("oneFewer", reply["threads"] - 1)):
        assert reply[run] == one_run(api, TRAFFIC, corePoolSize=threads, **pool or {})
    assert "reason" not in reply


def test_every_objective_must_be_met(api):
    by_wait = size(api, TRAFFIC, p99WaitMillis=100)["threads"]
    by_mean = size(api, TRAFFIC, meanWaitMillis=0.1)["threads"]
    assert size(api, TRAFFIC, p99WaitMillis=100, meanWaitMillis=0.1)["threads"] == by_mean > by_wait


def test_the_headroom_is_the_answer_for_tasks_a_quarter_longer(api):
    body = {"objective": {"p99WaitMillis": 20}, "loadFactor": 1.5, "workload": TRAFFIC}
    reply = api.post("/sizing", body | {"durationFactor": 2}).ok()
    slower = api.post("/sizing", body | {"durationFactor": 2.5}).ok()
    assert reply["threadsIfSlower"] == slower["threads"] > reply["threads"]
    assert (reply["run"]["submitted"], reply["workload"]["tasks"]) == (7500, 5000)


@pytest.mark.parametrize(
    "name, limit, pool",
    [
        ("p99WaitMillis", 1.001, None),
        ("p99ResponseMillis", 1.002, None),
        ("meanWaitMillis", 0.5005, None),
        ("lostFraction", 0.5, {"queueCapacity": 0}),
    ],
)
def test_limits_are_inclusive_and_exact(api, name, limit, pool):
    workload = listed((0, 1.001), (0, 0.001))
    on_the_limit = size(api, workload, pool, **{name: limit})
    assert (on_the_limit["threads"], on_the_limit["oneFewer"]) == (1, None)
    assert size(api, workload, pool, **{name: limit - 1e-9})["threads"] == 2


def test_a_task_that_ran_on_its_caller_counts_as_lost(api):
    pool = {"queueCapacity": 0, "rejectionPolicy": "CALLER_RUNS"}
    reply = size(api, even(45, (100, 20)), pool)
    assert reply["threads"] == 5
    assert reply["oneFewer"]["callerRan"] > 0 and "CALLER_RAN" in warning_codes(reply["oneFewer"])


def test_an_overloaded_pool_passes_only_with_a_bounded_queue_and_a_warning(api):
    workload = even(45, (100, 20))
    unbounded = size(api, workload, p99WaitMillis=1e9)
    assert (unbounded["threads"], warning_codes(unbounded)) == (5, ["LASTING_LOAD_ASSUMED"])
    assert warning_codes(unbounded["oneFewer"]) == ["OVERLOADED"]
    bounded = size(api, workload, {"queueCapacity": 100_000}, p99WaitMillis=1e9)
    assert (bounded["threads"], warning_codes(bounded)) == (
        1,
        ["OVERLOADED", "QUEUE_HIDES_OVERLOAD"],
    )


def test_tasks_that_are_too_slow_by_themselves_get_a_reason(api):
    workload = even(100, (100, 10))
    never = size(api, workload, p99ResponseMillis=99)
    assert [never[name] for name in ("threads", "threadsIfSlower", "run", "oneFewer")] == [None] * 4
    assert "p99ResponseMillis is 100, which is above 99" in never["reason"]
    barely = size(api, workload, p99ResponseMillis=110)
    assert barely["threads"] and barely["threadsIfSlower"] is None
    assert "25% longer" in barely["reason"] and "is 125" in barely["reason"]


@pytest.mark.parametrize(
    "pool, cause", [(None, "offered load"), ({"queueCapacity": 0}, "lostFraction")]
)
def test_ten_thousand_threads_may_be_too_few(api, pool, cause):
    reply = size(api, even(1000, (11000, 2)), pool, p99WaitMillis=1)
    assert reply["threads"] is None and "10000" in reply["reason"] and cause in reply["reason"]


def test_an_offered_load_that_is_too_high_is_rounded_up_to_two_decimals(api):
    reply = size(api, even(1000, (11000, 2)), p99WaitMillis=1)
    assert 11000.50 < reply["workload"]["offeredLoad"] < 11000.51
    assert "the offered load is 11000.51, which is above 10000." in reply["reason"]


@pytest.mark.parametrize(
    "change, field, mentions",
    [
        ({"objective": None}, "objective", "unbounded"),
        ({"objective": {"lostFraction": 0.01}}, "objective", "unbounded"),
        ({"objective": {"lostFraction": 1}, "pool": {"queueCapacity": 1}}, "objective", "every"),
        ({"objective": {"p95WaitMillis": 1}}, "objective.p95WaitMillis", "p99WaitMillis"),
        ({"objective": {"lostFraction": 5}}, "objective.lostFraction", "0 to 1"),
        ({"pool": {"corePoolSize": 4}}, "pool.corePoolSize", "leave it out"),
        ({"pool": {"maximumPoolSize": 4}}, "pool.maximumPoolSize", "leave it out"),
        ({"pool": {"queueCapacity": [1]}}, "pool.queueCapacity", "one value"),
        ({"pool": {"queueCapacity": -2}}, "pool.queueCapacity", "unbounded"),
        ({"loadFactor": [1, 2]}, "loadFactor", "one value"),
        ({"loadFactor": 5000}, "loadFactor", "25000000 tasks"),
    ],
)
def test_a_bad_question_names_its_cause(api, change, field, mentions):
    body = {"objective": {"p99WaitMillis": 1}, "workload": TRAFFIC} | change
    assert mentions in api.post("/sizing", body).problem(422, "INVALID", field)


def test_a_trace_is_sized_from_the_query(api):
    bursts = as_trace(*((n // 10 * 1500.5, 100) for n in range(1000)))
    assert api.post("/sizing", bursts, p99WaitMillis=0).ok()["threads"] == 10
    assert api.post("/sizing", bursts, p99WaitMillis=100).ok()["threads"] == 5
    assert api.post("/sizing", bursts, queueCapacity=3).ok()["threads"] == 7
    assert api.post("/sizing", bursts, p99WaitMillis=0, loadFactor=2).ok()["threads"] in (19, 20)
    assert "p99WaitMillis" in api.post("/sizing", bursts).problem(422, "INVALID")
    api.post("/sizing", bursts, p99WaitMillis=0, loadFactor="1,5").problem(
        422, "INVALID", "loadFactor"
    )


def test_both_runs_get_a_series_also_in_a_stream(api):
    body = {"objective": {"p99WaitMillis": 20}, "workload": TRAFFIC}
    *_, (event, reply) = messages(api.post("/sizing", body, STREAM, series=20), "SizingReply")
    for run in (reply["run"], reply["oneFewer"]):
        series = run.pop("series")
        assert (len(series["arrivals"]), sum(series["arrivals"])) == (20, 5000)
        assert max(series["peakThreads"]) == run["pool"]["corePoolSize"]
        assert max(series["maxWaitMillis"]) == run["waitMillis"]["max"]
    assert (event, reply) == ("result", api.post("/sizing", body).ok())
