"""The server beside its yardsticks. Arguments choose benchmarks by name; the default is all."""

import contextlib
import json
import resource
import socket
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from harness.contract import ROOT
from harness.server import Server
from measure import (
    Nginx,
    call,
    interleave,
    median,
    median_ratio,
    report,
    resident_bytes,
    sync_micros,
    timed_call,
    wrk,
)
from postgres import Postgres

MAX_BATCH = 50_000
SUBMIT = {"op": "submitTask", "durationSteps": 1}
SMALL_POOL = {
    "corePoolSize": 4,
    "threads": ["a", "b", "c", "d"],
    "commands": [SUBMIT | {"durationSteps": 1_000_000}] * 6,
}


def create(server, name, body, commands=()):
    call(server, "PUT", f"/executors/{name}", body)
    for start in range(0, len(commands), MAX_BATCH):
        batch = {"commands": commands[start : start + MAX_BATCH]}
        call(server, "POST", f"/executors/{name}/commands", batch)


def report_load(work, ours, theirs, must=None):
    figures = f"{median(ours, 'rate'):,.0f}/s, {median(ours, 'cpu_micros'):.1f} µs CPU"
    report(work, figures, median_ratio(ours, theirs, "rate"), must)


def read_state(server):
    return wrk(server, "GET", "/executors/read/state")


def step(server, executors=1):
    return wrk(server, "POST", "/executors/step%d/step", paths=executors)


@contextlib.contextmanager
def small_pools(*flags, executors=1):
    with Server(*flags) as server:
        for name in ["read", *(f"step{i + 1}" for i in range(executors))]:
            create(server, name, SMALL_POOL)
        yield server


def requests():
    with Nginx() as nginx, small_pools() as server:
        runs = interleave(
            nginx=lambda: read_state(nginx),
            state=lambda: read_state(server),
            step=lambda: step(server),
        )
    report_load("nginx, fixed reply", runs["nginx"], runs["nginx"])
    report_load("GET state / nginx", runs["state"], runs["nginx"], 0.75)
    report_load("POST step / nginx", runs["step"], runs["nginx"], 0.75)


def amid_crowd(server, measure):
    wait = b"GET /executors/step1/termination?waitMillis=60000 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with contextlib.ExitStack() as stack:
        for i in range(2000):
            client = stack.enter_context(socket.create_connection((server.host, server.port)))
            client.sendall(wait if i % 2 else b"")
        while b"steppool_waiters 1000\n" not in call(server, "GET", "/metrics"):
            time.sleep(0.01)
        return measure(server)


def crowd():
    with small_pools() as quiet, small_pools() as crowded:
        for name, measure in {"GET state": read_state, "POST step": step}.items():
            runs = interleave(
                alone=lambda: measure(quiet), amid=lambda: amid_crowd(crowded, measure)
            )
            report_load(
                f"{name}, 1,000 idle + 1,000 waiting / none", runs["amid"], runs["alone"], 0.8
            )


def store(label, location, must):
    with Nginx() as nginx, small_pools("--data", location, executors=1000) as server:
        runs = interleave(
            nginx=lambda: read_state(nginx),
            one=lambda: step(server),
            many=lambda: step(server, 1000),
            state=lambda: read_state(server),
            sync=lambda: sync_micros(ROOT / "build"),
        )
    sync = median(runs["sync"])
    figures = f"{sync:.0f} µs, {median(runs['nginx'], 'rate'):,.0f}/s"
    report("nginx replies in one bare sync", figures, sync * median(runs["nginx"], "rate") / 1e6)
    report_load(f"POST step, {label}, one executor / nginx", runs["one"], runs["nginx"], must)
    report_load(f"POST step, {label}, 1,000 executors / nginx", runs["many"], runs["nginx"], must)
    report_load(f"GET state, {label} / nginx", runs["state"], runs["nginx"])


def sqlite():
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:  # /tmp may be in memory
        store("SQLite", f"{folder}/bench.db", 0.25)


def postgresql():
    with contextlib.closing(Postgres(durable=True)) as database:
        store("PostgreSQL", database.url(database.new_database()), None)


def cold_load():
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        with Server("--data", f"{folder}/bench.db") as server:
            create(server, "long", {"model": "JDK", "corePoolSize": 4}, finished_tasks(500_000))

        def first_request():
            with Server("--data", f"{folder}/bench.db") as server:
                return timed_call(server, "GET", "/executors/long")

        seconds = median(interleave(load=first_request)["load"])
    report("Seconds to load 1,000,000 commands from SQLite", f"{seconds * 1e3:.0f} ms", seconds)


def batches():
    size = 1000
    for op, path, fields in [("step", "step", {}), ("submitTask", "tasks", {"durationSteps": 1})]:

        def load(route, body):
            with Server("--max-memory", "8G") as server:
                for i in range(32):
                    create(server, f"e{i + 1}", {"model": "JDK", "corePoolSize": 4})
                return wrk(
                    server, "POST", f"/executors/e%d/{route}", paths=32, body=json.dumps(body)
                )

        runs = interleave(
            single=lambda: load(path, fields),
            batch=lambda: load("commands", {"commands": [{"op": op} | fields] * size}),
        )
        figures = f"{median(runs['batch'], 'rate') * size:,.0f} commands/s"
        ratio = median_ratio(runs["batch"], runs["single"], "rate") * size
        report(f"{op} in batches of 1,000 / single requests", figures, ratio, 10)


