"""What a draft makes of a trace, and what it admits to."""

import gzip
import re
from pathlib import Path

import pytest
import yaml
from drafting import SHOP, Endpoint, as_log, codes, draft, guessed, rates, refusal, run, serve
from harness.forms import FORMS

TESTS = Path(__file__).resolve().parents[2]
QUICK = [Endpoint("/a", 1, 0, 5, (20, 60))]
STEADY = as_log(serve(SHOP, [(30, 60)]))
LIMITS = dict(connections=10, connectionShare=0.7, cores=4, cpuShare=0.1)


def phases_of(reply, source):
    phases = reply["scenario"]["sources"][source]["arrivals"]["phases"]
    return [(phase["ratePerSecond"], phase["seconds"]) for phase in phases]


def shares_of(steps, held=False):
    """As (kind, is in a hold, share)."""
    return [
        part
        for step in steps
        for part in (
            shares_of(step["steps"], True)
            if "hold" in step
            else [("compute" if "computeMillis" in step else "wait", held, step["share"])]
        )
    ]


@pytest.mark.parametrize("question", ["run", "capacity", "tune", "remedies"])
def test_every_question_runs_on_it_unchanged(api, question):
    reply = draft(api, as_log(serve(QUICK, [(5, 20), (20, 10)])), connections=1, threads=4)
    assert yaml.safe_load(reply["yaml"]) == reply["scenario"]
    assert api.post(f"/scenarios/{question}", reply["yaml"]).ok()["summary"]


def test_the_objective_clears_a_slow_group_just_beyond_the_p99(api):
    rows = "".join(f"{n * 25 + n % 7},{450 if n % 200 == 0 else 100}\n" for n in range(1600))
    reply = draft(api, "start_ms,duration_ms\n" + rows)
    assert 450 < reply["scenario"]["objective"]["p99ResponseMillis"] <= 600


def test_the_busiest_endpoints_are_tasks_and_the_rest_are_one(api):
    quick = [Endpoint(f"/{letter}", 20 - i, 0, 1, (5, 9)) for i, letter in enumerate("abcdefghij")]
    requests = serve(quick + [Endpoint("/export", 2, 0, 900, (5, 9))], [(100, 60)])
    reply = draft(api, as_log(requests), **LIMITS)
    names = list(reply["scenario"]["tasks"])
    assert (names[0], names[-1], len(names)) == ("export", "other", 7)
    assert sum(rates(reply).values()) == pytest.approx(len(requests) / 60, rel=0.01)
    assert len(reply["yaml"].splitlines()) < 170


def test_a_rush_keeps_its_rate_and_length(api):
    reply = draft(api, as_log(serve(QUICK, [(20, 60), (120, 10), (0, 20), (40, 50)])), **LIMITS)
    found = [figure for phase in phases_of(reply, "a") for figure in phase]
    assert found == pytest.approx([20, 60, 120, 10, 0, 20, 40, 50], rel=0.1, abs=0.2)
    assert codes(reply) == []


def test_a_long_recording_gives_its_busiest_stretch(api):
    reply = draft(api, as_log(serve(QUICK, [(4, 3000), (25, 900), (4, 2000)])), **LIMITS)
    assert rates(reply) == {"a": pytest.approx(25, rel=0.05)}
    assert re.search(r"busiest 1\d\.?\d? minutes of a recording of 98", reply["summary"])


def test_light_traffic_of_quick_requests_keeps_its_rate(api):
    """The busiest half minute of such an hour is about a sixth above its rate."""
    quick = [Endpoint("/a", 1, 0, 1, (2, 9))]
    steady = draft(api, as_log(serve(quick, [(10, 3600)])))
    assert rates(steady) == {"a": pytest.approx(10, rel=0.05)}
    assert codes(steady) == ["LIMITS_UNKNOWN"]
    rush = draft(api, as_log(serve(quick, [(5, 1800), (20, 60), (5, 1800)])))
    assert rates(rush) == {"a": pytest.approx(20, rel=0.15)}
    assert "chance may have raised them" in rush["warnings"][0]["detail"]


def test_a_ramp_has_few_phases_and_keeps_its_top(api):
    ramp = [(5 * step, 4) for step in range(1, 41)]
    phases = phases_of(draft(api, as_log(serve(QUICK, ramp)), **LIMITS), "a")
    assert len(phases) <= 10 and phases[-1][0] == pytest.approx(200, rel=0.15)


def test_bursts_that_phases_cannot_show_are_a_warning(api):
    log = as_log(serve(QUICK, [(400, 0.1), (5, 2.9)] * 60, connections=100))
    assert "BURSTS_SMOOTHED" in codes(draft(api, log))


