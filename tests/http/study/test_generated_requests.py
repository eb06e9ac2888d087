"""Generated clients repeat a list's name in the query, and send text as one JSON string."""

import json

import pytest
from harness.contract import ROOT
from simulating import as_trace

TRACE = as_trace((0, 35), (10, 12.5), (20, 40))


def test_a_repeated_name_is_a_list(api):
    sizes = list(map(str, range(1, 41)))
    repeated = "".join(f"&corePoolSize={size}" for size in sizes)
    reply = api.post(f"/simulations?model=JDK&model=TOMC%41T{repeated}", TRACE).ok()
    assert len(reply["runs"]) == 80
    assert (
        reply
        == api.post("/simulations", TRACE, model="JDK,TOMCAT", corePoolSize=",".join(sizes)).ok()
    )


@pytest.mark.parametrize(
    "target, field",
    [
        ("/simulations?corePoolSize=1&corePoolSize", "corePoolSize"),
        ("/simulations?corePoolSize&corePoolSize=1", "corePoolSize"),
        ("/simulations?corePoolSize=1&where=a:b&where=c:d", "where"),
        ("/sizing?p99WaitMillis=1&model=JDK&model=TOMCAT", "model"),
    ],
)
def test_a_repeat_that_is_no_list_is_refused(api, target, field):
    api.post(target, TRACE).problem(422, "INVALID", field)


@pytest.mark.parametrize("rows", [3, 150_000], ids=["one piece", "several pieces"])
def test_a_trace_reads_the_same_as_a_json_string_or_with_a_quoted_header(api, rows):
    trace = as_trace(*((number * 10, 5 + number % 7) for number in range(rows)))
    quoted = trace.replace("start_ms,duration_ms", '"start_ms","duration_ms"')
    expected = api.post("/simulations", trace, corePoolSize=1).ok()
    for body in (quoted, json.dumps(trace), json.dumps("\ufeff" + quoted) + "\n"):
        assert api.post("/simulations", body, corePoolSize=1).ok() == expected


def test_a_scenario_reads_the_same_as_a_json_string(api):
    text = (ROOT / "docs/scenarios/retry-storm.yaml").read_text()
    expected = api.post("/scenarios/run", text, set="replications=1").ok()
    assert api.post("/scenarios/run", json.dumps(text), set="replications=1").ok() == expected


@pytest.mark.parametrize(
    "body, field", [('""', "workload"), ('"', None), (json.dumps(TRACE)[:-1], None)]
)
def test_an_empty_or_unfinished_string_is_refused(api, body, field):
    api.post("/simulations", body, corePoolSize=1).problem(422, "INVALID", field)
