"""A draft gives back what was recorded, and finds the limit of the service that it came from."""

import gzip
import re

import pytest
from drafting import SHOP, Endpoint, as_log, as_scenario, as_scrape, capacity, codes, draft
from drafting import mean_of, p99, run, serve, share_of
from harness.contract import ROOT

pytestmark = pytest.mark.numerical

BOUNDS = [round(0.001 * 1.25**i, 6) for i in range(40)]
ONE = [Endpoint("/order", 1, 0, 30, (50, 300))]
COMPUTING = [Endpoint("/page", 0.7, 8, 10, (2, 6)), Endpoint("/report", 0.3, 40, 30, (8, 30))]
LOPSIDED = [Endpoint("/ping", 0.8, 1, 1, (2, 10)), Endpoint("/search", 0.2, 5, 30, (200, 1500))]
SERVICES = {"shop": SHOP, "one": ONE, "computing": COMPUTING, "lopsided": LOPSIDED}
CORES = 2


def highest_rate(endpoints):
    return 1000 / max(mean_of(endpoints, "query") / 10, mean_of(endpoints, "compute") / CORES)


def record(endpoints, load, requests=15000):
    rate = load * highest_rate(endpoints)
    seconds = round(requests / rate)
    return serve(endpoints, [(rate, seconds)], cores=CORES), seconds


def from_log(api, endpoints, requests, _seconds):
    shares = dict(
        connectionShare=share_of(endpoints, "query"), cpuShare=share_of(endpoints, "compute")
    )
    return draft(api, as_log(requests), connections=10, cores=CORES, **shares)


def from_scrapes(api, _endpoints, requests, seconds):
    return draft(api, "".join(as_scrape(requests, at, BOUNDS, cores=CORES) for at in (2, seconds)))


@pytest.mark.parametrize("make", [from_log, from_scrapes])
@pytest.mark.parametrize("service", SERVICES)
def test_it_gives_back_each_endpoints_rate_mean_and_p99(api, service, make):
    # Chance alone moves one endpoint's recorded p99 by over a tenth if there are fewer requests, or
    # if about 1% of them queue, as at a load of 0.4.
    requests, seconds = record(SERVICES[service], load=1 / 3, requests=40000)
    result = run(api, make(api, SERVICES[service], requests, seconds))
    assert result["meetsObjective"]
    for endpoint in SERVICES[service]:
        times = [r.millis for r in requests if r.path == endpoint.path]
        word = endpoint.path.split("/")[1]
        [source] = [source for name, source in result["sources"].items() if word in name]
        assert source["goodputPerSecond"] == pytest.approx(len(times) / seconds, rel=0.1)
        assert source["responseMillis"]["mean"] == pytest.approx(sum(times) / len(times), rel=0.1)
        assert source["responseMillis"]["p99"] == pytest.approx(p99(times), rel=0.1)


@pytest.mark.parametrize("make", [from_log, from_scrapes])
@pytest.mark.parametrize("service", SERVICES)
def test_it_recovers_the_capacity(api, service, make):
    endpoints = SERVICES[service]
    requests, seconds = record(endpoints, load=1 / 3, requests=8000)
    scenario = make(api, endpoints, requests, seconds)["scenario"] | {"seconds": 90}
    true = as_scenario(
        endpoints, highest_rate(endpoints) / 3, 90, scenario["objective"], cores=CORES
    )
    assert capacity(api, scenario) == pytest.approx(capacity(api, true), rel=0.1)


@pytest.mark.parametrize("make", [from_log, from_scrapes])
@pytest.mark.parametrize("service", SERVICES)
def test_recorded_queueing_does_not_count_twice(api, service, make):
    endpoints = SERVICES[service]
    requests, seconds = record(endpoints, load=0.9)
    own = sum(mean_of(endpoints, part) for part in ("compute", "wait", "query"))
    assert sum(r.millis for r in requests) / len(requests) > 1.2 * own
    reply = make(api, endpoints, requests, seconds)
    assert "RECORDED_WAITING" in codes(reply)
    result = run(api, reply)
    busiest = result["cpus"]["app"] if service == "computing" else result["resources"]["db"]
    assert busiest["utilization"] == pytest.approx(0.9, abs=0.05)


def test_it_gives_back_the_log_of_a_real_tomcat(api):
    log = gzip.decompress((ROOT / "tests/http/study/tomcat/healthy.log.gz").read_bytes())
    requests = re.findall(r'"GET /(\w+).* (\d+)$', log.decode(), re.M)
    reply = draft(api, log, durationUnit="us", stamp="START")
    sources = run(api, reply)["sources"]
    assert set(sources) == {name for name, _ in requests}
    for name, source in sources.items():
        times = [int(micros) / 1000 for each, micros in requests if each == name]
        assert source["goodputPerSecond"] == pytest.approx(len(times) / 122, rel=0.1)
        assert source["responseMillis"]["mean"] == pytest.approx(sum(times) / len(times), rel=0.1)
        assert source["responseMillis"]["p99"] == pytest.approx(p99(times), rel=0.1)


def test_with_no_options_it_gives_back_a_time_with_two_peaks(api):
    cached = [Endpoint("/item", 0.6, 0, 0, (1, 2)), Endpoint("/item", 0.4, 0, 150, (50, 200))]
    times = [r.millis for r in serve(cached, [(100, 100)], connections=100)]
    log = as_log(serve(cached, [(100, 100)], connections=100))
    response = run(api, draft(api, log))["sources"]["item"]["responseMillis"]
    assert response["mean"] == pytest.approx(sum(times) / len(times), rel=0.05)
    assert response["p50"] < 5 and response["p99"] == pytest.approx(p99(times), rel=0.05)


def test_steps_with_shares_split_one_draw(api):
    def response(*steps):
        scenario = {
            "seconds": 100,
            "resources": {"db": {"size": 1000}},
            "cpus": {"app": {"cores": 1000}},
            "tasks": {"work": {"steps": steps}},
            "sources": {
                "web": {"task": "work", "arrivals": {"distribution": "EVEN", "ratePerSecond": 20}}
            },
        }
        [result] = api.post("/scenarios/run", scenario).ok()["runs"]
        return result["sources"]["web"]["responseMillis"], result["resources"]["db"]["utilization"]

    length = {"distribution": "EXPONENTIAL", "meanMillis": 100}
    whole, _ = response({"waitMillis": length, "share": 1})
    held = {"hold": "db", "steps": [{"waitMillis": length, "share": 0.5}]}
    split, used = response(
        {"computeMillis": length, "share": 0.2}, held, {"waitMillis": length, "share": 0.3}
    )
    assert split == pytest.approx(whole, abs=0.01)
    assert used * 1000 == pytest.approx(20 * whole["mean"] / 1000 * 0.5, rel=0.01)
