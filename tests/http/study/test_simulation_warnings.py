"""Answers that are right for the tasks given, but would mislead without a word of warning."""

import pytest
from building import warning_codes
from simulating import even, listed, one_run, poisson, size, sweep

STEADY = even(50, (200, 50))  # 10,000 tasks that keep 10 threads busy


def detail(reply, code):
    [found] = [warning["detail"] for warning in reply["warnings"] if warning["code"] == code]
    return found


def advises_deploying(reply):
    return any("deploy" in assumption for assumption in reply["assumptions"])


def test_the_advice_names_the_size_with_headroom(api):
    reply = size(api, STEADY, p99WaitMillis=1)
    assert (reply["threads"], reply["threadsIfSlower"], reply["warnings"]) == (10, 13, [])
    assert reply["assumptions"][-1].startswith("The size to deploy is 13,")
    assert not advises_deploying(size(api, STEADY, p99ResponseMillis=55))


def test_traffic_that_ends_before_the_pool_fills(api):
    workload = even(20_000, (200, 5))
    sized = size(api, workload, p99WaitMillis=0)
    assert sized["threads"] == 1000 and not advises_deploying(sized)
    assert "at least 4000, or 5000 when" in sized["assumptions"][-1]
    for reply in (sized, sweep(api, workload, corePoolSize=1000)):
        assert "arrive for 4995 ms and take 20000.000 ms" in detail(reply, "SHORT_TRACE")
        assert detail(reply, "SHORT_TRACE").endswith("at least 4000.")
    random = size(api, poisson(1000, 200, 20_000, "CONSTANT"), p99WaitMillis=50)
    assert random["threads"] == 1000
    assert warning_codes(random) == ["LASTING_LOAD_ASSUMED", "SHORT_TRACE"]


@pytest.mark.parametrize(
    "workload, threads, needed",
    [
        (even(1000, (200, 10)), 500, 200),
        (even(1000, (200, 10.01)), 500, None),
        (even(10, (300, 20)), 3, None),
        (listed(*[(0, 1000)] * 1000), 5, None),
        (listed((0, 100_000), *((at, 0.001) for at in range(1, 10_000))), 2, 11),
    ],
    ids=["under ten durations", "ten durations", "just full", "a batch", "load above the peak"],
)
def test_when_traffic_ends_too_early(api, workload, threads, needed):
    reply = sweep(api, workload, corePoolSize=threads)
    assert warning_codes(reply) == ["SHORT_TRACE"] * bool(needed)
    assert not needed or detail(reply, "SHORT_TRACE").endswith(f"at least {needed}.")


def test_an_early_end_is_judged_on_the_heaviest_scaled_traffic(api):
    body = {"pool": {"corePoolSize": 1}, "durationFactor": [1, 400, 200], "workload": STEADY}
    said = detail(api.post("/simulations", body).ok(), "SHORT_TRACE")
    assert "durationFactor 400." in said and said.endswith("at least 4000.")


def test_a_size_that_passes_by_queueing_is_not_advised(api):
    reply = size(api, STEADY, {"queueCapacity": 10_000}, lostFraction=0)
    assert (reply["threads"], reply["threadsIfSlower"]) == (1, 1)
    said = detail(reply, "QUEUE_HIDES_OVERLOAD")
    assert "only because the traffic ends before the queue fills" in said
    assert "at least 10 threads" in said and not advises_deploying(reply)
    assert "at least 10, or 13 when" in reply["assumptions"][-1]


def test_headroom_that_is_only_queueing_is_not_advised(api):
    reply = size(api, STEADY, {"queueCapacity": 500}, lostFraction=0)
    assert (reply["threads"], reply["threadsIfSlower"]) == (10, 12)
    said = detail(reply, "QUEUE_HIDES_OVERLOAD")
    assert "25% longer, a size of 12" in said and "at least 13 threads" in said
    assert not advises_deploying(reply)


def test_losses_that_the_objective_allows_are_not_hidden(api):
    reply = size(api, STEADY, {"queueCapacity": 5}, lostFraction=0.55)
    assert (reply["threads"], warning_codes(reply)) == (5, ["OVERLOADED"])


