"""The requests whose replies are recorded. Each group has a file in replies/.

A group yields (name, Request). Add new requests at its end, so that no recorded line moves.
"""

import dataclasses
import itertools

from building import op, step, submit
from harness.contract import ROOT
from simulating import CSV, as_trace, even, listed, poisson

SAMPLES = ROOT / "tests/api/trace/samples"
MODELS = ("JDK", "TOMCAT")
POLICIES = ("ABORT", "CALLER_RUNS", "DISCARD", "DISCARD_OLDEST")


@dataclasses.dataclass
class Request:
    path: str  # {prefix} stands for the test's own prefix of executor ids
    body: object = None
    query: dict = dataclasses.field(default_factory=dict)
    headers: dict = None
    method: str = "POST"


PHASES = [(80, 20), (0, 50), (400, 2), (60, 20)]
ARRIVALS = {
    "poisson": {"distribution": "POISSON", "ratePerSecond": 120},
    "even": {"distribution": "EVEN", "ratePerSecond": 120},
    "poisson phases": even(1, *PHASES)["arrivals"] | {"distribution": "POISSON"},
    "even phases": even(1, *PHASES)["arrivals"],
}
DURATIONS = {
    "constant": {"distribution": "CONSTANT", "meanMillis": 50},
    "exponential": {"distribution": "EXPONENTIAL", "meanMillis": 50},
    "uniform": {"distribution": "UNIFORM", "minMillis": 0.5, "maxMillis": 100},
    "lognormal": {"distribution": "LOGNORMAL", "p50Millis": 30, "p99Millis": 400},
}
TASKS = [(n * 37 % 1009 * 7.5, 5 + n * 13 % 97) for n in range(1200)]
STEADY = poisson(3000, 120, 50)
SPIKY = {"arrivals": ARRIVALS["poisson phases"], "durations": DURATIONS["lognormal"]}
WORKLOADS = {"steady": STEADY, "spiky": SPIKY, "listed": listed(*TASKS)}
ELASTIC = {"corePoolSize": 3, "maximumPoolSize": 8, "keepAliveMillis": 200}

LOG_OPTIONS = {
    "tomcat.log": {"durationUnit": "us", "stamp": "END"},
    "apache.log": {"durationUnit": "us", "stamp": "START"},
    "nginx.log": {"durationUnit": "s", "stamp": "END"},
}
SAMPLE_OPTIONS = dict.fromkeys(("results.jtl", "k6.csv", "hey.csv", "azure.csv"), {}) | LOG_OPTIONS


def sample(name):
    return (SAMPLES / name).read_bytes()


def simulation(pool, workload, query=None, headers=None, **factors):
    body = {"pool": pool, "workload": workload} | factors
    return Request("/simulations", body, query or {}, headers)


def sizing(objective, pool, workload, query=None, **factors):
    body = {"objective": objective, "pool": pool, "workload": workload} | factors
    return Request("/sizing", body, query or {})


def executors():
    load = [submit(f"t{n}", 2 + n % 3, interruptible=n % 2 == 0) for n in range(6)]
    ending = [step(3), submit("late", 9), op("shutdown"), step(), op("shutdownNow"), step(9)]
    for model, policy in itertools.product(("MANUAL", *MODELS), POLICIES):
        path = f"/executors/{{prefix}}{model}-{policy}"
        body = {"model": model, "rejectionPolicy": policy, "commands": load + ending}
        body |= {"corePoolSize": 1, "maximumPoolSize": 2, "queueCapacity": 2, "keepAliveSteps": 2}
        body |= {"threads": ["a", "b"]} if model == "MANUAL" else {}
        yield f"{model} {policy}", Request(path, body, method="PUT")
        yield f"{model} {policy}, at step 3", Request(f"{path}/state?atStep=3", method="GET")
        yield f"{model} {policy}, tasks", Request(f"{path}/tasks", method="GET")


def policies():
    for model, policy, capacity in itertools.product(MODELS, POLICIES, (0, 1, 20)):
        pool = ELASTIC | {"model": model, "rejectionPolicy": policy, "queueCapacity": capacity}
        yield f"{model} {policy}, queue {capacity}", simulation(pool, STEADY)
    for model, name, times_out in itertools.product(MODELS, WORKLOADS, (False, True)):
        pool = ELASTIC | {"model": model, "allowCoreThreadTimeOut": times_out}
        yield f"{model} {name}, core times out: {times_out}", simulation(pool, WORKLOADS[name])


def workloads():
    pool = {"corePoolSize": 8}
    for arrivals, durations in itertools.product(ARRIVALS, DURATIONS):
        workload = {"arrivals": ARRIVALS[arrivals], "durations": DURATIONS[durations]}
        workload |= {} if "phases" in arrivals else {"count": 3000}
        yield f"{arrivals}, {durations}", simulation(pool, workload)
    for name, seed in itertools.product(("steady", "spiky"), (0, 2, 2**53 - 1)):
        yield f"{name}, seed {seed}", simulation(pool, WORKLOADS[name] | {"seed": seed})
    for name, (load, duration) in itertools.product(WORKLOADS, [(0.5, 1), (2.5, 0.4), (1, 3)]):
        request = simulation(pool, WORKLOADS[name], loadFactor=load, durationFactor=duration)
        yield f"{name}, load x{load}, duration x{duration}", request
    yield "one task", simulation(pool, listed((5, 0.0001)))
    yield "one batch", simulation(pool, listed(*[(0, 10)] * 50))
    yield "hidden spike", simulation({"corePoolSize": 4}, even(50, (50, 3000), (400, 1)))


