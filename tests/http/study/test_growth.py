"""loadFactor on a trace: growth means more independent users, unless scaling=REPEAT."""

import math
import statistics

import pytest
from simulating import listed
from traffic import arrivals, exponential, logged, lognormal

pytestmark = pytest.mark.numerical

SECONDS = 120


def slow_spell(rng, second):
    return lognormal(rng, second) * (3 if 50 < second < 65 else 1)


SHAPES = {
    "flat": (lambda _: 80, exponential),
    "wavy": (lambda second: 60 + 40 * math.sin(second / 6), lognormal),
    "rushed": (lambda second: 200 if 50 < second < 65 else 40, lognormal),
    "slow spell": (lambda _: 60, slow_spell),
}


def threads_for(api, tasks, **options):
    return api.post("/sizing", logged(tasks), p99WaitMillis=20, **options).ok()["threads"]


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_a_trace_needs_what_ten_times_the_users_need(api, shape):
    rate_at, duration = SHAPES[shape]
    real = threads_for(api, arrivals(9, rate_at, SECONDS, duration, factor=10))
    sizes = f"{math.ceil(0.9 * real) - 1},{math.floor(1.1 * real)}"
    waits = []
    for seed in range(1, 6):
        trace = logged(arrivals(seed, rate_at, SECONDS, duration))
        runs = api.post("/simulations", trace, corePoolSize=sizes, loadFactor=10).ok()["runs"]
        waits.append([run["waitMillis"]["p99"] for run in runs])
    too_few, enough = map(statistics.median, zip(*waits))
    assert too_few > 20 >= enough  # so the median size is within 10%


def test_repeating_each_task_asks_for_far_more(api):
    tasks = arrivals(1, lambda _: 80, 30)
    repeated = threads_for(api, tasks, loadFactor=10, scaling="REPEAT")
    assert repeated > 1.3 * threads_for(api, tasks, loadFactor=10)


@pytest.mark.parametrize("burst_millis", [0, 20])
def test_true_bursts_grow_in_proportion(api, burst_millis):
    def traffic(factor):
        burst = [(n * burst_millis / (30 * factor), 100) for n in range(30 * factor)]
        bursts = [(at + start, ms) for start in range(5000, 60000, 10000) for at, ms in burst]
        return arrivals(factor, lambda _: 20, 60, factor=factor) + bursts

    real = threads_for(api, traffic(10))
    assert real > 10 * 25  # nearly all of a burst runs at once
    assert threads_for(api, traffic(1), loadFactor=10) == pytest.approx(real, rel=0.1)


@pytest.mark.parametrize("scaling", ["INDEPENDENT", "REPEAT"])
@pytest.mark.parametrize("times", [[0], [0, 0, 0], [0, 5], [0, 0, 9e6, 9e6]])
def test_the_smallest_workloads_grow_too(api, scaling, times):
    workload = listed(*((at, 10) for at in times))
    body = {"pool": {"corePoolSize": 1}, "loadFactor": 7, "scaling": scaling, "workload": workload}
    [run] = api.post("/simulations", body).ok()["runs"]
    assert run["completed"] == 7 * len(times)


def test_an_unknown_scaling_is_refused_with_the_choices(api):
    reply = api.post("/sizing", logged([(0, 5)]), p99WaitMillis=1, scaling="CLONE")
    assert "INDEPENDENT" in reply.problem(422, "INVALID", "scaling")
