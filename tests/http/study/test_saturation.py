"""A trace that was recorded behind a limit on concurrency must not certify that limit."""

import gzip
import pathlib
import random

import pytest
from building import warning_codes
from traffic import arrivals, behind_pool, fixed_users, logged, lognormal

pytestmark = pytest.mark.numerical

# Access logs of a real Tomcat 10.1, with %{begin:...}t and %D.
TOMCAT_LOGS = pathlib.Path(__file__).parent / "tomcat"
AS_TOMCAT_LOGS = {"durationUnit": "us", "stamp": "START"}


def tomcat_log(name):
    return gzip.decompress((TOMCAT_LOGS / f"{name}.log.gz").read_bytes())


def size_trace(api, trace, **options):
    return api.post("/sizing", trace, p99WaitMillis=50, **options).ok()


def saturation_of(reply):
    return " ".join(w["detail"] for w in reply["warnings"] if w["code"] == "TRACE_SATURATED")


# Callers of these two pools needed 9 and 24 threads.
@pytest.mark.parametrize("name, threads", [("six-threads-full", 6), ("eight-threads-rush", 8)])
def test_the_log_of_a_full_tomcat_gives_only_a_lower_bound(api, name, threads):
    reply = size_trace(api, tomcat_log(name), **AS_TOMCAT_LOGS)
    assert f"concurrency of about {threads}," in saturation_of(reply)
    assert "Record true arrivals" in saturation_of(reply)
    assert reply["summary"].startswith(f"At least {threads} threads are needed")
    assert "only a lower bound" in reply["advice"]
    assert (reply["threadsToDeploy"], reply["deploy"]) == (None, [])


def test_the_log_of_a_healthy_tomcat_is_trusted(api):
    reply = size_trace(api, tomcat_log("healthy"), **AS_TOMCAT_LOGS)
    assert not saturation_of(reply)
    assert reply["threadsToDeploy"] == reply["threadsIfSlower"]


def test_a_full_pool_does_not_pass_on_its_own_log(api):
    options = AS_TOMCAT_LOGS | {"corePoolSize": 8, "p99WaitMillis": 50}
    reply = api.post("/simulations", tomcat_log("eight-threads-rush"), **options).ok()
    assert saturation_of(reply) and "real waits may be far longer" in reply["summary"]
    assert reply["deploy"] == []


@pytest.mark.parametrize("threads", [1, 2, 8, 50, 200])
@pytest.mark.parametrize("is_rush", [False, True])
def test_a_full_pool_is_found_at_any_size(api, threads, is_rush):
    capacity = threads / 0.051

    def rate_at(second):
        return capacity * ((1.5 if 8 < second < 10 else 0.4) if is_rush else 0.98)

    tasks = behind_pool(arrivals(1, rate_at, 20, lognormal), threads)
    assert f"about {threads}," in saturation_of(size_trace(api, logged(tasks)))


def rush(seconds, begin=20, end=25):
    return arrivals(1, lambda second: 400 if begin < second < end else 40, seconds, lognormal)


FAINT_SIGNS = {
    "one second in ten minutes": lambda: logged(behind_pool(rush(600, 50, 51), 8)),
    "threads pause between tasks": lambda: logged(behind_pool(rush(60), 8, 8)),
    "stamps of 10 ms": lambda: logged(behind_pool(rush(60), 8), 10),
    "tasks of 5 ms": lambda: logged(behind_pool([(at / 10, ms / 10) for at, ms in rush(60)], 8)),
}


@pytest.mark.parametrize("case", FAINT_SIGNS)
def test_a_full_pool_is_found_where_its_signs_are_faint(api, case):
    assert saturation_of(size_trace(api, FAINT_SIGNS[case]()))


@pytest.mark.parametrize("rate", [0.2, 1, 5])
@pytest.mark.parametrize("requests", [3, 20])
def test_browsers_that_send_in_turn_raise_no_doubt(api, rate, requests):
    rng = random.Random(1)
    tasks = []
    for at, _ in arrivals(1, lambda _: rate, int(6000 / requests / rate)):
        for _ in range(requests):
            tasks.append((at, lognormal(rng, 0)))
            at += tasks[-1][1] + 1
    assert not saturation_of(size_trace(api, logged(tasks)))


@pytest.mark.parametrize("users", [1, 5, 100])
def test_a_load_test_with_fixed_users_is_found(api, users):
    assert f"about {users}," in saturation_of(size_trace(api, logged(fixed_users(1, users, 3000))))


@pytest.mark.parametrize("rate", [1, 20, 200, 4000])
@pytest.mark.parametrize("duration", [lognormal, lambda *_: 50])
@pytest.mark.parametrize("seed", [1, 2])
def test_free_traffic_raises_no_doubt(api, rate, duration, seed):
    tasks = arrivals(seed, lambda _: rate, max(2000 // rate, 3), duration)
    assert not saturation_of(size_trace(api, logged(tasks)))


def test_a_fixed_rate_of_equal_tasks_raises_no_doubt(api):
    assert not saturation_of(size_trace(api, logged((10 * n, 50) for n in range(2000))))


@pytest.mark.parametrize("spread", ["true", "false"])
def test_whole_seconds_cannot_tell(api, spread):
    tasks = behind_pool(arrivals(1, lambda _: 150, 30, lognormal), 8)
    reply = size_trace(api, logged(tasks, 1000), spread=spread)
    assert "TRACE_SATURATED" not in warning_codes(reply)
    assert "cannot tell whether the recorded pool was full" in reply["advice"]


def test_milliseconds_cannot_tell_for_tasks_that_are_as_short(api):
    tasks = behind_pool([(at / 30, ms / 30) for at, ms in rush(60)], 8)
    assert "cannot tell whether the recorded" in size_trace(api, logged(tasks))["advice"]


def test_a_part_of_the_rows_cannot_tell(api):
    rng = random.Random(1)
    rows = [f"{at},{ms},{rng.choice('ab')}\n" for at, ms in behind_pool(rush(60), 8)]
    reply = size_trace(api, "start_ms,duration_ms,kind\n" + "".join(rows), where="kind:a")
    assert "all of that pool's rows" in reply["advice"]
