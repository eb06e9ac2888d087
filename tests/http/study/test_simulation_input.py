"""What POST /simulations refuses, and how it tells JSON from a trace."""

import json

import pytest
from simulating import CSV, as_trace, even, listed, poisson

GOOD = {"pool": {"corePoolSize": 2}, "workload": poisson(10, 100, 5)}
TRACE = as_trace((0, 5), (1, 5))
MONTH_MILLIS = 30 * 24 * 3600 * 1000


def pool(**settings):
    return {"pool": GOOD["pool"] | settings}


def workload(**fields):
    return {"workload": GOOD["workload"] | fields}


def arrivals(**fields):
    return workload(arrivals={"distribution": "EVEN"} | fields)


def durations(distribution, **fields):
    return workload(durations={"distribution": distribution} | fields)


@pytest.mark.parametrize(
    "change, field, mentions",
    [
        ({"workload": None}, "workload", "an object"),
        ({"pool": None}, "pool.corePoolSize", "required"),
        ({"objective": {"p95": 1}}, "objective.p95", "not a known field"),
        (pool(model="MANUAL"), "pool.model", "JDK, TOMCAT"),
        (pool(keepAliveSteps=5), "pool.keepAliveSteps", "keepAliveMillis"),
        (pool(keepAliveMillis=-1), "pool.keepAliveMillis", "from 0"),
        (pool(corePoolSize=[]), "pool.corePoolSize", "empty"),
        (pool(corePoolSize=[1, None]), "pool.corePoolSize[1]", "null"),
        (pool(corePoolSize=[[1]]), "pool.corePoolSize[0]", "an array"),
        (pool(corePoolSize=10001), "pool.corePoolSize", "10000"),
        (pool(corePoolSize=[3, 4], maximumPoolSize=2), "pool.maximumPoolSize", "No other"),
        (pool(model="TOMCAT", queueCapacity=0), "pool.queueCapacity", "hand-off"),
        ({"loadFactor": 0}, "loadFactor", "0.001"),
        ({"loadFactor": [1, 2, 0]}, "loadFactor[2]", "0.001"),
        ({"durationFactor": [1, "2"]}, "durationFactor[1]", '"2"'),
        (workload(count=None), "workload.count", "required"),
        (workload(count=0), "workload.count", "from 1"),
        (workload(arrivals=None), "workload.arrivals", "or else tasks"),
        (workload(tasks=[]), "workload.arrivals", "not both"),
        (arrivals(), "workload.arrivals.ratePerSecond", "above 0"),
        (arrivals(ratePerSecond=1, phases=[]), "workload.arrivals.ratePerSecond", "phases"),
        (arrivals(phases=[]), "workload.arrivals.phases", "empty"),
        (arrivals(phases=[{"seconds": 1}]), "workload.arrivals.phases[0].ratePerSecond", "number"),
        (workload(**even(1, (1, 1))), "workload.count", "phases"),
        (durations("NORMAL"), "workload.durations.distribution", "LOGNORMAL"),
        (durations("UNIFORM", meanMillis=1), "workload.durations.meanMillis", "minMillis"),
        (durations("UNIFORM", minMillis=2, maxMillis=1), "workload.durations.maxMillis", "least"),
        (durations("LOGNORMAL", p50Millis=0, p99Millis=1), "workload.durations.p50Millis", "least"),
        (durations("LOGNORMAL", p50Millis=2, p99Millis=1), "workload.durations.p99Millis", "least"),
        ({"workload": listed()}, "workload.tasks", "empty"),
        ({"workload": listed((0, 1), (0, -1))}, "workload.tasks[1].durationMillis", "-1"),
        ({"workload": even(1, (0, 10))}, None, "No task arrives"),
        # Limits.
        (workload(count=10_000_001), "workload.count", "10000000"),
        (workload(count=5_000_001) | {"loadFactor": [1, 2]}, "loadFactor", "10000002 tasks"),
        ({"workload": even(1, (1e6, 11))}, "workload", "11000000 tasks"),
        (workload(count=10**7) | pool(corePoolSize=list(range(1, 102))), None, "101 runs"),
        (pool(corePoolSize=[1] * 1001), "pool.corePoolSize", "1000 values"),
        (pool(corePoolSize=[1] * 143) | {"loadFactor": [1] * 7}, None, "1001 combinations"),
        (pool(**dict.fromkeys(["corePoolSize", "queueCapacity"], [-5] * 999)), None, "1000 runs"),
        ({"workload": listed((0, MONTH_MILLIS + 1))}, "workload.tasks[0].durationMillis", "from"),
        ({"workload": listed((0, MONTH_MILLIS)), "durationFactor": 1.01}, None, "30 days"),
        (arrivals(ratePerSecond=1e-300), None, "285 years"),
        (arrivals(ratePerSecond=5e-324), None, "285 years"),
    ],
)
def test_bad_json_names_its_cause(api, change, field, mentions):
    assert mentions in api.post("/simulations", GOOD | change).problem(422, "INVALID", field)


