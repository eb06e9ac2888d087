"""A small simulated service, what its log and its metrics show, and ways to ask for drafts."""

import heapq
import math
import random
import re
from collections import namedtuple

# Each time is in milliseconds. `query` is a lognormal's (p50, p99), and is spent with a connection.
Endpoint = namedtuple("Endpoint", "path share compute wait query")
Request = namedtuple("Request", "path start millis acquire held computed")

SHOP = [
    Endpoint("/items/7", 0.6, 0, 6, (20, 90)),
    Endpoint("/cart", 0.3, 0, 15, (50, 200)),
    Endpoint("/checkout", 0.1, 0, 50, (160, 700)),
]


def sigma(p50, p99):
    return math.log(p99 / p50) / 2.326348


def mean_of(endpoints, part):
    def query(p50, p99):
        return p50 * math.exp(sigma(p50, p99) ** 2 / 2)

    return sum(
        e.share * (query(*e.query) if part == "query" else getattr(e, part)) for e in endpoints
    )


def share_of(endpoints, part):
    return mean_of(endpoints, part) / sum(
        mean_of(endpoints, p) for p in ("compute", "wait", "query")
    )


def share_cores(jobs, cores):
    """When each of the (arrival, work) pairs ends, with the cores shared equally."""
    ends, running, now, served = {}, [], 0, 0
    for index, (arrival, work) in enumerate(jobs + [(math.inf, 0)]):
        while running:
            speed = min(1, cores / len(running))
            end = now + (running[0][0] - served) / speed
            if end > arrival:
                served += (arrival - now) * speed
                break
            now, (served, done) = end, heapq.heappop(running)
            ends[done] = now
        now = arrival
        heapq.heappush(running, (served + work, index))
    return [ends[index] for index in range(len(jobs))]


def serve(endpoints, phases, connections=10, cores=4, seed=1):
    """Requests compute, wait, and then hold a connection. `phases` are (rate, seconds) pairs."""
    rng = random.Random(seed)
    starts, begin = [], 0
    for rate, seconds in phases:
        now, begin = begin, begin + 1000 * seconds
        while rate and (now := now + rng.expovariate(rate / 1000)) < begin:
            starts.append(now)
    kinds = rng.choices(endpoints, [e.share for e in endpoints], k=len(starts))
    work = [kind.compute * rng.expovariate(1) for kind in kinds]
    computed = share_cores(list(zip(starts, work)), cores)
    free_at, requests = [0] * connections, []
    for asks, i in sorted((computed[i] + kind.wait, i) for i, kind in enumerate(kinds)):
        held = rng.lognormvariate(math.log(kinds[i].query[0]), sigma(*kinds[i].query))
        gets = max(asks, free_at[0])
        heapq.heapreplace(free_at, gets + held)
        millis = gets + held - starts[i]
        requests.append(Request(kinds[i].path, starts[i], millis, gets - asks, held, work[i]))
    return requests


def as_scenario(endpoints, rate, seconds, objective, connections=10, cores=4):
    """The service that `serve` simulates."""

    def steps(e):
        query = {"distribution": "LOGNORMAL", "p50Millis": e.query[0], "p99Millis": e.query[1]}
        return [
            {"computeMillis": {"distribution": "EXPONENTIAL", "meanMillis": e.compute}},
            {"waitMillis": e.wait},
            {"hold": "db", "steps": [{"waitMillis": query}]},
        ]

    def source(i, e):
        arrivals = {"distribution": "POISSON", "ratePerSecond": rate * e.share}
        return {"task": f"t{i}", "arrivals": arrivals}

    return {
        "seconds": seconds,
        "pools": {"http": {"corePoolSize": 200}},
        "resources": {"db": {"size": connections}},
        "cpus": {"app": {"cores": cores}},
        "tasks": {f"t{i}": {"pool": "http", "steps": steps(e)} for i, e in enumerate(endpoints)},
        "sources": {f"s{i}": source(i, e) for i, e in enumerate(endpoints)},
        "objective": objective,
    }


