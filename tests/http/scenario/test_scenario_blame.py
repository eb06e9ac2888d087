"""Answers name the part that is at fault, and overlook no source and no lost work."""

import pytest
from scenarios import ask, codes, exponential, phases, poisson, run_of, service

WORK = [{"waitMillis": exponential(100)}]


def with_jobs(scenario, pool, steps, source):
    """Adds the source `jobs`, on the pool `batch`."""
    scenario["pools"]["batch"] = pool
    scenario["tasks"]["job"] = {"pool": "batch", "steps": steps}
    scenario["sources"]["jobs"] = {"task": "job"} | source
    return scenario


def test_a_full_pool_of_another_source_is_not_blamed(api):
    web = service(95, WORK, caller={"objective": {"p99ResponseMillis": 500}})
    reply = ask(api, "run", with_jobs(web, {"corePoolSize": 2}, WORK, {"users": 8}))
    assert reply["runs"][0]["bottleneck"] == "pools.http"
    assert "Give pools.http more threads" in reply["summary"]


def test_a_pool_that_nothing_waits_for_is_not_blamed(api):
    steps = [{"waitMillis": 1700}, {"hold": "lock", "steps": [{"waitMillis": exponential(7)}]}]
    top = {"resources": {"lock": {"size": 1}}, "objective": {"p99ResponseMillis": 1750}}
    run = run_of(api, service(80, steps, {"corePoolSize": 200}, **top))
    assert run["pools"]["http"]["demand"] > run["resources"]["lock"]["demand"]
    assert run["bottleneck"] == "resources.lock"


def test_a_pool_that_does_not_grow_needs_a_higher_core_size(api):
    pool = {"corePoolSize": 4, "maximumPoolSize": 50, "queueCapacity": 500}
    scenario = service(50, WORK, pool, objective={"p99ResponseMillis": 900})
    assert "raise its corePoolSize" in ask(api, "run", scenario)["summary"]
    fixed = {"pools.http.corePoolSize": 6, "pools.http.maximumPoolSize": 6}
    assert ask(api, "tune", scenario)["settings"] == fixed


def test_a_spike_is_sized_by_its_peak(api):
    spike = {"arrivals": phases((10, 5), (5, 600), (85, 5))}
    scenario = service(1, WORK, caller=spike, seconds=100, objective={"p99ResponseMillis": 800})
    assert "600% at the peak" in ask(api, "run", scenario)["summary"]
    assert 55 <= ask(api, "tune", scenario)["settings"]["pools.http.corePoolSize"] <= 62
    assert ask(api, "remedies", scenario)["remedies"][0]["holdsOnOtherSeeds"]
    assert "at the peak" in ask(api, "capacity", scenario)["summary"]


def test_a_small_source_that_always_fails_is_named(api):
    jobs = {"arrivals": poisson(2), "timeoutMillis": 10}
    scenario = with_jobs(service(500, [{"waitMillis": 1}]), {"corePoolSize": 9}, WORK * 9, jobs)
    summary = ask(api, "run", scenario)["summary"]
    assert summary.startswith("The service loses requests") and "(100% for jobs)" in summary


def test_rejections_elsewhere_do_not_hide_a_slight_overload(api):
    web = service(100.5, WORK, objective={"failedFraction": 0.5})
    pool = {"corePoolSize": 1, "queueCapacity": 0}
    run = run_of(api, with_jobs(web, pool, WORK, {"arrivals": poisson(2)}))
    assert not run["meetsObjective"] and "OVERLOADED" in codes(run)


def test_a_deadlock_in_the_warm_up_is_reported(api):
    steps = [{"hold": "db", "steps": [{"waitMillis": 10}, {"hold": "db", "steps": WORK}]}]
    scenario = service(1, steps, resources={"db": {"size": 2}}, warmupSeconds=10)
    scenario["sources"]["web"] = {"task": "work", "users": 20, "thinkMillis": 100}
    assert ask(api, "run", scenario)["summary"].startswith("The service deadlocks after 110 ms.")


def test_tuning_does_not_starve_a_source_with_no_objective(api):
    web = service(50, WORK, caller={"objective": {"p99ResponseMillis": 900}})
    pool = {"corePoolSize": 20, "queueCapacity": 5}
    scenario = with_jobs(web, pool, WORK, {"arrivals": poisson(100)})
    assert list(ask(api, "tune", scenario)["settingsIfSlower"]) == ["pools.http.corePoolSize"]
    reply = ask(api, "tune", scenario | {"tune": [{"path": "pools.batch.corePoolSize", "max": 30}]})
    assert reply["runIfSlower"]["sources"]["jobs"]["failedFraction"] < 0.01


def runs_on_callers():
    pool = {"corePoolSize": 10, "queueCapacity": 10, "rejectionPolicy": "CALLER_RUNS"}
    return service(48, WORK, pool), "pools.http.corePoolSize"


def discards_background_tasks():
    scenario = service(48, [{"submit": "mail"}, {"waitMillis": 1}])
    pool = {"corePoolSize": 10, "queueCapacity": 50, "rejectionPolicy": "DISCARD"}
    scenario["pools"]["mail"] = pool
    scenario["tasks"]["mail"] = {"pool": "mail", "steps": WORK}
    return scenario, "pools.mail.corePoolSize"


@pytest.mark.parametrize("make", [runs_on_callers, discards_background_tasks])
def test_no_search_accepts_an_overload_that_requests_do_not_feel(api, make):
    scenario, path = make()
    scenario["objective"] = {"p99ResponseMillis": 5000}
    assert ask(api, "capacity", scenario)["requestsPerSecond"] == pytest.approx(100, rel=0.03)
    assert ask(api, "tune", scenario)["settings"][path] in (5, 6)
    overloaded = scenario | {"loadFactor": 3}
    assert ask(api, "run", overloaded)["summary"].startswith("The traffic is too much for")
    assert ask(api, "remedies", overloaded)["remedies"][0]["settings"][path] > 14


def test_no_failure_in_n_requests_bounds_the_share_at_3_over_n(api):
    web = run_of(api, service(10, WORK))["sources"]["web"]
    assert web["intervals"]["failedFraction"] == [0, pytest.approx(3 / web["requests"])]
