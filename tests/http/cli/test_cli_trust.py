"""No check passes on an answer that cannot be relied on."""

import json

import pytest
from command_line import FORMATS, SHOP, answer, section, steppool
from harness.contract import ROOT

TOMCAT_LOGS = ROOT / "tests/http/study/tomcat"
AS_TOMCAT_LOGS = ["--duration-unit", "us", "--stamp", "START"]
OBJECTIVE = ["--p99-wait-millis", 50]


def unsure(form, *arguments, stdin=""):
    """Checks that a command says UNSURE where it will be seen, and returns its output."""
    result = steppool(*arguments, "--format", form, stdin=stdin)
    assert result.returncode == 1
    if form in ("text", "markdown"):
        assert result.stdout.lstrip("*").startswith("UNSURE: ") and result.stderr == ""
    else:
        [line] = result.stderr.splitlines()
        assert line.startswith("steppool: UNSURE: ") and result.stdout
    return result.stdout


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "arguments",
    [
        ["size", *OBJECTIVE],
        ["simulate", "--core-pool-size", 20, *OBJECTIVE],
        ["simulate", "--core-pool-size", 8],
    ],
    ids=["size", "simulate", "no objective"],
)
def test_the_log_of_a_full_pool_never_passes(form, arguments):
    flags = [*arguments, *AS_TOMCAT_LOGS]
    printed = unsure(form, *flags, TOMCAT_LOGS / "eight-threads-rush.log.gz")
    assert form == "csv" or "TRACE_SATURATED" in printed.replace("\\", "")
    answer(*flags, TOMCAT_LOGS / "healthy.log.gz", "--format", form, status=0)


def test_a_miss_on_the_log_of_a_full_pool_is_still_a_miss():
    flags = ["--core-pool-size", 2, *OBJECTIVE, *AS_TOMCAT_LOGS]
    printed = answer("simulate", TOMCAT_LOGS / "eight-threads-rush.log.gz", *flags, status=1)
    assert printed.startswith("FAIL: ")


def heavy_tail(**more):
    """With this seed, 73 threads are enough. With most others they are not."""
    workload = {
        "seed": 3,
        "count": 10_000,
        "arrivals": {"distribution": "POISSON", "ratePerSecond": 200},
        "durations": {"distribution": "LOGNORMAL", "p50Millis": 20, "p99Millis": 5000},
    }
    return json.dumps({"workload": workload, "objective": {"p99WaitMillis": 100}} | more)


@pytest.mark.parametrize("form", FORMATS)
def test_a_pool_that_meets_the_objective_by_luck_does_not_pass(form):
    printed = unsure(form, "simulate", "-", stdin=heavy_tail(pool={"corePoolSize": [150, 73]}))
    if form == "text":
        assert ["met by luck" in row for row in section(printed, "Runs")[1:]] == [False, True]
    answer("simulate", "-", stdin=heavy_tail(pool={"corePoolSize": 150}), status=0)


def test_a_size_for_the_worst_seed_is_an_answer_that_passes():
    reply = json.loads(answer("size", "-", "--format", "json", stdin=heavy_tail(), status=0))
    assert "UNSTABLE_ANSWER" in [warning["code"] for warning in reply["warnings"]]
    deployed = heavy_tail(pool={"corePoolSize": reply["threadsToDeploy"]})
    assert answer("simulate", "-", stdin=deployed, status=0).startswith("PASS: ")


def test_a_size_with_no_room_for_slower_tasks_is_not_one_to_deploy():
    trace = "startMillis,durationMillis\n" + "".join(f"{n * n},45\n" for n in range(50))
    reply = json.loads(unsure("json", "size", "-", "--p99-response-millis", 50, stdin=trace))
    assert reply["threads"] and reply["threadsIfSlower"] is None


def test_a_capacity_above_a_load_that_misses_is_unsure():
    # The pool grows only when its queue is full, so more load can shorten the waits.
    pool = "{corePoolSize: 10, maximumPoolSize: 40, queueCapacity: 150}"
    flags = ["--set", f"pools.http={pool}", "--set", "resources.db.size=99", "--set=loadFactor=10"]
    assert "UNSTABLE_ANSWER" in unsure("text", "capacity", "-", *flags, stdin=SHOP)


def test_sizes_that_were_tuned_by_luck_are_not_offered():
    heavy = "{distribution: LOGNORMAL, p50Millis: 10, p99Millis: 500}"
    scenario = SHOP.replace("waitMillis: 50", f"waitMillis: {heavy}")
    flags = "--set seed=5 --set replications=1 --set seconds=2".split()
    printed = unsure("text", "tune", "-", *flags, stdin=scenario)
    assert "UNSTABLE_ANSWER" in printed and "Settings to deploy" not in printed


def test_sizes_with_no_room_for_slower_steps_are_not_ones_to_deploy():
    flags = ["--set", "objective.p99ResponseMillis=55"]
    reply = json.loads(unsure("json", "tune", "-", *flags, stdin=SHOP))
    assert reply["settings"] and (reply["settingsIfSlower"], reply["deploy"]) == (None, [])


FILLING = """
seconds: 30
pools: {http: {corePoolSize: 10, queueCapacity: 500}}
tasks: {work: {pool: http, steps: [{waitMillis: 50}]}}
sources: {web: {task: work, arrivals: {distribution: EVEN, ratePerSecond: 220}}}
objective: {failedFraction: 0.05}
"""


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_run_that_ends_before_its_failures_begin_does_not_pass(form):
    assert "FAILURE_HIDDEN" in unsure(form, "run", "-", stdin=FILLING)
    assert steppool("run", "-", "--set", "seconds=300", stdin=FILLING).stdout.startswith("FAIL")