def as_log(requests):
    rows = (f"{r.start:.3f},{r.millis:.3f},{r.path}\n" for r in requests)
    return "start_ms,duration_ms,path\n" + "".join(rows)


def http_series(uri, count, seconds, status=200, buckets=()):
    labels = f'method="GET",status="{status}",uri="{uri}"'
    name = "http_server_requests_seconds"
    lines = [f'{name}_bucket{{{labels},le="{le}"}} {below}\n' for le, below in buckets]
    return "".join(lines) + f"{name}_count{{{labels}}} {count}\n{name}_sum{{{labels}}} {seconds}\n"


def pool_series(borrows, held_seconds, acquire_seconds=0, size=10, timeouts=0, pool="HikariPool-1"):
    values = {
        "acquire_seconds_sum": acquire_seconds,
        "max": size,
        "timeout_total": timeouts,
        "usage_seconds_count": borrows,
        "usage_seconds_sum": held_seconds,
    }
    return "".join(f'hikaricp_connections_{k}{{pool="{pool}"}} {v}\n' for k, v in values.items())


def process_series(uptime, cpu_seconds=None, cores=4, started=1.7e9):
    cpu = "" if cpu_seconds is None else f"process_cpu_time_ns_total {cpu_seconds * 1e9:E}\n"
    return (
        f"{cpu}process_start_time_seconds {started}\n"
        f"# TYPE process_uptime_seconds gauge\nprocess_uptime_seconds {uptime}\n"
        f"system_cpu_count {cores}\n"
    )


def as_scrape(requests, uptime, bounds=(), connections=10, cores=4):
    """The metrics after `uptime` seconds. `bounds` are those of the buckets, in seconds."""
    done = [r for r in requests if r.start + r.millis <= 1000 * uptime]
    held = sum(math.floor(r.held) for r in done) / 1000
    text = pool_series(len(done), held, sum(r.acquire for r in done) / 1000, connections)
    for path in sorted({r.path for r in done}):
        times = [r.millis / 1000 for r in done if r.path == path]
        buckets = [(le, sum(time <= le for time in times)) for le in bounds]
        buckets += [("+Inf", len(times))] if bounds else []
        text += http_series(path, len(times), sum(times), buckets=buckets)
    return text + process_series(uptime, sum(r.computed for r in done) / 1000, cores)


def value_at(scenario, path):
    for key in re.findall(r"[^.\[\]]+", path):
        scenario = scenario[int(key)] if isinstance(scenario, list) else scenario[key]
    return scenario


def draft(api, text, **options):
    """The reply, once it is known that each guess names a value and has its comment."""
    reply = api.post("/scenarios/draft", text, **options).ok()
    assert all(value_at(reply["scenario"], path) is not None for path in guessed(reply))
    assert len(re.findall(r"^ *# GUESS:", reply["yaml"], re.M)) == len(reply["guesses"])
    carried = reply["scenario"].get("warnings", {})
    assert set(carried) == set(codes(reply))
    assert all(each["detail"][:30] in carried[each["code"]] for each in reply["warnings"])
    return reply


def refusal(api, text, field=None, **options):
    return api.post("/scenarios/draft", text, **options).problem(422, "INVALID", field)


def guessed(reply):
    return [guess["path"] for guess in reply["guesses"]]


def codes(reply):
    return [warning["code"] for warning in reply["warnings"]]


def rates(reply):
    sources = reply["scenario"]["sources"]
    return {name: source["arrivals"]["ratePerSecond"] for name, source in sources.items()}


def run(api, reply):
    [result] = api.post("/scenarios/run", reply["yaml"]).ok()["runs"]
    return result


def capacity(api, scenario):
    return api.post("/scenarios/capacity", scenario, set="replications=2").ok()["requestsPerSecond"]


def p99(times):
    return sorted(times)[math.ceil(0.99 * len(times)) - 1]
