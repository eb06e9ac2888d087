"""Mixed clients at once, round after round. SOAK_ROUNDS makes it longer; TEST_SEED varies it."""

import collections
import contextlib
import itertools
import json
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

from harness import wait_until
from probe import IS_SANITIZED, MIB, STREAM, Probe, Wire, message

SEED = int(os.environ.get("TEST_SEED", 20261))
ROUNDS = int(os.environ.get("SOAK_ROUNDS", 6))
CLIENTS, ACTS_IN_A_ROUND = 12, 250
SUBMIT = {"op": "submitTask", "durationSteps": 2}
READS = ["", "/state", "/state?atVersion=0", "/commands", "/tasks", "/events", "/metrics"]
READS += ["/events?after=999999&waitMillis=2", "/termination?waitMillis=2"]
# Long enough to be read in several pieces, with the connection suspended in between.
TRACE = b"start_ms,duration_ms,note\n" + b"".join(
    b"%d,5,%s\n" % (n, b"x" * 999) for n in range(2200)
)
# Freed memory that ASan holds back would look like growth.
ENV = {"ASAN_OPTIONS": "quarantine_size_mb=8:thread_local_quarantine_size_kb=16"}


def check_stream(lines):
    """It has every event once and in order, and ends with the deletion."""
    seqs = []
    while (line := next(lines)) != b"event: deleted\n":
        assert not line.startswith(b":"), "a heartbeat: the stream has outlived its executor"
        if line.startswith(b'data: {"seq"'):
            seqs.append(json.loads(line.removeprefix(b"data:"))["seq"])
    assert seqs == list(range(1, len(seqs) + 1))
    assert len(list(itertools.islice(lines, 4))) == 3  # its id, its data and a blank line


class Visitor:
    """Fights over a few shared executors, and steps one that nobody deletes."""

    def __init__(self, server, seed):
        self.server, self.random = server, random.Random(seed)
        self.wire = Wire(server)
        self.statuses = collections.Counter()
        self.steps = 0

    def shared(self):
        return f"/executors/shared-{self.random.randrange(4)}"

    def ask(self, *request):
        reply = self.wire.send(message(*request)).reply()
        self.statuses[reply.status] += 1
        return reply

    def any_request(self):
        path, pick = self.shared(), self.random.choice
        model = pick(["MANUAL", "JDK", "TOMCAT"])
        requests = [
            (6, "PUT", path, {"model": model, "corePoolSize": 2, "queueCapacity": 5000}),
            (1, "DELETE", pick([path, path, "/executors?prefix=shared"])),
            (8, "POST", path + "/tasks", {"durationSteps": pick([1, 3, "bad"])}),
            (6, "POST", path + "/step", {"steps": pick([1, 1000])}),
            (2, "POST", path + "/threads", {"threadName": pick("abc")}),
            (2, "POST", path + "/commands", {"commands": [SUBMIT] * pick([3, 3, 1200])}),
            (0.3, "POST", path + pick(["/shutdown", "/shutdown-now"])),
            (10, "GET", path + pick(READS)),
            (2, "GET", pick(["/executors", "/metrics", "/healthz"])),
        ]
        return self.random.choices(requests, [request[0] for request in requests])[0][1:]

    def call(self):
        self.ask(*self.any_request())

    def step(self):
        self.ask("POST", "/executors/counter/step").ok()
        self.steps += 1

    def vanish(self):
        endless = [
            message("GET", self.shared() + "/events", headers=STREAM),
            message("GET", self.shared() + "/termination?waitMillis=60000"),
        ]
        data = self.random.choice([message(*self.any_request()), *endless])
        wire = Wire(self.server).send(data[: self.random.choice([None, None, 30, -1])])
        wire.has_news(self.random.choice([0, 0.002]))
        self.random.choice([wire.close, wire.reset])()

    def simulate(self):
        request = "POST", "/simulations?corePoolSize=2", TRACE, self.random.choice([None, STREAM])
        if self.random.random() < 0.3:
            self.ask(*request[:3]).ok()
            return
        wire = Wire(self.server).send(message(*request)[: self.random.choice([None, -9, -MIB])])
        wire.has_news(self.random.choice([0, 0.01]))
        self.random.choice([wire.close, wire.reset])()

    def watch(self):
        path = self.shared()
        request = message("GET", path + "/events", headers=STREAM, version="1.0")
        with contextlib.closing(Wire(self.server).send(request)) as wire:
            if wire.head()[0] == 200:
                self.call()
                self.ask("DELETE", path)
                check_stream(wire.file)

    def run(self, count):
        acts = [self.call, self.step, self.vanish, self.watch, self.simulate]
        with contextlib.closing(self.wire):
            for act in self.random.choices(acts, [60, 20, 15, 2, 0.5], k=count):
                act()
        return self


def run_round(probe, number):
    probe.ask("PUT", "/executors/counter", {"corePoolSize": 1}).ok(201)
    visitors = [Visitor(probe.server, f"{SEED} {number} {n}") for n in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(lambda visitor: visitor.run(ACTS_IN_A_ROUND), visitors))
    statuses = sum((visitor.statuses for visitor in visitors), collections.Counter())
    assert set(statuses) == {200, 201, 204, 404, 409, 422}, statuses
    steps = sum(visitor.steps for visitor in visitors)
    assert probe.ask("GET", "/executors/counter").ok()["step"] == steps
    probe.settle()
    return probe.status("VmRSS")


def test_memory_stays_flat(start_server, store_flags, report):
    print(f"TEST_SEED={SEED}")
    probe = Probe(start_server("--http-threads", 3, *store_flags, env=ENV))
    resident = [run_round(probe, number) for number in range(ROUNDS)]
    report(f"RSS in MiB after each round: {[size // MIB for size in resident]}")
    # A sanitizer's caches, one for each thread, are still filling after a dozen rounds. The exact
    # checks are the gauges after each round, and ASan's search for leaks at the exit.
    leeway = 1.5 if IS_SANITIZED else 1.25
    assert min(resident[-2:]) <= leeway * max(resident[: ROUNDS // 2])


def test_a_signal_in_the_thick_of_it_loses_nothing(start_server, tmp_path):
    print(f"TEST_SEED={SEED}")
    flags = "--http-threads", 3, "--data", tmp_path / "pools.db"
    for number in range(ROUNDS):
        server = start_server(*flags, env=ENV)
        server.client().create("counter")
        visitors = [Visitor(server, f"{SEED} {number} {n}") for n in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as threads:
            runs = [threads.submit(visitor.run, 100 * ACTS_IN_A_ROUND) for visitor in visitors]
            wait_until(lambda: sum(visitor.steps for visitor in visitors) > 100)
            assert server.kill(signal.SIGTERM) == 0, server.log
        assert all(run.exception() for run in runs) and "cutting off" not in server.log
        with start_server(*flags) as restarted:
            client = restarted.client()
            stored = client.get("/executors/counter").ok()["step"]
            assert stored == sum(visitor.steps for visitor in visitors)
            client.delete("/executors/counter").ok(204)
