"""Capacity, tuning and remedies, against theory and against trying everything."""

import itertools
import math
import re

import pytest
from scenarios import EXAMPLES, ask, codes, cure_of, details, exponential, run_of, service


def erlang_c_mean_millis(rate, millis, threads):
    load = rate * millis / 1000
    if load >= threads:
        return math.inf
    last = load**threads / math.factorial(threads) * threads / (threads - load)
    waiting = last / (sum(load**k / math.factorial(k) for k in range(threads)) + last)
    return millis + waiting * millis / (threads - load)


def queue(rate, threads, mean_limit, **top):
    steps = [{"waitMillis": exponential(100)}]
    objective = {"meanResponseMillis": mean_limit}
    top = {"seconds": 2000, "replications": 1, "objective": objective} | top
    return service(rate, steps, {"corePoolSize": threads}, **top)


@pytest.mark.parametrize("threads, limit", [(1, 200), (4, 150), (10, 120)])
@pytest.mark.numerical
def test_capacity_is_where_erlang_c_reaches_the_limit(api, threads, limit):
    rates = (hundredths / 100 for hundredths in range(1, 1000 * threads))
    expected = max(rate for rate in rates if erlang_c_mean_millis(rate, 100, threads) <= limit)
    reply = ask(api, "capacity", queue(3 * threads, threads, limit, seconds=10000 / threads))
    assert reply["requestsPerSecond"] == pytest.approx(expected, rel=0.04)
    assert reply["run"]["meetsObjective"] and not reply["beyond"]["meetsObjective"]
    assert 1 < reply["beyond"]["settings"]["loadFactor"] / reply["loadFactor"] <= 1.02
    assert (reply["bottleneck"], codes(reply)) == ("pools.http", [])


@pytest.mark.parametrize("rate, limit", [(15, 150), (42, 125), (75, 120)])
def test_tuning_gives_the_threads_that_erlang_c_needs(api, rate, limit):
    def needed(millis):
        sizes = itertools.count(1)
        return next(n for n in sizes if erlang_c_mean_millis(rate, millis, n) <= limit)

    path = "pools.http.corePoolSize"
    scenario = queue(rate, 1, limit, seconds=500, tune=[{"path": path, "min": 1, "max": 14}])
    assert ask(api, "tune", scenario)["settings"] == {path: needed(100)}


def locking(**top):
    """More threads are worse: as many as there are connections can lock them all."""
    inner = {"hold": "db", "steps": [{"waitMillis": exponential(10)}]}
    steps = [{"hold": "db", "steps": [{"waitMillis": exponential(40)}, inner]}]
    resources = {"db": {"size": 5, "timeoutMillis": 2000}}
    objective = {"p99ResponseMillis": 600}
    return service(45, steps, resources=resources, objective=objective, replications=2) | top


def test_tuning_equals_trying_everything_where_more_is_worse(api):
    threads, size = "pools.http.corePoolSize", "resources.db.size"
    ranges = {size: range(2, 7), threads: range(1, 13)}
    vary = {path: list(values) for path, values in ranges.items()}
    tune = [{"path": path, "min": values[0], "max": values[-1]} for path, values in ranges.items()]
    reply = ask(api, "tune", locking(tune=tune))
    for key, factor in (("settings", 1), ("settingsIfSlower", 1.25)):
        runs = ask(api, "run", locking(vary=vary, durationFactor=factor))["runs"]
        assert not runs[-1]["meetsObjective"]
        assert reply[key] == next(run["settings"] for run in runs if run["meetsObjective"])


def test_a_range_too_wide_to_try_in_full_still_finds_a_narrow_window(api):
    path = "pools.http.corePoolSize"
    reply = ask(api, "tune", locking(tune=[{"path": path, "min": 1, "max": 5000}]))
    found = reply["settings"][path]
    assert run_of(api, locking(), {path: found})["meetsObjective"]
    assert not run_of(api, locking(), {path: found - 1})["meetsObjective"]


@pytest.mark.numerical
def test_the_usual_ranges_reach_what_an_incident_needs(api):
    reply = ask(api, "tune", EXAMPLES["retry-storm"], {"replications": 1})
    assert reply["settings"]["resources.db.size"] > 40


def test_an_answer_comes_with_the_run_that_its_settings_give(api):
    scenario = EXAMPLES["more-threads-than-connections"]
    short = {"seconds": 20, "replications": 2}
    capacity = ask(api, "capacity", scenario, short)
    tuned = ask(api, "tune", scenario, short)
    remedy = ask(api, "remedies", scenario, short | {"loadFactor": 1.1})["remedies"][0]
    for shown, settings in (
        (capacity["run"], {"loadFactor": capacity["loadFactor"]}),
        (tuned["run"], tuned["settings"]),
        (remedy["run"], remedy["settings"] | {"loadFactor": 1.1}),
    ):
        assert run_of(api, scenario, short | settings)["sources"] == shown["sources"]
    assert "spring.datasource.hikari.maximum-pool-size=" in str(tuned["deploy"])


def test_when_threads_are_not_the_limit_it_says_what_is(api):
    tune = [{"path": "pools.http.maximumPoolSize", "max": 50}]
    reply = ask(api, "tune", EXAMPLES["full-cpu"], {"tune": tune, "seconds": 20})
    assert (reply["settings"], reply["bottleneck"]) == (None, "cpus.app")
    assert "More threads will not help: give cpus.app more cores" in reply["reason"]


