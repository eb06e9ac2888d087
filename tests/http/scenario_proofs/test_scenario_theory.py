"""Scenarios whose answers are known exactly, and the intervals around the estimates."""

import math
import os

import pytest
import queueing_theory as theory
from pytest import approx

pytestmark = pytest.mark.numerical

SEED = int(os.environ.get("TEST_SEED", 1))
MILLIS = 10


def exponential(millis=MILLIS):
    return {"distribution": "EXPONENTIAL", "meanMillis": millis}


def lognormal_of_mean(millis, sigma):
    median = millis / math.exp(sigma**2 / 2)
    p99 = median * math.exp(2.326348 * sigma)
    return {"distribution": "LOGNORMAL", "p50Millis": median, "p99Millis": p99}


# Each has a mean of MILLIS, and is given with the mean of its square.
LENGTHS = {
    "constant": (MILLIS, MILLIS**2),
    "exponential": (exponential(), 2 * MILLIS**2),
    "lognormal": (lognormal_of_mean(MILLIS, 0.7), math.exp(0.7**2) * MILLIS**2),
}
any_length = pytest.mark.parametrize("length, square", LENGTHS.values(), ids=LENGTHS)


def poisson(load):
    return {"distribution": "POISSON", "ratePerSecond": load * 1000 / MILLIS}


def open_system(load, task, requests=400_000, caller=None, **parts):
    seconds = requests / 5 / poisson(load)["ratePerSecond"]
    return {
        "seed": SEED,
        "seconds": seconds,
        "warmupSeconds": round(seconds / 10, 3),
        "tasks": {"job": task} | parts.pop("tasks", {}),
        "sources": {"web": {"task": "job", "arrivals": poisson(load)} | (caller or {})},
    } | parts


def on_threads(load, length, pool, **options):
    task = {"pool": "p", "steps": [{"waitMillis": length}]}
    return open_system(load, task, pools={"p": pool}, **options)


def on_permits(load, length, resource, **options):
    task = {"steps": [{"hold": "r", "steps": [{"waitMillis": length}]}]}
    return open_system(load, task, resources={"r": resource}, **options)


def on_cores(load, length, cores, **options):
    task = {"steps": [{"computeMillis": length}]}
    return open_system(load, task, cpus={"c": {"cores": cores}}, **options)


def runs_of(api, document):
    print(f"TEST_SEED={SEED}")
    return api.post("/scenarios/run", document).ok()["runs"]


def web(api, document):
    return runs_of(api, document)[0]["sources"]["web"]


@any_length
def test_erlang_b_for_threads_and_permits(api, length, square):
    lost = theory.erlang_b(5, 4)
    threads = on_threads(4, length, {"corePoolSize": 5, "queueCapacity": 0}, requests=200_000)
    permits = on_permits(4, length, {"size": 5, "timeoutMillis": 0}, requests=200_000)
    for document, part in ((threads, "pools"), (permits, "resources")):
        [run] = runs_of(api, document)
        [station] = run[part].values()
        assert run["sources"]["web"]["failedFraction"] == approx(lost, rel=0.03)
        assert station["utilization"] == approx(4 * (1 - lost) / 5, rel=0.01)


def test_erlang_c_for_threads_and_permits(api):
    threads = on_threads(2.4, exponential(), {"corePoolSize": 4}, requests=1_000_000)
    permits = on_permits(2.4, exponential(), {"size": 4}, requests=1_000_000)
    for document, part in ((threads, "pools"), (permits, "resources")):
        [station] = runs_of(api, document)[0][part].values()
        wait = station["waitMillis"]
        assert wait["mean"] == approx(theory.mean_wait(4, 2.4, MILLIS), rel=0.04)
        assert wait["p99"] == approx(theory.wait_percentile(4, 2.4, MILLIS, 0.99), rel=0.05)
        assert station["utilization"] == approx(0.6, rel=0.01)


@any_length
@pytest.mark.parametrize("order", ["FIFO", "LIFO"])
def test_pollaczek_khinchine_in_either_order(api, length, square, order):
    source = web(api, on_threads(0.5, length, {"corePoolSize": 1, "queueOrder": order}))
    assert source["breakdown"]["pools.p"] == approx(square / MILLIS / 2, rel=0.04)
    assert source["breakdown"]["work"] == approx(MILLIS, rel=0.01)


def test_cobhams_waits_for_priorities(api):
    document = on_threads(0.3, exponential(), {"corePoolSize": 1, "queueOrder": "PRIORITY"})
    document["tasks"]["urgent"] = document["tasks"]["job"] | {"priority": 1}
    document["sources"]["staff"] = {"task": "urgent", "arrivals": poisson(0.3)}
    sources = runs_of(api, document)[0]["sources"]
    first = 0.6 * MILLIS / (1 - 0.3)
    assert sources["staff"]["breakdown"]["pools.p"] == approx(first, rel=0.04)
    assert sources["web"]["breakdown"]["pools.p"] == approx(first / (1 - 0.6), rel=0.04)


def test_barrers_loss_for_waiters_that_give_up(api):
    lost = theory.impatient_share(0.8, MILLIS, 20)
    permits = on_permits(0.8, exponential(), {"size": 1, "timeoutMillis": 20})
    threads = on_threads(0.8, exponential(), {"corePoolSize": 1, "maxQueueMillis": 20})
    for document, cause in ((permits, "resourceTimedOut"), (threads, "expired")):
        source = web(api, document)
        assert source["failures"][cause] / source["requests"] == approx(lost, rel=0.04)


