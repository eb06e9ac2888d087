"""Prints what scenarios predict beside what a real Tomcat with HikariCP does.

Usage: predictions.py [CASE...]. Both get the same requests. A busy machine delays the real
service; `late` says by how much it delayed the callers.
"""

import math
import statistics
import sys
from collections import defaultdict
from typing import NamedTuple

from real_service import run_for_real, written_out

from harness import Server


def lognormal(p50, p99):
    return {"distribution": "LOGNORMAL", "p50Millis": p50, "p99Millis": p99}


def service(seconds, rate, steps, caller=None, threads=None, **parts):
    http = {"model": "TOMCAT", "corePoolSize": 10, "maximumPoolSize": 200} | (threads or {})
    arrivals = {"distribution": "POISSON", "ratePerSecond": rate}
    return {
        "seconds": seconds,
        "pools": {"http": http} | parts.pop("pools", {}),
        "tasks": {"page": {"pool": "http", "steps": steps}} | parts.pop("tasks", {}),
        "sources": {"web": {"task": "page", "arrivals": arrivals} | (caller or {})},
    } | parts


def with_database(seconds, rate, **options):
    query = {"hold": "db", "steps": [{"waitMillis": lognormal(50, 300)}]}
    resources = {"db": {"size": 10, "timeoutMillis": 30_000}}
    return service(seconds, rate, [{"waitMillis": 20}, query], resources=resources, **options)


STORM = {
    "caller": {"timeoutMillis": 1000, "retries": 2, "backoffMillis": 100},
    "incidents": [{"atSeconds": 8, "seconds": 4, "slow": "resources.db", "factor": 8}],
}
NESTED_TASKS = {
    "report": {"pool": "workers", "steps": [{"waitMillis": 30}, {"call": "part", "copies": 3}]},
    "part": {"pool": "workers", "steps": [{"waitMillis": lognormal(30, 150)}]},
}
CASES = {
    "ten-connections": with_database(30, 130),
    "retry-storm": with_database(30, 100, **STORM),
    "retry-storm-cured": with_database(
        30, 100, threads={"maximumPoolSize": 20, "queueCapacity": 20}, **STORM
    ),
    "full-cpu": service(
        30, 35, [{"computeMillis": lognormal(20, 80)}, {"waitMillis": 30}], cpus={"c": {"cores": 1}}
    ),
    "deadlock": service(
        20,
        20,
        [{"call": "report", "copies": 1}],
        caller={"timeoutMillis": 2000},
        pools={"workers": {"corePoolSize": 8}},
        tasks=NESTED_TASKS,
    ),
}


class Figures(NamedTuple):
    succeeded: int
    mean_millis: float
    p99_millis: float
    recovery_seconds: float | None


def predict(client, scenario):
    [run] = client.post("/scenarios/run", scenario).ok()["runs"]
    source = run["sources"]["web"]
    response = source["responseMillis"]
    return Figures(source["succeeded"], response["mean"], response["p99"], run["recoverySeconds"])


def recovery_seconds(scenario, requests):
    failed_by_second = defaultdict(list)
    for request in requests:
        failed_by_second[int(request.at_seconds)].append(request.response_millis is None)
    bad = [second for second, failed in failed_by_second.items() if statistics.mean(failed) > 0.5]
    if max(failed_by_second) in bad:
        return None
    ends = [incident["atSeconds"] + incident["seconds"] for incident in scenario["incidents"]]
    return max(0, max(bad) + 1 - max(ends)) if bad and ends else 0


def measure(scenario, requests):
    times = sorted(one.response_millis for one in requests if one.response_millis is not None)
    p99 = times[math.ceil(len(times) * 99 / 100) - 1]
    return Figures(len(times), statistics.mean(times), p99, recovery_seconds(scenario, requests))


def with_own_work(scenario, millis):
    page = scenario["tasks"]["page"]
    page = page | {"steps": [{"computeMillis": round(millis, 3)}, *page["steps"]]}
    return scenario | {"tasks": scenario["tasks"] | {"page": page}}


def print_row(name, predicted, real, requests):
    def pair(field, whole):
        ours, theirs = getattr(predicted, field), getattr(real, field)
        return f"{ours:>8.0f}{theirs:>6.0f}{(ours - theirs) / (whole or theirs):>+7.1%}"

    def recovery(figures):
        return "never" if figures.recovery_seconds is None else f"{figures.recovery_seconds:g}"

    late = statistics.mean(request.late_millis for request in requests)
    print(
        f"{name:<22}{len(requests):>9}{pair('succeeded', len(requests))}"
        f"{pair('mean_millis', None)}{pair('p99_millis', None)}"
        f"{recovery(predicted):>8}{recovery(real):>6}{late:>10.1f}",
        flush=True,
    )


def compare(client, name):
    scenario = written_out(CASES[name])
    recording = run_for_real(scenario)
    requests = recording.sources["web"]
    real = measure(scenario, requests)
    print_row(name, predict(client, scenario), real, requests)
    if "cpus" in scenario:
        millis = recording.own_work_millis
        predicted = predict(client, with_own_work(scenario, millis))
        print_row(f"  with {millis:.2f} ms more", predicted, real, requests)


def main(names):
    print("Each figure is predicted, measured, and the error; for successes, of all requests.")
    print("The row under a full CPU adds the server's own work, as measured on empty requests.\n")
    headings = "".join(f"{name:>21}" for name in ("successes", "mean, ms", "p99, ms"))
    print(f"{'':<22}{'requests':>9}{headings}{'recovery, s':>14}{'late, ms':>10}")
    with Server() as server:
        for name in names or CASES:
            with server.client() as client:
                compare(client, name)


if __name__ == "__main__":
    main(sys.argv[1:])