def test_what_is_not_given_is_a_guess_or_a_warning(api):
    bare = draft(api, STEADY)
    assert guessed(bare) == [
        "pools.http.model",
        "pools.http.maximumPoolSize",
        "sources",
        "objective",
    ]
    assert codes(bare) == ["LIMITS_UNKNOWN"]
    named = {option["name"] for option in bare["warnings"][0]["options"]}
    assert named == {"connections", "connectionShare", "cores", "cpuShare"}

    assert "resources.db.size" in guessed(draft(api, STEADY, connectionShare=0.5))
    for option in ({"connections": 10}, {"cores": 2}):
        assert len([path for path in guessed(draft(api, STEADY, **option)) if "share" in path]) == 1

    full = draft(api, STEADY, threads=50, timeoutMillis=2500, retries=2, **LIMITS)
    assert guessed(full) == ["pools.http.model", "resources.db.timeoutMillis", "tasks", "objective"]
    assert codes(full) == []
    scenario = full["scenario"]
    assert scenario["pools"]["http"]["maximumPoolSize"] == 50
    assert {(s["timeoutMillis"], s["retries"]) for s in scenario["sources"].values()} == {(2500, 2)}


@pytest.mark.parametrize(
    "cpu, connection, expected",
    [
        (0.1, 0.7, [("compute", False, 0.1), ("wait", False, 0.2), ("wait", True, 0.7)]),
        (0.5, 0.8, [("compute", False, 0.2), ("compute", True, 0.3), ("wait", True, 0.5)]),
        (1, 1, [("compute", True, 1)]),
    ],
)
def test_shares_split_each_task(api, cpu, connection, expected):
    reply = draft(api, STEADY, cores=8, cpuShare=cpu, connectionShare=connection)
    assert [shares_of(task["steps"]) for task in reply["scenario"]["tasks"].values()] == [
        expected
    ] * 3


def test_limits_that_the_recording_contradicts_are_a_warning(api):
    assert "RECORDED_WAITING" in codes(draft(api, STEADY, connections=1, connectionShare=0.8))
    assert "RECORDED_WAITING" in codes(draft(api, STEADY, threads=1))


def test_more_requests_at_once_than_the_default_raise_the_guess(api):
    slow = [Endpoint("/a", 1, 0, 5000, (20, 60))]
    reply = draft(api, as_log(serve(slow, [(60, 60)])))
    assert 300 < reply["scenario"]["pools"]["http"]["maximumPoolSize"] < 400


def test_a_full_pool_is_a_warning_and_sets_the_guess(api):
    log = gzip.decompress((TESTS / "http/study/tomcat/six-threads-full.log.gz").read_bytes())
    reply = draft(api, log, durationUnit="us", stamp="START")
    assert "TRACE_SATURATED" in codes(reply) and "TRACE_SATURATED" in reply["scenario"]["warnings"]
    assert reply["scenario"]["pools"]["http"]["maximumPoolSize"] == 6


@pytest.mark.parametrize(
    "labels",
    [
        ["true", "No", "null", "123", "1e3", "other"],
        ["a b", "a_b", "A/B", "/", "注文", "注文する"],
        [
            "x: [y] # z",
            "*a &b",
            "x\u0085seconds: 1",
            "x\u2028seed: 2",
            "\x7f\x9b[2J\u202e",
            "y" * 300,
        ],
    ],
)
def test_any_label_becomes_a_name_and_stays_text(api, labels):
    rows = "".join(f"{10 * i},5,{labels[i % 6]}\n" for i in range(600))
    reply = draft(api, ("start_ms,duration_ms,label\n" + rows).encode())
    assert yaml.safe_load(reply["yaml"]) == reply["scenario"]
    keys = {"warnings", "seconds", "pools", "tasks", "sources", "objective", "tune"}
    assert set(reply["scenario"]) == keys
    names = list(run(api, reply)["sources"])
    assert len(names) == 6 and all(re.fullmatch("[a-z][a-z0-9-]*", name) for name in names)
    assert reply["yaml"].replace("\n", "").isprintable() and f"# {labels[0]}\n" in reply["yaml"]


@pytest.mark.parametrize(
    "name, options",
    [
        ("results.jtl", {}),
        ("k6.csv", {}),
        ("hey.csv", {}),
        ("azure.csv", {}),
        ("nginx.log", {"durationUnit": "s", "stamp": "END"}),
    ],
)
def test_each_kind_of_trace_gives_a_draft_that_runs(api, name, options):
    reply = draft(api, (TESTS / "api/trace/samples" / name).read_bytes(), **options)
    assert all(source["failedFraction"] == 0 for source in run(api, reply)["sources"].values())


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_a_draft_with_its_mean(api, name):
    reply = draft(api, (TESTS / "api/trace/samples/forms" / name).read_bytes(), **FORMS[name][2])
    assert "with a mean of 240 ms" in reply["summary"] and "SHORT_TRACE" in codes(reply)
    assert all(source["failedFraction"] == 0 for source in run(api, reply)["sources"].values())


def test_few_requests_are_a_warning(api):
    assert "SHORT_TRACE" in codes(draft(api, as_log(serve(QUICK, [(10, 20)]))))


def test_refusals_name_the_cause(api):
    assert "is empty" in refusal(api, "")
    assert "all start at once" in refusal(api, "start_ms,duration_ms\n5,10\n")
    assert "needs cores" in refusal(api, STEADY, "cpuShare", cpuShare=0.5)
    assert "0 to 1" in refusal(api, STEADY, "connectionShare", connectionShare=60)
    assert "connections" in refusal(api, STEADY, "conections", conections=5)
