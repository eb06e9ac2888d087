"""Scenarios beside their yardsticks, timed as whole requests.

Usage: scenario_speed.py BARE_QUEUE [NAME...]. Names choose benchmarks; the default is all.
"""

import json
import os
import re
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measure import call, cpu_seconds, interleave, median, median_ratio, report, timed_call, wrk

from harness import Server
from harness.contract import ROOT

BARE_QUEUE, *NAMES = sys.argv[1:]
EXAMPLES = {path.stem: path.read_text() for path in sorted(ROOT.glob("docs/scenarios/*.yaml"))}
LAYERS_MEAN_MILLIS = 33  # by mean-value analysis, which leaves out the limit on threads


def exponential(millis):
    return {"distribution": "EXPONENTIAL", "meanMillis": millis}


def layers(seconds, scale=1, replications=1):
    """At scale 1: 50 users, 20 threads, 10 connections, and one core that is 82% busy."""
    steps = [
        {"computeMillis": exponential(2)},
        {"hold": "db", "steps": [{"waitMillis": exponential(20)}]},
        {"computeMillis": exponential(1)},
    ]
    return {
        "seconds": seconds,
        "replications": replications,
        "cpus": {"app": {"cores": scale}},
        "pools": {"http": {"corePoolSize": 20 * scale}},
        "resources": {"db": {"size": 10 * scale}},
        "tasks": {"page": {"pool": "http", "steps": steps}},
        "sources": {"web": {"task": "page", "users": 50 * scale, "thinkMillis": exponential(150)}},
    }


