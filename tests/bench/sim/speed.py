"""Times whole requests for M/M/16 at 90% load, beside a bare C loop and SimPy.

Usage: speed.py BARE_QUEUE. Fails if the ratio to the bare loop misses its target,
by the clock or in CPU time.
"""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measure import ROUNDS, cpu_seconds, interleave, median, median_ratio
from simulating import poisson, sweep

from harness import Server

THREADS, RATE, MEAN_MILLIS = 16, 288, 50
ERLANG_C_WAIT_MILLIS = 18.48
TASKS, SIMPY_TASKS = 10_000_000, 200_000
SIMPY_QUEUE = str(Path(__file__).with_name("simpy_queue.py"))
TARGET = 0.4
CORES = len(os.sched_getaffinity(0))


class Speed(NamedTuple):
    """In tasks a second."""

    wall: float
    cpu: float


class Contender(NamedTuple):
    tasks: int
    run: Callable[[], float]  # returns the mean wait
    cpu_seconds: Callable[[], float]

    def measure(self) -> Speed:
        wall, cpu = time.perf_counter(), self.cpu_seconds()
        wait = self.run()
        wall, cpu = time.perf_counter() - wall, self.cpu_seconds() - cpu
        assert abs(wait / ERLANG_C_WAIT_MILLIS - 1) < 0.25, f"a mean wait of {wait} ms is wrong"
        return Speed(self.tasks / wall, self.tasks / cpu)


def program(tasks: int, *command: str) -> Contender:
    arguments = [*command, *map(str, (tasks, THREADS, RATE, MEAN_MILLIS))]
    return Contender(
        tasks,
        lambda: float(subprocess.check_output(arguments)),
        lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]),
    )


def request(server: Server, tasks: int, runs: int = 1) -> Contender:
    def run() -> float:
        workload = poisson(tasks, RATE, MEAN_MILLIS)
        reply = sweep(server.client(), workload, corePoolSize=[THREADS] * runs)
        return reply["runs"][-1]["waitMillis"]["mean"]

    return Contender(tasks * runs, run, lambda: cpu_seconds(server.pid))


def compare(speeds: dict[str, list[Speed]], name: str, base: str, note: str = "") -> float:
    wall, cpu = (median_ratio(speeds[name], speeds[base], clock) for clock in Speed._fields)
    print(f"{f'{name} / {base}':<40}{wall:>10.2f}{cpu:>10.2f}  {note}".rstrip())
    return min(wall, cpu)


def main(bare_queue: str) -> bool:
    one_core = {min(os.sched_getaffinity(0))}
    narrow = Server(preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    with narrow, Server() as server:
        contenders = {
            "bare loop": program(TASKS, bare_queue),
            "request": request(server, TASKS),
            "a tenth the tasks": request(server, TASKS // 10),
            "sweep": request(server, TASKS // 20, 8 * CORES),
            "sweep on one core": request(narrow, TASKS // 20, 8 * CORES),
            "SimPy": program(SIMPY_TASKS, sys.executable, SIMPY_QUEUE),
        }
        speeds = interleave(**{name: one.measure for name, one in contenders.items()})

    print(f"{f'Million tasks a second, median of {ROUNDS}':<40}{'wall':>10}{'CPU':>10}")
    for name, rounds in speeds.items():
        wall, cpu = (median(rounds, clock) / 1e6 for clock in Speed._fields)
        print(f"{name:<40}{wall:>10.3f}{cpu:>10.3f}")
    print("\nRatios of speed")
    ratio = compare(speeds, "request", "bare loop", f"must reach {TARGET}")
    compare(speeds, "request", "SimPy", "should reach 100")
    compare(speeds, "request", "a tenth the tasks", "1 is linear")
    compare(speeds, "sweep", "sweep on one core", f"on {CORES} cores")
    return ratio >= TARGET


if __name__ == "__main__":
    sys.exit(None if main(*sys.argv[1:]) else f"The request missed {TARGET} of the bare loop.")
