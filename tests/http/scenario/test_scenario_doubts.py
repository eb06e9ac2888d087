"""An answer claims no more than its run shows."""

from scenarios import ask, codes, details, exponential, phases, service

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
    assert "stops a user for good" in details(ask(api, "run", scenario), "SILENT_LOSS")
