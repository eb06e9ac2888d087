"""Short ways to write scenarios, and to ask about them."""

import json
import shlex
from pathlib import Path
from urllib.parse import urlencode

EXAMPLES = {
    path.stem: path.read_text()
    for path in sorted((Path(__file__).resolve().parents[3] / "docs/scenarios").glob("*.yaml"))
}


def target(question, settings=None, **query):
    """`settings` are values by path, or PATH=VALUE texts."""
    if isinstance(settings, dict):
        settings = [f"{path}={json.dumps(value)}" for path, value in settings.items()]
    return f"/scenarios/{question}?" + urlencode({"set": settings or []} | query, doseq=True)


def ask(api, question, scenario, settings=None, **query):
    return api.post(target(question, settings, **query), scenario).ok()


def run_of(api, scenario, settings=None, **query):
    [run] = ask(api, "run", scenario, settings, **query)["runs"]
    return run


def cure_of(example):
    """The --set options in an example's comment."""
    [line] = [line for line in example.splitlines() if line.startswith("#   --set")]
    return shlex.split(line[1:])[1::2]


def codes(reply):
    return [warning["code"] for warning in reply["warnings"]]


def exponential(millis):
    return {"distribution": "EXPONENTIAL", "meanMillis": millis}


def service(rate, steps, pool=None, caller=None, **top):
    """One task on the pool `http`, with Poisson arrivals."""
    arrivals = {"distribution": "POISSON", "ratePerSecond": rate}
    return {
        "seconds": 30,
        "pools": {"http": pool or {"corePoolSize": 10}},
        "tasks": {"work": {"pool": "http", "steps": steps}},
        "sources": {"web": {"task": "work", "arrivals": arrivals} | (caller or {})},
    } | top


def poisson(rate):
    return {"distribution": "POISSON", "ratePerSecond": rate}


def phases(*seconds_and_rates):
    listed = [{"seconds": seconds, "ratePerSecond": rate} for seconds, rate in seconds_and_rates]
    return {"distribution": "POISSON", "phases": listed}


def details(reply, code):
    return " ".join(each["detail"] for each in reply["warnings"] if each["code"] == code)
