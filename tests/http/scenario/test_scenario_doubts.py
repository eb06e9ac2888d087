"""An answer claims no more than its run shows."""

import pytest
from scenarios import ask, codes, details, exponential, phases, run_of, service, target

WORK = [{"waitMillis": exponential(50)}]
IMPATIENT = {"timeoutMillis": 1000}


def incident(at, seconds, factor=10):
    return [{"atSeconds": at, "seconds": seconds, "slow": "tasks.work", "factor": factor}]


def test_stray_failures_in_thin_traffic_are_no_outage(api):
    steps = [{"waitMillis": exponential(500)}]
    top = {"seconds": 300, "replications": 40, "incidents": incident(30, 5)}
    reply = ask(api, "run", service(1, steps, caller=IMPATIENT, **top))
    assert reply["runs"][0]["recoverySeconds"] is None
    assert "recover" not in reply["summary"] and codes(reply) == ["RECOVERY_UNCLEAR"]


def test_a_backlog_that_will_clear_is_not_said_to_last_for_ever(api):
    scenario = service(150, WORK, caller=IMPATIENT, incidents=incident(5, 10))
    reply = ask(api, "run", scenario)
    assert reply["summary"].startswith("The service is still failing at the end")
    assert "raise seconds" in details(reply, "NEVER_RECOVERS")
    assert "it recovers within" in ask(api, "run", scenario, {"seconds": 90})["summary"]


def test_the_end_of_the_traffic_is_not_taken_for_a_recovery(api):
    caller = IMPATIENT | {"retries": 3, "backoffMillis": 1000}
    pool = {"corePoolSize": 200, "queueCapacity": 100}
    top = {"cpus": {"app": {"cores": 2}}, "incidents": incident(5, 5)}
    scenario = service(100, [{"computeMillis": exponential(16)}], pool, caller, **top)
    for seconds in (40, 80):
        reply = ask(api, "run", scenario, {"seconds": seconds})
        assert reply["runs"][0]["recoverySeconds"] > seconds - 15
        assert reply["summary"].startswith("The service may never recover")
        assert "RECOVERY_UNCLEAR" in codes(reply)


def test_a_recovery_limit_that_cannot_be_missed_is_pointed_out(api):
    top = {"objective": {"recoverySeconds": 2, "failedFraction": 0.5}}
    patient = ask(api, "run", service(150, WORK, incidents=incident(5, 5), **top))
    assert "timeoutMillis" in details(patient, "RECOVERY_UNCLEAR")
    late = service(50, WORK, caller=IMPATIENT, incidents=incident(29, 60, 2), **top)
    assert "lasts until 89 s" in details(ask(api, "run", late), "RECOVERY_UNCLEAR")


def test_a_limit_on_rare_failures_needs_enough_requests(api):
    scenario = service(50, WORK, objective={"failedFraction": 0.0001})
    assert "it takes 30,000" in details(ask(api, "run", scenario), "SHORT_TRACE")
    assert codes(ask(api, "run", scenario, {"seconds": 130})) == []


def test_traffic_and_incidents_outside_the_measured_time_are_named(api):
    def reply(arrivals, **top):
        return ask(api, "run", service(1, WORK, caller={"arrivals": arrivals}, **top))

    assert codes(reply(phases((20, 50), (10, 100)))) == []
    assert "sources.web" in details(reply(phases((30, 50), (10, 900))), "UNUSED_PART")
    listed = {"distribution": "LISTED", "atMillis": [0, 31000]}
    assert "sources.web" in details(reply(listed), "UNUSED_PART")
    assert codes(reply(phases((10, 100)))) == ["TRAFFIC_ENDS_EARLY"]
    early = reply(phases((30, 50)), warmupSeconds=10, incidents=incident(2, 3))
    assert "warm-up" in details(early, "UNUSED_PART")


def test_users_whose_tasks_are_discarded_are_said_to_stop(api):
    pool = {"corePoolSize": 4, "queueCapacity": 2, "rejectionPolicy": "DISCARD"}
    scenario = service(1, WORK, pool, warmupSeconds=10)
    scenario["sources"]["web"] = {"task": "work", "users": 200, "thinkMillis": exponential(1000)}
    assert "stops a user" in details(ask(api, "run", scenario), "SILENT_LOSS")


def test_a_queue_that_is_still_filling_adds_no_capacity(api):
    pool = {"corePoolSize": 10, "queueCapacity": 1000}
    scenario = service(100, WORK, pool, seconds=60, objective={"failedFraction": 0.05})
    serves = 10 / 0.050
    capacity = ask(api, "capacity", scenario)["requestsPerSecond"]
    assert 0.97 * serves < capacity < 1.01 * serves / 0.95
    short = ask(api, "run", scenario, {"loadFactor": 2.17})
    assert short["runs"][0]["meetsObjective"] and "FAILURE_HIDDEN" in codes(short)
    assert not run_of(api, scenario, {"loadFactor": 2.17, "seconds": 300})["meetsObjective"]