def time_drain(server, threads, tasks, duration, model="JDK"):
    names = {"threads": [f"w{i}" for i in range(threads)]} if model == "MANUAL" else {}
    submits = [SUBMIT | {"durationSteps": duration}] * (threads + tasks)
    create(server, "drain", {"model": model, "corePoolSize": threads} | names, submits)
    seconds = timed_call(server, "POST", "/executors/drain/step", {"until": "IDLE"})
    call(server, "DELETE", "/executors/drain")
    return seconds


def drain():
    with Server() as server:
        runs = interleave(
            long=lambda: time_drain(server, 1000, 100_000, 1_000_000, "MANUAL"),
            short=lambda: time_drain(server, 1000, 100_000, 1, "MANUAL"),
        )
    figures = f"{median(runs['long']) * 1e3:.0f} ms / {median(runs['short']) * 1e3:.0f} ms"
    ratio = median_ratio(runs["long"], runs["short"])
    report("Draining tasks of 1,000,000 steps / of 1 step", figures, ratio, 2, at_most=True)


def finished_tasks(count):
    return [SUBMIT, {"op": "step"}] * count


def under_heavy_work(server, measure):
    sweep = {
        "pool": {"corePoolSize": list(range(16, 24))},
        "workload": {
            "count": 2_000_000,
            "arrivals": {"distribution": "POISSON", "ratePerSecond": 288},
            "durations": {"distribution": "EXPONENTIAL", "meanMillis": 50},
        },
    }
    done = threading.Event()

    def repeat(*request):
        while not done.is_set():
            call(server, *request)

    with ThreadPoolExecutor() as pool:
        work = [
            pool.submit(repeat, "POST", "/simulations", sweep),
            pool.submit(repeat, "GET", "/executors/long/state?atVersion=999999"),
        ]
        try:
            return measure()
        finally:
            done.set()
            for future in work:
                future.result()


def latency():
    with small_pools() as server:
        create(server, "long", {"model": "JDK", "corePoolSize": 4}, finished_tasks(500_000))

        def probe():
            return wrk(server, "GET", "/executors/read/state", connections=1)

        runs = interleave(quiet=probe, busy=lambda: under_heavy_work(server, probe))
    busy, quiet = (median(runs[name], "p99_micros") for name in ("busy", "quiet"))
    ratio = median_ratio(runs["busy"], runs["quiet"], "p99_micros")
    figures = f"{busy:.0f} µs / {quiet:.0f} µs"
    report("p99 during a sweep and a replay / quiet", figures, ratio, 5, at_most=True)


def create_many(server, count):
    """Pipelined on one connection, so that Python is not what is measured."""
    body = b'{"corePoolSize":1000,"queueCapacity":100000}'
    request = b"POST /executors HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(
        body
    )
    start = time.perf_counter()
    with socket.create_connection((server.host, server.port)) as client:
        for _ in range(count // 100):
            client.sendall((request + body) * 100)
            replies = b""
            while replies.count(b"}\n") < 100:
                replies += client.recv(1 << 20)
            assert replies.count(b" 201 ") == 100
    return time.perf_counter() - start


def resident_growth(fill):
    with Server() as server:
        before = resident_bytes(server.pid)
        fill(server)
        return resident_bytes(server.pid) - before


def memory():
    each = resident_growth(lambda server: create_many(server, 100_000)) / 100_000
    report("Resident KiB for an empty executor", f"{each:.0f} B", each / 1024, 4, at_most=True)
    rounds = ([SUBMIT] * 999 + [{"op": "step", "until": "IDLE"}]) * 1001
    pool = {"model": "JDK", "corePoolSize": 16}
    each = resident_growth(lambda server: create(server, "e", pool, rounds)) / (999 * 1001)
    report("Resident bytes for a finished task", f"{each:.0f} B", each, 256, at_most=True)
    twice = resident_growth(lambda server: create(server, "e", pool, rounds * 2)) / (999 * 1001)
    report("The same, in the second million", f"{twice - each:.0f} B", twice - each)


def growth():
    def tasks(server, count):
        start = time.perf_counter()
        create(server, "e", {"model": "JDK", "corePoolSize": 4}, finished_tasks(count))
        return time.perf_counter() - start

    def threads(server, count):
        return time_drain(server, count, 10 * count, 5)

    def alone(job, size):
        with Server() as server:
            return job(server, size)

    jobs = {
        "tasks": (tasks, 100_000),
        "threads": (threads, 1000),
        "executors": (create_many, 10_000),
    }
    for name, (job, size) in jobs.items():
        runs = interleave(usual=lambda: alone(job, size), large=lambda: alone(job, 10 * size))
        figures = f"{median(runs['large']) * 1e3:.0f} ms / {median(runs['usual']) * 1e3:.0f} ms"
        ratio = median_ratio(runs["large"], runs["usual"])
        report(f"Time for {10 * size:,} {name} / for {size:,}", figures, ratio)


BENCHMARKS = [
    requests,
    crowd,
    sqlite,
    postgresql,
    cold_load,
    batches,
    drain,
    latency,
    memory,
    growth,
]

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    for name in sys.argv[1:] or by_name:
        by_name[name]()
