"""What a study concludes: whether it meets an objective, its summary, and what to deploy."""

import csv
import io

import pytest
from simulating import CSV, as_trace, even, listed, size, sweep

STEADY = even(50, (200, 50))  # 10,000 tasks that keep 10 threads busy
BURST = listed(*[(0, 100)] * 4)


def judge(api, workload, objective, headers=None, **pool):
    body = {"objective": objective, "pool": pool, "workload": workload}
    return api.post("/simulations", body, headers)


def test_each_run_lists_every_limit_that_it_misses(api):
    objective = {"p99WaitMillis": 100, "meanWaitMillis": 50, "p99ResponseMillis": 200}
    reply = judge(api, BURST, objective, corePoolSize=[4, 1, 2]).ok()
    assert [run["meetsObjective"] for run in reply["runs"]] == [True, False, True]
    assert reply["runs"][1]["misses"] == [
        {"limit": "p99WaitMillis", "allowed": 100, "got": 300},
        {"limit": "meanWaitMillis", "allowed": 50, "got": 150},
        {"limit": "p99ResponseMillis", "allowed": 200, "got": 400},
    ]
    assert reply["summary"].startswith(
        "The pool meets the objective in 2 of 3 runs. "
        "The smallest pool that meets it in all its runs has 2 threads"
    )
    assert "2, 2, 60000L" in reply["deploy"][0]["text"]


def test_a_run_without_an_objective_is_not_judged(api):
    reply = sweep(api, BURST, corePoolSize=[1, 2])
    assert not {"meetsObjective", "misses"} & reply["runs"][0].keys()
    assert reply["deploy"] == []


def test_limits_are_exact_in_a_query_and_in_csv(api):
    trace = as_trace((0, 1.001), (0, 0.001))
    for limit, cells in [(1.001, ["true", ""]), (1, ["false", "p99WaitMillis:1.001>1"])]:
        reply = api.post("/simulations", trace, CSV, corePoolSize=1, p99WaitMillis=limit)
        [row] = csv.DictReader(io.StringIO(reply.text))
        assert [row["meetsObjective"], row["misses"]] == cells


@pytest.mark.parametrize("capacity", [-1, 9000, 1_000_000])
def test_a_queue_that_only_grows_never_passes(api, capacity):
    reply = judge(api, STEADY, {"p99WaitMillis": 1e9}, corePoolSize=9, queueCapacity=capacity).ok()
    assert reply["runs"][0]["misses"] == [
        {"limit": "offeredLoad", "allowed": 9, "got": pytest.approx(10, abs=0.01)}
    ]
    assert reply["summary"].startswith("The pool misses the objective.")
    assert reply["summary"].endswith("Keeping up takes at least 10 threads.")
    assert reply["deploy"] == []


def test_losses_pass_only_where_the_objective_allows_them(api):
    pool = dict(corePoolSize=5, queueCapacity=0)
    assert judge(api, STEADY, {"lostFraction": 0.55}, **pool).ok()["runs"][0]["meetsObjective"]
    [run] = judge(api, STEADY, {}, **pool).ok()["runs"]
    assert {"limit": "lostFraction", "allowed": 0, "got": 0.5} in run["misses"]


def test_the_pool_to_deploy_meets_the_objective_at_every_load(api):
    body = {"pool": {"corePoolSize": [11, 21]}, "loadFactor": [1, 2], "objective": {}}
    reply = api.post("/simulations", body | {"workload": STEADY}).ok()
    assert "21, 21, 60000L" in reply["deploy"][0]["text"]


def test_slow_tasks_are_not_blamed_on_the_pool(api):
    reply = judge(api, STEADY, {"p99ResponseMillis": 40}, corePoolSize=20).ok()
    assert "the p99 response is 50 ms, where the limit is 40 ms" in reply["summary"]
    assert reply["summary"].endswith("more threads cannot help.")


def test_the_advice_says_what_the_size_asks_of_the_database(api):
    reply = size(api, STEADY, p99WaitMillis=1)
    assert reply["threadsToDeploy"] == 13 and reply["summary"].startswith("Deploy 13 threads")
    assert "up to 13 tasks at once, and 10.0 on average" in reply["advice"]
    assert "scenario" in reply["advice"]


@pytest.mark.parametrize(
    "pool, objective, verdict, cause",
    [
        (None, {"p99ResponseMillis": 40}, "No size meets", "is 50, which is above 40"),
        (None, {"p99ResponseMillis": 55}, "but none does if", "is 62.5, which is above 55"),
        ({"queueCapacity": 10_000}, {"lostFraction": 0}, "is not safe", "at least 10, or 13"),
    ],
)
def test_a_size_that_is_not_safe_is_not_offered(api, pool, objective, verdict, cause):
    reply = size(api, STEADY, pool, **objective)
    assert (reply["threadsToDeploy"], reply["deploy"]) == (None, [])
    assert verdict in reply["summary"] and cause in reply["advice"]


def test_web_traffic_gets_the_settings_of_tomcat_first(api):
    log = '::1 - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5 35\n'
    web = api.post("/sizing", log, p99WaitMillis=1, durationUnit="ms", stamp="START").ok()
    assert web["deploy"][0]["text"].endswith("server.tomcat.threads.max=1")
    table = api.post("/sizing", as_trace((0, 35)), p99WaitMillis=1).ok()
    assert [item["title"] for item in table["deploy"]] == ["Java", "Spring Boot, for @Async tasks"]
