"""How much of a size is chance."""

import pytest
from building import warning_codes
from simulating import even, one_run, poisson, size

# Its mean duration is 334 ms, so it keeps 67 threads busy in the long run.
HEAVY_TAIL = poisson(10_000, 200, 1) | {
    "durations": {"distribution": "LOGNORMAL", "p50Millis": 20, "p99Millis": 5000}
}


def test_a_lucky_seed_does_not_set_the_size(api):
    reply = size(api, HEAVY_TAIL | {"seed": 3}, p99WaitMillis=100)
    assert "UNSTABLE_ANSWER" in warning_codes(reply)
    assert reply["threadsToDeploy"] == reply["acrossSeeds"]["threadsIfSlower"][1]
    long_run = HEAVY_TAIL | {"count": 500_000}
    lucky, deployed = (
        one_run(api, long_run, corePoolSize=reply[key])["waitMillis"]["p99"]
        for key in ("threadsIfSlower", "threadsToDeploy")
    )
    assert lucky > 1000 and deployed <= 100


@pytest.mark.parametrize("workload", [HEAVY_TAIL | {"count": 2000}, poisson(2000, 200, 50)])
def test_the_range_is_that_of_the_next_seeds_asked_one_by_one(api, workload):
    replies = [size(api, workload | {"seed": 5 + n}, p99WaitMillis=100) for n in range(9)]
    sizes = {key: [reply[key] for reply in replies] for key in ("threads", "threadsIfSlower")}
    ranges = {key: [min(found), max(found)] for key, found in sizes.items()}
    assert replies[0]["acrossSeeds"] == {"seeds": 9} | ranges


def test_seeds_that_agree_raise_no_doubt(api):
    reply = size(api, poisson(20_000, 200, 50), p99WaitMillis=50)
    assert reply["warnings"] == [] and reply["threadsToDeploy"] == reply["threadsIfSlower"]


def test_traffic_without_chance_has_no_range(api):
    assert size(api, even(50, (200, 10)), p99WaitMillis=50)["acrossSeeds"] is None


def test_a_size_that_only_some_seeds_have_is_not_offered(api):
    replies = [
        size(api, poisson(1000, 200, 50, seed=seed), p99ResponseMillis=290) for seed in range(1, 9)
    ]
    lucky = next(reply for reply in replies if reply["threadsIfSlower"])
    assert lucky["acrossSeeds"]["threadsIfSlower"][1] is None
    assert lucky["summary"].startswith("No size is sure")
    assert (lucky["threadsToDeploy"], lucky["deploy"]) == (None, [])


def judged(api, sizes, seed=3, **query):
    body = {"pool": {"corePoolSize": sizes}, "objective": {"p99WaitMillis": 100}}
    return api.post("/simulations", body | {"workload": HEAVY_TAIL | {"seed": seed}}, **query).ok()


@pytest.mark.parametrize("query", [{}, {"series": 5}])
def test_a_run_that_passes_by_luck_says_so(api, query):
    misses = sum(not judged(api, 73, seed)["runs"][0]["meetsObjective"] for seed in range(4, 12))
    reply = judged(api, 73, **query)
    [run] = reply["runs"]
    assert run["meetsObjective"] and warning_codes(run) == ["UNSTABLE_ANSWER"]
    assert f"misses on {misses} of the next 8 seeds" in reply["summary"]
    assert reply["deploy"] == []


def test_a_sweep_passes_over_a_lucky_pool(api):
    reply = judged(api, [40, 73, 120, 150])
    assert [warning_codes(run) for run in reply["runs"][2:]] == [[], []]
    assert "and with other seeds, has 120 threads" in reply["summary"]
    assert "120, 120, 60000L" in reply["deploy"][0]["text"]