def sweeps():
    pools = {
        "sizes": {"corePoolSize": [6, 7, 12]},
        "models": ELASTIC | {"model": list(MODELS), "queueCapacity": 10},
        "illegal combinations": {"corePoolSize": [4, 9], "maximumPoolSize": [2, 8]},
    }
    for name, pool in pools.items():
        yield name, simulation(pool, STEADY)
        yield f"{name}, as CSV", simulation(pool, SPIKY, headers=CSV, loadFactor=[1, 1.5])
    pool = ELASTIC | {"rejectionPolicy": list(POLICIES), "queueCapacity": [0, 20]}
    yield "policies, as CSV", simulation(pool, STEADY, headers=CSV)
    yield "no legal pool", simulation({"corePoolSize": [4, 9], "maximumPoolSize": 2}, STEADY)


def series():
    for model, name, buckets in itertools.product(MODELS, WORKLOADS, (1, 12)):
        pool = ELASTIC | {"model": model, "queueCapacity": 10}
        request = simulation(pool, WORKLOADS[name], {"series": buckets})
        yield f"{model} {name}, {buckets} buckets", request
    for policy in POLICIES[1:]:
        pool = ELASTIC | {"rejectionPolicy": policy, "queueCapacity": 3}
        yield policy, simulation(pool, SPIKY, {"series": 12})
    for name, workload in WORKLOADS.items():
        yield f"sizing, {name}", sizing({"p99WaitMillis": 20}, None, workload, {"series": 12})
    for name, options in SAMPLE_OPTIONS.items():
        query = {"corePoolSize": 2, "queueCapacity": 5, "series": 12} | options
        yield name, Request("/simulations", sample(name), query)


def traces():
    def run(trace, **query):
        return Request("/simulations", trace, {"corePoolSize": 4} | query)

    for name, options in SAMPLE_OPTIONS.items():
        yield name, run(sample(name), **options)
        yield f"{name}, load x2.5, seed 9", run(sample(name), **options, loadFactor=2.5, seed=9)
    for name, options in LOG_OPTIONS.items():
        yield f"{name}, as stamped", run(sample(name), **options, spread="false")
        yield f"{name}, no options", run(sample(name))
    yield "one sampler", run(sample("results.jtl"), where="label:Browse")
    yield "stamped at the end", run(sample("results.jtl"), stamp="END", series=6)
    table = as_trace(*TASKS)
    yield "table", run(table)
    yield "table, as CSV", Request("/simulations", table, {"corePoolSize": "8,12"}, CSV)
    yield "bad row", run(table + "12,slow\n")
    yield "bad row, skipped", run(table + "12,slow\n", skipBadRows="true")
    dates = "start;end\n2024-03-01T10:00:00.25+01:00;2024-03-01T09:00:01Z\n"
    yield "dates", run(dates + "2024-03-01T09:00:00.5Z;2024-03-01T09:00:03Z\n")
    clock = "time\tduration\n23:59:58\t1m 3s\n23:59:59\t219ms\n00:00:02\tPT1.5S\n"
    yield "midnight", run(clock, timeFormat="%H:%M:%S")


def sizings():
    questions = {
        "p99 wait": ({"p99WaitMillis": 20}, None),
        "mean wait": ({"meanWaitMillis": 1}, {"model": "TOMCAT"}),
        "p99 response": ({"p99ResponseMillis": 500}, None),
        "loss": ({"lostFraction": 0.01}, {"queueCapacity": 2}),
        "no caller runs": ({}, {"queueCapacity": 0, "rejectionPolicy": "CALLER_RUNS"}),
        "wait and loss": ({"p99WaitMillis": 50, "lostFraction": 0.001}, {"queueCapacity": 50}),
    }
    for (question, (objective, pool)), name in itertools.product(questions.items(), WORKLOADS):
        yield f"{question}, {name}", sizing(objective, pool, WORKLOADS[name])
    wait, any_wait = {"p99WaitMillis": 20}, {"p99WaitMillis": 1e9}
    yield "scaled", sizing(wait, None, STEADY, loadFactor=1.5, durationFactor=2)
    yield "lasting load", sizing(any_wait, None, STEADY)
    yield "hidden overload", sizing(any_wait, {"queueCapacity": 100_000}, STEADY)
    yield "tasks too slow", sizing({"p99ResponseMillis": 10}, None, STEADY)
    yield "too slow with headroom", sizing({"p99ResponseMillis": 110}, None, even(100, (100, 10)))
    yield "too much load", sizing(wait, None, even(1000, (11000, 2)))
    yield "no objective", sizing(None, None, STEADY)
    for name, options in SAMPLE_OPTIONS.items():
        yield name, Request("/sizing", sample(name), wait | options)


GROUPS = (executors, policies, workloads, sweeps, series, traces, sizings)
