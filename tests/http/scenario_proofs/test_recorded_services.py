"""Predictions beside runs that were recorded from a real Tomcat with HikariCP."""

import json
from pathlib import Path

import pytest
from pytest import approx

pytestmark = pytest.mark.numerical

CASES = {
    path.stem: json.loads(path.read_text())
    for path in sorted(Path(__file__).with_name("recorded").glob("*.json"))
}


def predict(api, name):
    return api.post("/scenarios/run", CASES[name]["scenario"]).ok()["runs"][0]


def mean(source):
    return source["responseMillis"]["mean"]


@pytest.mark.parametrize("name", CASES)
def test_successes_are_within_3_percent_of_the_requests(api, name):
    predicted = predict(api, name)["sources"]
    for source, real in CASES[name]["real"].items():
        assert predicted[source]["requests"] == real["requests"]
        assert predicted[source]["succeeded"] == approx(
            real["succeeded"], abs=0.03 * real["requests"]
        )


# The mean of pool-locking is over 25 survivors. one-core has a test of its own.
@pytest.mark.parametrize("name", sorted(CASES.keys() - {"pool-locking", "one-core"}))
def test_the_mean_response_is_within_5_percent(api, name):
    predicted = predict(api, name)["sources"]
    for source, real in CASES[name]["real"].items():
        assert mean(predicted[source]) == approx(mean(real), rel=0.05)


def test_a_full_cpu_is_within_5_percent_once_the_servers_own_work_is_counted(api):
    real = mean(CASES["one-core"]["real"]["web"])
    assert mean(predict(api, "one-core")["sources"]["web"]) == approx(0.84 * real, rel=0.01)
    steps = [{"computeMillis": 1}, *CASES["one-core"]["scenario"]["tasks"]["page"]["steps"]]
    task = {"page": {"pool": "http", "steps": steps}}
    reply = api.post("/scenarios/run", CASES["one-core"]["scenario"] | {"tasks": task}).ok()
    assert mean(reply["runs"][0]["sources"]["web"]) == approx(real, rel=0.05)


@pytest.mark.parametrize("name", CASES)
def test_it_never_recovers_only_if_the_real_service_failed_to_the_end(api, name):
    case = CASES[name]
    last_failures = [real["lastFailureAtSeconds"] for real in case["real"].values()]
    never_recovered = case["scenario"]["seconds"] in last_failures
    assert (predict(api, name)["recoverySeconds"] is None) == never_recovered
