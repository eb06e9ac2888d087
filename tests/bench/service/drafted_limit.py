"""Records a real Tomcat with HikariCP at a third of its limit, drafts a scenario from its access
log, and predicts the limit. Then it loads the service until it saturates, and compares the two."""

import math
import statistics

from predictions import lognormal
from real_service import run_for_real, written_out

from harness import Server

CONNECTIONS = 10
RECORDED_SECONDS, LOADED_SECONDS, SETTLING_SECONDS = 90, 30, 5
OVERLOAD, TOLERANCE = 1.3, 0.1

# Each endpoint's share of the requests, its wait with no connection, and its query.
ENDPOINTS = {
    "item": (0.6, 8, lognormal(30, 120)),
    "cart": (0.3, 25, lognormal(70, 300)),
    "checkout": (0.1, 40, lognormal(180, 700)),
}


def mean_millis(length):
    spread = math.log(length["p99Millis"] / length["p50Millis"])
    return length["p50Millis"] * math.exp((spread / statistics.NormalDist().inv_cdf(0.99)) ** 2 / 2)


HELD_MILLIS = sum(share * mean_millis(query) for share, _, query in ENDPOINTS.values())
OTHER_MILLIS = sum(share * wait for share, wait, _ in ENDPOINTS.values())


def load(rate, seconds, seed):
    tasks, sources = {}, {}
    for name, (share, wait, query) in ENDPOINTS.items():
        steps = [{"waitMillis": wait}, {"hold": "db", "steps": [{"waitMillis": query}]}]
        arrivals = {"distribution": "POISSON", "ratePerSecond": share * rate}
        tasks[name] = {"pool": "http", "steps": steps}
        sources[name] = {"task": name, "arrivals": arrivals}
    scenario = {
        "seconds": seconds,
        "pools": {"http": {"model": "TOMCAT", "corePoolSize": 10, "maximumPoolSize": 200}},
        "resources": {"db": {"size": CONNECTIONS, "timeoutMillis": 30_000}},
        "tasks": tasks,
        "sources": sources,
    }
    return run_for_real(written_out(scenario, seed))


def requests_of(recording):
    return [request for requests in recording.sources.values() for request in requests]


def successes_per_second(recording):
    ends = [
        request.at_seconds + request.response_millis / 1000
        for request in requests_of(recording)
        if request.response_millis is not None
    ]
    within = [end for end in ends if SETTLING_SECONDS <= end < LOADED_SECONDS]
    return len(within) / (LOADED_SECONDS - SETTLING_SECONDS)


def worst_p99_millis(recording):
    def p99(requests):
        times = sorted(request.response_millis or math.inf for request in requests)
        return times[math.ceil(len(times) * 99 / 100) - 1]

    return max(p99(requests) for requests in recording.sources.values())


def predict(log):
    """Beside the log, the draft is told only what HikariCP's settings and metrics would show."""
    share = round(HELD_MILLIS / (HELD_MILLIS + OTHER_MILLIS), 2)
    options = dict(durationUnit="us", stamp="END", connections=CONNECTIONS, connectionShare=share)
    with Server() as server, server.client() as client:
        draft = client.post("/scenarios/draft", log, **options).ok()
        capacity = client.post("/scenarios/capacity", draft["yaml"]).ok()
    codes = ", ".join(warning["code"] for warning in draft["warnings"])
    print(f"{draft['summary']} ({codes})\n{capacity['summary']}\n", flush=True)
    return capacity["requestsPerSecond"], draft["scenario"]["objective"]["p99ResponseMillis"]


def print_load(label, rate, recording, objective_millis):
    p99 = worst_p99_millis(recording)
    late = statistics.mean(request.late_millis for request in requests_of(recording))
    print(
        f"{label:<22}{rate:>9.1f}{successes_per_second(recording):>9.1f}{p99:>15.0f}"
        f"{'met' if p99 <= objective_millis else 'missed':>11}{late:>10.1f}",
        flush=True,
    )


def main():
    third = 1000 * CONNECTIONS / HELD_MILLIS / 3
    predicted, objective_millis = predict(load(third, RECORDED_SECONDS, seed=1).access_log)
    print(
        f"{'':<22}{'offered':>9}{'served':>9}{'worst p99, ms':>15}{'objective':>11}{'late, ms':>10}"
    )
    for seed, factor in enumerate((1 - TOLERANCE, 1 + TOLERANCE, OVERLOAD), start=2):
        recording = load(factor * predicted, LOADED_SECONDS, seed)
        print_load(f"{factor:.0%} of predicted", factor * predicted, recording, objective_millis)
    real = successes_per_second(recording)
    error = predicted / real - 1
    verdict = "within" if abs(error) <= TOLERANCE else "a MISS of the target of"
    print(f"\nPredicted {predicted:.1f} requests a second, and saturated at {real:.1f}: ", end="")
    print(f"{error:+.1%}, {verdict} {TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