def storm(tasks, seconds):
    """Callers time out and retry, so the pool and its queue stay full of this many tasks."""
    query = {"hold": "db", "steps": [{"waitMillis": exponential(50)}]}
    arrivals = {"distribution": "POISSON", "ratePerSecond": tasks / 4}
    caller = {"timeoutMillis": 1000, "retries": 2, "backoffMillis": 100}
    return {
        "seconds": seconds,
        "replications": 1,
        "pools": {"http": {"corePoolSize": tasks // 10, "queueCapacity": tasks * 9 // 10}},
        "resources": {"db": {"size": tasks // 100, "timeoutMillis": 30_000}},
        "tasks": {"order": {"pool": "http", "steps": [query]}},
        "sources": {"web": {"task": "order", "arrivals": arrivals} | caller},
    }


def rush(tasks):
    """All are in flight at once, each with a caller that still waits and may time out."""
    arrivals = {"distribution": "EVEN", "ratePerSecond": tasks}
    return {
        "seconds": 1,
        "replications": 1,
        "pools": {"http": {"corePoolSize": 200}},
        "tasks": {"order": {"pool": "http", "steps": [{"waitMillis": 1000}]}},
        "sources": {"web": {"task": "order", "arrivals": arrivals, "timeoutMillis": 60_000}},
    }


def ask(server, question, scenario):
    """The reply, and the CPU seconds that it took."""
    before = cpu_seconds(server.pid)
    reply = call(server, "POST", f"/scenarios/{question}", scenario)
    return json.loads(reply), cpu_seconds(server.pid) - before


def run_program(*command):
    """The words of its output, and the CPU seconds that it took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output(list(map(str, command)))
    return output.split(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(work, runs, ours, theirs, show, field=None, **limit):
    figures = " / ".join(show(median(runs[name], field)) for name in (ours, theirs))
    report(work, figures, median_ratio(runs[ours], runs[theirs], field), **limit)


def millions(rate):
    return f"{rate / 1e6:.3g} million"


def milliseconds(seconds):
    return f"{seconds * 1e3:.0f} ms"


def speed():
    def rate(requests, mean_millis, seconds):
        assert abs(mean_millis / LAYERS_MEAN_MILLIS - 1) < 0.05, f"{mean_millis} ms is wrong"
        return requests / seconds

    def engine():
        reply, seconds = ask(server, "run", layers(5000))
        web = reply["runs"][0]["sources"]["web"]
        return rate(web["requests"], web["responseMillis"]["mean"], seconds)

    def simpy():
        script = Path(__file__).with_name("simpy_layers.py")
        words, seconds = run_program(sys.executable, script, 150)
        return rate(*map(float, words), seconds)

    def bare(tasks=10_000_000):
        return tasks / run_program(BARE_QUEUE, tasks, 16, 288, 50)[1]

    with Server() as server:
        runs = interleave(engine=engine, bare=bare, simpy=simpy)
    compare("Requests a CPU second / the bare loop", runs, "engine", "bare", millions, must=0.1)
    compare("Requests a CPU second / SimPy", runs, "engine", "simpy", millions, must=100)


def tasks_in_flight(run):
    return run["pools"]["http"]["largestPoolSize"] + run["pools"]["http"]["largestQueueSize"]


def in_flight():
    def events_a_second(tasks):
        reply, seconds = ask(server, "run", storm(tasks, 4_000_000 / tasks))
        [run] = reply["runs"]
        assert tasks_in_flight(run) == tasks and run["recoverySeconds"] is None
        submits, holds = run["pools"]["http"]["submitted"], run["resources"]["db"]["acquired"]
        return (submits + 2 * holds) / seconds

    with Server() as server:
        runs = interleave(many=lambda: events_a_second(100_000), few=lambda: events_a_second(100))
    work = "Events a CPU second, 100,000 in flight / 100"
    compare(work, runs, "many", "few", millions, must=0.5)


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    run: dict


def cost_alone(scenario):
    """On a new server, so that the rise of its peak resident memory is this run's."""

    def peak_bytes():
        status = Path(f"/proc/{server.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024

    with Server() as server:
        before = peak_bytes()
        reply, seconds = ask(server, "run", scenario)
        return Cost(seconds, peak_bytes() - before, reply["runs"][0])


def memory():
    """A first run of any size takes about 2 MB, for the program's pages and its tables."""
    few, many = 100, 100_000
    for name, scenario in {"a retry storm": partial(storm, seconds=20), "a rush": rush}.items():
        small, large = cost_alone(scenario(few)), cost_alone(scenario(many))
        assert (tasks_in_flight(small.run), tasks_in_flight(large.run)) == (few, many)
        each = (large.peak_bytes - small.peak_bytes) / (many - few)
        figures = f"{large.peak_bytes / many:.0f} B with the fixed part"
        report(f"Bytes a task in flight adds, in {name}", figures, each, 256, at_most=True)


def cores():
    def on(count):
        chosen = sorted(os.sched_getaffinity(0))[:count]
        return Server(preexec_fn=lambda: os.sched_setaffinity(0, chosen))

    requests = {
        "10 replications": layers(1000, replications=10),
        "10 settings": layers(1000) | {"vary": {"pools.http.corePoolSize": list(range(15, 25))}},
    }
    with on(1) as narrow, on(2) as wide:
        for name, scenario in requests.items():
            runs = interleave(
                one=partial(timed_call, narrow, "POST", "/scenarios/run", scenario),
                two=partial(timed_call, wide, "POST", "/scenarios/run", scenario),
            )
            compare(f"Time for {name}, one core / two", runs, "one", "two", milliseconds, must=1.7)


def questions():
    def seconds(question, example):
        return ask(server, question, example)[1]

    kinds = ("run", "capacity", "tune", "remedies")
    with Server() as server:
        for name, example in EXAMPLES.items():
            runs = interleave(**{kind: partial(seconds, kind, example) for kind in kinds})
            for kind in kinds[1:]:
                work = f"{name}: {kind} / run"
                compare(work, runs, kind, "run", milliseconds, must=100, at_most=True)


def latency():
    def probe():
        return wrk(server, "GET", "/executors/small/state", connections=1)

    def repeat(question, done):
        while not done.is_set():
            call(server, "POST", f"/scenarios/{question}", EXAMPLES["retry-storm"])

    def probe_meanwhile():
        done = threading.Event()
        with ThreadPoolExecutor() as pool:
            work = [pool.submit(repeat, kind, done) for kind in ("capacity", "tune", "remedies")]
            try:
                return probe()
            finally:
                done.set()
                for future in work:
                    future.result()

    with Server() as server:
        call(server, "PUT", "/executors/small", {"corePoolSize": 4})
        runs = interleave(quiet=probe, busy=probe_meanwhile)
    work, show = "p99 during all three questions / quiet", "{:.0f} µs".format
    compare(work, runs, "busy", "quiet", show, "p99_micros", must=5, at_most=True)


def growth():
    jobs = {
        "seconds": (layers(600), layers(6000)),
        "users": (layers(30, scale=20), layers(30, scale=200)),
        "tasks in flight": (storm(10_000, 20), storm(100_000, 20)),
    }
    for name, (usual, large) in jobs.items():
        runs = interleave(usual=partial(cost_alone, usual), large=partial(cost_alone, large))
        compare(f"CPU time, 10 times the {name}", runs, "large", "usual", milliseconds, "seconds")
        work = f"Peak memory, 10 times the {name}"
        compare(work, runs, "large", "usual", lambda size: f"{size / 1024:.0f} KiB", "peak_bytes")


BENCHMARKS = [speed, in_flight, memory, cores, questions, latency, growth]

if __name__ == "__main__":
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    for name in NAMES or by_name:
        by_name[name]()