@any_length
@pytest.mark.parametrize("cores", [0.5, 1, 4])
def test_processor_sharing_depends_only_on_the_mean(api, length, square, cores):
    load = 0.5 * cores
    one_server = MILLIS / (cores - load)
    expected = one_server if cores <= 1 else MILLIS + theory.mean_wait(cores, load, MILLIS)
    assert web(api, on_cores(load, length, cores))["responseMillis"]["mean"] == approx(
        expected, rel=0.03
    )


@pytest.mark.parametrize("users", [1, 8, 25])
def test_mean_value_analysis(api, users):
    steps = [
        {"computeMillis": lognormal_of_mean(4, 0.7)},
        {"hold": "db", "steps": [{"waitMillis": exponential(20)}]},
        {"computeMillis": 1},
    ]
    [run] = runs_of(
        api,
        {
            "seed": SEED,
            "seconds": 500,
            "warmupSeconds": 5,
            "cpus": {"app": {"cores": 1}},
            "resources": {"db": {"size": 3}},
            "tasks": {"job": {"steps": steps}},
            "sources": {"web": {"task": "job", "users": users, "thinkMillis": exponential(50)}},
        },
    )
    on_cpu, on_db = theory.mean_value_analysis(users, 50, [(1, 5), (3, 20)])
    source = run["sources"]["web"]
    assert source["goodputPerSecond"] == approx(1000 * users / (50 + on_cpu + on_db), rel=0.02)
    assert source["responseMillis"]["mean"] == approx(on_cpu + on_db, rel=0.03)
    assert source["breakdown"]["cpus.app"] == approx(on_cpu - 5, rel=0.06, abs=1e-9)
    assert source["breakdown"]["resources.db"] == approx(on_db - 20, rel=0.06, abs=1e-9)


def test_copies_draw_independently(api):
    part = {"part": {"steps": [{"waitMillis": exponential()}]}}
    document = open_system(1, {"steps": [{"call": "part", "copies": 4}]}, 100_000, tasks=part)
    longest_of_four = MILLIS * (1 + 1 / 2 + 1 / 3 + 1 / 4)
    assert web(api, document)["responseMillis"]["mean"] == approx(longest_of_four, rel=0.01)


def test_repeats_and_their_chances_draw_independently(api):
    task = {"steps": [{"waitMillis": exponential(), "times": 2, "chance": 0.5}]}
    response = web(api, open_system(1, task))["responseMillis"]
    assert response["mean"] == approx(MILLIS, rel=0.01)
    x = response["p99"] / MILLIS
    one_is_longer, two_are_longer = math.exp(-x), (1 + x) * math.exp(-x)
    assert one_is_longer / 2 + two_are_longer / 4 == approx(0.01, rel=0.1)


def test_attempts_and_their_jitter_draw_independently(api):
    caller = {"timeoutMillis": MILLIS, "retries": 2, "backoffMillis": 100, "jitter": 0.5}
    source = web(api, open_system(1, {"steps": [{"waitMillis": exponential()}]}, caller=caller))
    late = math.exp(-1)
    assert source["failedFraction"] == approx(late**3, rel=0.03)
    assert source["attempts"] / source["requests"] == approx(1 + late + late**2, rel=0.01)
    second, third = MILLIS + 75, 2 * MILLIS + 75 + 150  # when those attempts begin, on average
    earlier = (late * second + late**2 * third) / (1 + late + late**2)
    assert source["breakdown"]["earlierAttempts"] == approx(earlier, rel=0.02)


def test_settings_do_not_change_the_draws(api):
    document = on_permits(2, exponential(), {"size": 1}, requests=5000)
    sources = [
        run["sources"]["web"]
        for run in runs_of(api, document | {"vary": {"resources.r.size": [1, 3, 50]}})
    ]
    assert len({source["responseMillis"]["mean"] for source in sources}) == 3
    assert len({(source["requests"], source["breakdown"]["work"]) for source in sources}) == 1


ONE_THREAD = on_threads(0.5, exponential(), {"corePoolSize": 1}, requests=10_000)
NO_WAITING = on_permits(4, exponential(), {"size": 5, "timeoutMillis": 0}, requests=3000)


@pytest.mark.parametrize(
    "document, truths",
    [
        (ONE_THREAD, {"meanResponseMillis": 20, "p99ResponseMillis": 20 * math.log(100)}),
        (NO_WAITING, {"failedFraction": theory.erlang_b(5, 4), "meanResponseMillis": MILLIS}),
    ],
    ids=["M/M/1", "Erlang B"],
)
def test_intervals_hold_the_true_value_about_95_times_in_100(api, document, truths):
    seeds = list(range(400 * SEED, 400 * (SEED + 1)))
    runs = runs_of(api, document | {"vary": {"seed": seeds}})
    for figure, truth in truths.items():
        intervals = [run["sources"]["web"]["intervals"][figure] for run in runs]
        share = sum(low <= truth <= high for low, high in intervals) / len(seeds)
        print(figure, share)
        assert share == approx(0.95, abs=0.04), figure