@pytest.mark.parametrize(
    "model, capacity, expected",
    [
        ("JDK", 2**31 - 1, ["MAX_UNREACHABLE", "OVERLOADED"]),
        ("JDK", 10_000, ["MAX_UNREACHABLE", "OVERLOADED"]),
        ("JDK", 100, ["QUEUES_BEFORE_GROWING"]),
        ("TOMCAT", 2**31 - 1, []),
    ],
)
def test_a_queue_that_cannot_fill_is_as_good_as_unbounded(api, model, capacity, expected):
    pool = dict(model=model, corePoolSize=4, maximumPoolSize=50, queueCapacity=capacity)
    run = one_run(api, STEADY, **pool)
    assert warning_codes(run) == expected
    if "MAX_UNREACHABLE" in expected:
        assert "at 4 of its 50 threads" in detail(run, "MAX_UNREACHABLE")
        assert "can reach 4." in detail(run, "OVERLOADED")


def test_a_batch_that_is_sized_as_lasting_traffic(api):
    spaced = size(api, listed(*((n / 100, 1000) for n in range(1000))), p99ResponseMillis=60_000)
    assert spaced["threads"] == 1000
    assert detail(spaced, "LASTING_LOAD_ASSUMED").startswith("A size of 999 also meets")
    at_once = size(api, listed(*[(0, 1000)] * 1000), p99ResponseMillis=60_000)
    assert (at_once["threads"], at_once["warnings"]) == (17, [])


@pytest.mark.parametrize(
    "capacity, fraction, is_short",
    [(5, 0.00095, True), (5, 0.001, False), (5, 0, False), (-1, 0.00095, False)],
)
def test_too_few_tasks_for_a_lost_fraction(api, capacity, fraction, is_short):
    reply = size(api, STEADY, {"queueCapacity": capacity}, p99WaitMillis=1, lostFraction=fraction)
    assert warning_codes(reply) == ["SHORT_TRACE"] * is_short
    assert not is_short or "allows 9 of 10000 tasks" in detail(reply, "SHORT_TRACE")


@pytest.mark.parametrize(
    "capacity, policy, effect",
    [
        (0, "ABORT", "5000 of 10000 tasks were refused."),
        (0, "DISCARD", "5000 of 10000 tasks were thrown away."),
        (0, "CALLER_RUNS", "5000 of 10000 tasks ran on their callers."),
        (6000, "ABORT", "reaching 5000 of its 6000 places."),
    ],
)
def test_an_overload_says_what_became_of_the_excess(api, capacity, policy, effect):
    run = one_run(api, STEADY, corePoolSize=5, queueCapacity=capacity, rejectionPolicy=policy)
    assert effect in detail(run, "OVERLOADED")


RUSH = even(1000, (5, 300), (30, 75), (5, 300))  # 1,050 more tasks than 16 threads can serve
LATE_GROWTH = {"corePoolSize": 16, "maximumPoolSize": 256, "queueCapacity": 3000}


def test_a_queue_that_never_fills_keeps_the_pool_at_its_core(api):
    reply = sweep(api, RUSH, **LATE_GROWTH)
    [run] = reply["runs"]
    assert run["waitMillis"]["max"] == pytest.approx(1050 / 16 * 1000, rel=0.02)
    assert "It reached 16 of its 256 threads" in detail(run, "QUEUES_BEFORE_GROWING")
    assert "Raise the core size" in reply["summary"]


@pytest.mark.parametrize(
    "change, is_warned",
    [
        ({"queueCapacity": 500}, True),  # it grows, but only after a long wait
        ({"model": "TOMCAT"}, False),
        ({"queueCapacity": 0}, False),
        ({"corePoolSize": 30}, False),
        ({"maximumPoolSize": 16}, False),
        ({"queueCapacity": -1}, False),  # MAX_UNREACHABLE says it
    ],
)
def test_late_growth_is_blamed_only_where_it_is_the_cause(api, change, is_warned):
    run = one_run(api, RUSH, **LATE_GROWTH | change)
    assert ("QUEUES_BEFORE_GROWING" in warning_codes(run)) == is_warned


def test_late_growth_is_found_in_a_rush_that_the_p99_hides(api):
    run = one_run(api, even(100, (20, 6000), (400, 2)), **LATE_GROWTH)
    assert run["waitMillis"]["p99"] == 0 and "QUEUES_BEFORE_GROWING" in warning_codes(run)


@pytest.mark.parametrize("capacity", [1, 20])
def test_a_maximum_that_is_too_low_is_not_blamed_on_the_core(api, capacity):
    reply = sweep(api, STEADY, corePoolSize=3, maximumPoolSize=8, queueCapacity=capacity)
    assert warning_codes(reply["runs"][0]) == ["OVERLOADED"]
    assert reply["summary"].endswith("Keeping up takes at least 10 threads.")