def test_an_overload_that_the_objective_allows_is_not_hidden(api):
    pool = {"corePoolSize": 10, "queueCapacity": 20}
    reply = ask(api, "run", service(220, WORK, pool, objective={"failedFraction": 0.15}))
    assert reply["runs"][0]["meetsObjective"] and codes(reply) == ["OVERLOADED"]


def test_threads_that_wait_for_discarded_tasks_add_up(api):
    top = {"objective": {"failedFraction": 0.02}}
    scenario = service(100, [{"call": "inner"}], {"corePoolSize": 100}, IMPATIENT, **top)
    inner = {"corePoolSize": 10, "queueCapacity": 2, "rejectionPolicy": "DISCARD"}
    scenario["pools"]["inner"] = inner
    scenario["tasks"]["inner"] = {"pool": "inner", "steps": WORK}
    reply = ask(api, "run", scenario)
    assert "waiting for ever" in reply["summary"] and "FAILURE_HIDDEN" in codes(reply)
    assert run_of(api, scenario, {"seconds": 400})["pools"]["http"]["utilization"] > 0.5
    assert ask(api, "capacity", scenario)["loadFactor"] < 0.7
    cured = {"tasks.work.steps[0].timeoutMillis": 900}
    assert "FAILURE_HIDDEN" not in codes(ask(api, "run", scenario, cured))


@pytest.mark.parametrize(
    "later",
    [
        {"sources.web.arrivals": phases((80, 151), (20, 150))},
        {"incidents": incident(10, 10) + incident(80, 1, 2)},
    ],
    ids=["rate falls", "second incident"],
)
def test_a_slight_later_change_does_not_hide_an_outage(api, later):
    top = {"seconds": 100, "objective": {"recoverySeconds": 5, "failedFraction": 0.6}}
    scenario = service(150, WORK, caller=IMPATIENT, incidents=incident(10, 10), **top)
    assert run_of(api, scenario)["recoverySeconds"] > 20
    assert "counts from 8" in details(ask(api, "run", scenario, later), "FAILURE_HIDDEN")
    assert "Nothing needs" not in ask(api, "remedies", scenario, later)["summary"]


def test_several_short_outages_are_not_taken_for_a_long_one(api):
    incidents = [each for at in (10, 30, 50, 70) for each in incident(at, 3)]
    top = {"seconds": 100, "objective": {"recoverySeconds": 5, "failedFraction": 0.6}}
    reply = ask(api, "run", service(100, WORK, caller=IMPATIENT, incidents=incidents, **top))
    assert reply["runs"][0]["recoverySeconds"] > 0 and reply["runs"][0]["meetsObjective"]
    assert "FAILURE_HIDDEN" not in codes(reply)


def test_users_who_come_in_waves_are_pointed_out(api):
    def warned(users, think):
        source = {"task": "work", "users": users, "thinkMillis": think}
        return "USERS_IN_STEP" in codes(ask(api, "run", service(1, WORK, sources={"web": source})))

    assert warned(500, 5000)
    assert not warned(500, exponential(5000))
    assert not warned(10, 100)  # each has a thread
    assert not warned(500, 1000)  # the pool is full in any case


def test_even_sources_that_send_together_are_pointed_out(api):
    def warned(count, threads, distribution="EVEN", rate=2):
        arrivals = {"distribution": distribution, "ratePerSecond": rate}
        sources = {f"job{i}": {"task": "work", "arrivals": arrivals} for i in range(count)}
        scenario = service(1, WORK, {"corePoolSize": threads}, sources=sources)
        return "SOURCES_IN_STEP" in codes(ask(api, "run", scenario))

    assert warned(3, 1)
    assert not warned(3, 1, "POISSON")
    assert not warned(1, 1, rate=15)  # it queues, but no other source is to blame
    assert not warned(3, 3)  # each has a thread
    assert not warned(3, 1, rate=8)  # the pool is full in any case


@pytest.mark.parametrize("question", ["tune", "remedies"])
def test_a_lock_is_not_widened_in_silence(api, question):
    steps = [{"hold": "lock", "steps": [{"waitMillis": 9}]}]
    top = {"resources": {"lock": {"size": 1}}, "objective": {"p99ResponseMillis": 50}}
    assert "resources.lock" in details(
        ask(api, question, service(100, steps, **top)), "LOCK_WIDENED"
    )
    assert "LOCK_WIDENED" not in codes(ask(api, question, service(20, steps, **top)))


def test_an_objective_that_every_source_replaces_is_named(api):
    scenario = service(50, WORK, caller={"objective": {"failedFraction": 0.1}})
    assert codes(ask(api, "run", scenario)) == []
    reply = ask(api, "run", scenario, {"objective.p99ResponseMillis": 10})
    assert "objective at the top" in details(reply, "UNUSED_PART")


