"""Short ways to write workloads, and to ask for simulations."""

import json

from harness import contract

STREAM = {"Accept": "text/event-stream"}
CSV = {"Accept": "text/csv"}


def poisson(count, rate, mean_millis, durations="EXPONENTIAL", **fields):
    return {
        "count": count,
        "arrivals": {"distribution": "POISSON", "ratePerSecond": rate},
        "durations": {"distribution": durations, "meanMillis": mean_millis},
    } | fields


def even(millis, *phases):
    """Constant durations, in phases of (rate, seconds)."""
    phases = [{"ratePerSecond": rate, "seconds": seconds} for rate, seconds in phases]
    return {
        "arrivals": {"distribution": "EVEN", "phases": phases},
        "durations": {"distribution": "CONSTANT", "meanMillis": millis},
    }


def listed(*tasks):
    return {"tasks": [{"atMillis": at, "durationMillis": millis} for at, millis in tasks]}


def as_trace(*tasks):
    return "start_ms,duration_ms\n" + "".join(f"{at},{millis}\n" for at, millis in tasks)


def sweep(api, workload, **pool):
    return api.post("/simulations", {"pool": pool, "workload": workload}).ok()


def one_run(api, workload, **pool):
    [run] = sweep(api, workload, **pool)["runs"]
    return run


def size(api, workload, pool=None, **objective):
    return api.post("/sizing", {"objective": objective, "pool": pool, "workload": workload}).ok()


def messages(reply, result_schema):
    """A whole stream as (event, data) pairs, each held to its schema."""
    assert reply.status == 200 and reply.text.endswith("\n\n"), reply
    schemas = {"progress": "Progress", "result": result_schema, "error": "Problem"}
    found = []
    for block in reply.text.removesuffix("\n\n").split("\n\n"):
        event_line, data_line = block.split("\n")
        event, data = event_line.removeprefix("event: "), data_line.removeprefix("data: ")
        contract.check_value(contract.SCHEMAS[schemas[event]], json.loads(data), event)
        found.append((event, json.loads(data)))
    return found