@pytest.mark.parametrize(
    "query, field, mentions",
    [
        ({"corePoolSize": None}, "corePoolSize", "?corePoolSize=8,16"),
        ({"corePoolSize": "1,,2"}, "corePoolSize", "whole number"),
        ({"corePoolSize": "1,"}, "corePoolSize", "whole number"),
        ({"corePoolSize": "0" * 63 + "12"}, "corePoolSize", "63 bytes"),
        ({"maximumPoolSize": 1}, "maximumPoolSize", "at least corePoolSize"),
        ({"p95WaitMillis": 1}, "p95WaitMillis", "not a known"),
        ({"durationUnits": "ms"}, "durationUnits", "durationUnit."),
        ({"durationUnit": "weeks"}, "durationUnit", "ms"),
        ({"series": 2001}, "series", "2000"),
        ({"series": 0}, "series", "from 1"),
    ],
)
def test_a_bad_query_beside_a_trace_names_its_cause(api, query, field, mentions):
    query = {k: v for k, v in ({"corePoolSize": 2} | query).items() if v is not None}
    assert mentions in api.post("/simulations", TRACE, **query).problem(422, "INVALID", field)


@pytest.mark.parametrize("name", ["loadFactor", "seed", "durationUnit"])
def test_settings_in_the_query_are_not_ignored_beside_json(api, name):
    assert "JSON body" in api.post("/simulations", GOOD, **{name: 2}).problem(422, "INVALID", name)


def test_a_series_does_not_fit_in_csv(api):
    api.post("/simulations", GOOD, CSV, series=5).problem(422, "INVALID", "series")


def test_a_thousand_runs_may_come_from_more_combinations(api):
    body = GOOD | pool(corePoolSize=[1] * 1000, maximumPoolSize=[0, 1])
    assert len(api.post("/simulations", body).ok()["runs"]) == 1000


@pytest.mark.parametrize("body", [None, " \r\n", "\ufeff"])
def test_an_empty_body_says_so(api, body):
    detail = api.post("/simulations", body, corePoolSize=1).problem(422, "INVALID", "workload")
    assert "empty" in detail


@pytest.mark.parametrize("path, field", [("/simulations", "corePoolSize"), ("/sizing", None)])
@pytest.mark.parametrize("body", ["'{pool:1}'", "@request.json", "[{}]"])
def test_mangled_json_is_told_that_it_was_taken_as_a_trace(api, path, field, body):
    detail = api.post(path, body).problem(422, "INVALID", field)
    assert "does not begin with {" in detail and detail.endswith(".")


def test_the_first_byte_that_is_not_blank_decides_however_the_body_is_cut(api):
    for text, query in ((json.dumps(GOOD), {}), (TRACE, {"corePoolSize": 2})):
        pieces = (bytes([byte]) for byte in f"\ufeff \r\n\t\n{text}".encode())
        plain = api.post("/simulations", text, **query).ok()
        assert api.post("/simulations", pieces, **query).ok() == plain
    assert "line 2" in api.post("/simulations", "\n{oops").problem(400, "MALFORMED")


def test_json_is_limited_to_16_mib_and_a_trace_is_not(api):
    padding = " " * (1 << 10)
    api.post("/simulations", "{" + padding * (16 << 10) + "}").problem(413, "TOO_LARGE")
    trace = "start_ms,duration_ms,note\n" + f"0,1,x{padding}\n" * (17 << 10)
    assert api.post("/simulations", trace, corePoolSize=1).ok()["workload"]["tasks"] == 17 << 10


def test_a_trace_past_2_gib_is_refused_before_it_is_sent(api):
    too_long = {"Content-Length": str((2 << 30) + 1)}
    api.post("/simulations", None, too_long, corePoolSize=1).problem(413, "TOO_LARGE")


def test_a_bad_row_early_in_a_long_trace_is_reported_with_its_line(api):
    trace = TRACE + "2,soon\n" + "3,5\n" * 800_000
    reply = api.post("/simulations", trace, corePoolSize=1)
    assert reply.status == 422 and "line 4" in reply.json["detail"].lower()


def test_the_tasks_of_every_run_count_towards_the_total(api):
    body = {"pool": {"corePoolSize": list(range(1, 101))}, "workload": poisson(1_000_000, 1, 1)}
    reply = api.post("/simulations", body | {"loadFactor": [1, 2], "durationFactor": [1, 2, 3, 4]})
    assert "800 runs have 1200000000 tasks" in reply.problem(422, "INVALID")