def test_no_setting_is_overwritten_in_silence(api):
    size = "pools.http.corePoolSize"

    def threads(scenario, settings):
        runs = ask(api, "run", scenario, settings)["runs"]
        return [run["pools"]["http"]["largestPoolSize"] for run in runs]

    scenario = service(50, WORK)
    assert threads(scenario, [f"{size}=3", "pools.http={corePoolSize: 4}", f"{size}=5"]) == [5]
    assert threads(scenario | {"vary": {size: [6, 7], "seed": [1, 2]}}, {size: 5}) == [5, 5]
    whole = {"pools.http": [{"corePoolSize": 8}]}
    assert threads(scenario | {"vary": whole | {size: [6, 7]}}, None) == [6, 7]
    for vary, settings in [({size: [6, 7]} | whole, None), (whole, {size: 5})]:
        reply = api.post(target("run", settings), scenario | {"vary": vary})
        assert f"overwrite {size}" in reply.problem(422, "INVALID", "pools.http")


def test_tuning_leaves_no_backlog_of_submitted_tasks(api):
    caller = {"arrivals": phases((10, 40), (20, 1))}
    scenario = service(1, [{"submit": "mail"}], caller=caller, objective={"p99ResponseMillis": 99})
    scenario["pools"]["mail"] = {"corePoolSize": 50}
    scenario["tasks"]["mail"] = {"pool": "mail", "steps": [{"waitMillis": 1000}]}
    size = "pools.mail.corePoolSize"
    assert ask(api, "tune", scenario)["settings"][size] in (14, 15)  # 420 s of work in 30 s
    assert "still wait for" in details(ask(api, "run", scenario, {size: 5}), "FAILURE_HIDDEN")


def test_tuning_does_not_slow_down_users_with_no_objective(api):
    pool = {"corePoolSize": 30, "queueOrder": "PRIORITY"}
    scenario = service(100, WORK, pool, {"objective": {"p99ResponseMillis": 400}})
    scenario["tasks"]["work"]["priority"] = 1
    scenario["tasks"]["batch"] = {"pool": "http", "steps": [{"waitMillis": 100}]}
    scenario["sources"]["batch"] = {"task": "batch", "users": 20}
    assert ask(api, "tune", scenario)["run"]["sources"]["batch"]["goodputPerSecond"] > 175


def test_tasks_that_outlast_the_run_are_pointed_out(api):
    steps = [{"waitMillis": 20}, {"submit": "job", "chance": 0.02}]
    scenario = service(50, steps, {"corePoolSize": 110})
    scenario["tasks"]["job"] = {"pool": "http", "steps": [{"waitMillis": 100_000}]}
    assert "would settle at 9" in details(ask(api, "run", scenario), "SHORT_TRACE")
    settled = ask(api, "run", scenario, {"seconds": 900, "warmupSeconds": 200})
    assert "would settle" not in details(settled, "SHORT_TRACE")


def test_users_who_have_hardly_started_are_pointed_out(api):
    def reply(think, **top):
        source = {"task": "work", "users": 1500, "thinkMillis": think}
        return ask(api, "run", service(1, WORK, sources={"web": source}, **top))

    uniform = {"distribution": "UNIFORM", "minMillis": 1000, "maxMillis": 29000}
    assert reply(uniform)["runs"][0]["sources"]["web"]["goodputPerSecond"] < 90  # of 100
    assert "before their first request" in details(reply(uniform), "SHORT_TRACE")
    assert codes(reply(uniform, seconds=90, warmupSeconds=30)) == []
    assert codes(reply(exponential(15000))) == []


def test_a_limit_is_not_removed_by_an_empty_value(api):
    scenario = service(50, WORK, objective={"p99ResponseMillis": 10})
    reply = api.post(target("run", ["objective.p99ResponseMillis="]), scenario)
    assert "null to remove" in reply.problem(422, "INVALID", "set")
    assert run_of(api, scenario, {"objective.p99ResponseMillis": None})["meetsObjective"]


@pytest.mark.parametrize("tasks", [["work", "other"], ["other", "work"]])
def test_a_part_is_unused_only_if_no_combination_uses_it(api, tasks):
    scenario = service(50, WORK, vary={"sources.web.task": tasks})
    scenario["tasks"] |= dict.fromkeys(["other", "idle"], scenario["tasks"]["work"])
    assert details(ask(api, "run", scenario), "UNUSED_PART").endswith("mistake: tasks.idle.")


@pytest.mark.parametrize("queue, is_inflated", [(0, True), (100, False)])
def test_a_demand_that_failing_users_inflate_says_so(api, queue, is_inflated):
    scenario = service(1, WORK, {"corePoolSize": 10, "queueCapacity": queue}, seconds=5)
    scenario["sources"]["web"] = {"task": "work", "users": 50, "thinkMillis": exponential(5)}
    scenario["objective"] = {"p99ResponseMillis": 100}
    summary = ask(api, "run", scenario)["summary"]
    assert "the traffic needs" in summary and ("inflated by users" in summary) == is_inflated