def test_steps_that_are_too_long_by_themselves_are_not_blamed_on_a_pool(api):
    scenario = service(60, [{"waitMillis": 100}], objective={"p99ResponseMillis": 50})
    reply = ask(api, "capacity", scenario)
    assert reply["loadFactor"] is None and "steps themselves take too long" in reply["summary"]
    assert "UNSTABLE_ANSWER" not in codes(reply)


@pytest.mark.parametrize("seed", [2, 4])
@pytest.mark.numerical
def test_a_capacity_that_a_few_slow_requests_decided_is_unstable(api, seed):
    steps = [{"waitMillis": 100}, {"waitMillis": 400, "chance": 0.006}]
    scenario = service(80, steps, {"corePoolSize": 8}, objective={"p99ResponseMillis": 300})
    short, long = (ask(api, "capacity", scenario | dict(seconds=s, seed=seed)) for s in (25, 500))
    assert (short["requestsPerSecond"] or 0) < 5 and "UNSTABLE_ANSWER" in codes(short)
    assert 55 < long["requestsPerSecond"] < 75 and codes(long) == []


@pytest.mark.numerical
def test_a_miss_far_below_the_capacity_is_pointed_out(api):
    """Under light load the short queue rejects nothing, so the incident's slow requests count."""
    cure = cure_of(EXAMPLES["retry-storm"])
    reply = ask(api, "capacity", EXAMPLES["retry-storm"], cure)
    [factor] = re.findall(r"loadFactor of ([\d.]+),", details(reply, "UNSTABLE_ANSWER"))
    assert float(factor) < reply["loadFactor"] / 4
    light = run_of(api, EXAMPLES["retry-storm"], [*cure, f"loadFactor={factor}"])
    assert not light["meetsObjective"]


@pytest.mark.parametrize("given, word", [(0.5, ""), (2, "only ")])
def test_capacity_is_compared_with_the_load_that_the_scenario_sets(api, given, word):
    reply = ask(api, "capacity", queue(35, 4, 150, loadFactor=given))
    factor = reply["loadFactor"]
    assert 0.5 < factor < 1
    said = f"is {word}{factor / given:.3g} times the given traffic, or a loadFactor of {factor}."
    assert said in reply["summary"]


def test_a_summary_names_a_varied_list(api):
    vary = {"tasks.work.steps": [[{"waitMillis": 5}], [{"waitMillis": 200}] * 5]}
    summary = ask(api, "run", queue(1, 4, 150, seconds=100, vary=vary))["summary"]
    assert "tasks.work.steps=[{waitMillis: 5}]" in summary
    assert f"tasks.work.steps=[{'{waitMillis: 200}, ' * 4}...]" in summary


def test_queueing_in_an_incident_is_not_taken_for_long_steps(api):
    summary = ask(api, "capacity", EXAMPLES["slow-neighbour"])["summary"]
    assert summary.startswith("With the incident") and "pools.http wait for" in summary


@pytest.mark.parametrize("question", ["capacity", "tune"])
def test_an_answer_that_can_still_deadlock_says_so_first(api, question):
    reply = ask(api, question, EXAMPLES["nested-tasks"])
    assert "It can still deadlock" in reply["summary"] and "Deploy" not in reply["summary"]
    assert "CAN_DEADLOCK" in codes(reply)


def test_cures_that_can_deadlock_come_after_those_that_cannot(api):
    remedies = ask(api, "remedies", EXAMPLES["pool-locking"])["remedies"]
    risks = ["CAN_DEADLOCK" in codes(each["run"]) for each in remedies if each["meetsObjective"]]
    assert risks == sorted(risks) and set(risks) == {False, True}


def test_remedies_try_a_bulkhead(api):
    remedies = ask(api, "remedies", EXAMPLES["slow-neighbour"])["remedies"]
    [bulkhead] = [each for each in remedies if "resources.partner.size" in each["settings"]]
    assert bulkhead["settings"]["resources.partner.timeoutMillis"] == 0
    assert bulkhead["holdsOnOtherSeeds"]


def test_remedies_try_pairs_when_no_one_change_is_enough(api):
    steps = [{"hold": "db", "steps": [{"waitMillis": 100}]}]
    scenario = service(60, steps, {"corePoolSize": 4}, resources={"db": {"size": 4}})
    reply = ask(api, "remedies", scenario | {"objective": {"p99ResponseMillis": 300}})
    assert {"pools.http.corePoolSize", "resources.db.size"} <= set(reply["remedies"][0]["settings"])
    assert reply["remedies"][0]["holdsOnOtherSeeds"] and reply["tried"]


def test_a_service_that_is_well_needs_no_remedy(api):
    reply = ask(api, "remedies", queue(10, 4, 500, seconds=200))
    assert reply["summary"].startswith("Nothing needs to change") and reply["remedies"] == []


def test_a_scenario_with_no_limit_has_no_capacity_to_find(api):
    scenario = queue(10, 1, 500, seconds=200, pools={})
    del scenario["tasks"]["work"]["pool"]
    reply = ask(api, "capacity", scenario)
    assert "at least" in reply["summary"] and "LIMIT_NOT_FOUND" in codes(reply)


@pytest.mark.parametrize("question", ["capacity", "tune", "remedies"])
def test_a_question_with_no_objective_says_which_to_give(api, question):
    reply = api.post(f"/scenarios/{question}", service(10, [{"waitMillis": 5}]))
    assert "p99ResponseMillis" in reply.problem(422, "INVALID", "objective")
