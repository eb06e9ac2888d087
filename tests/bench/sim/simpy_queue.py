"""M/M/c in SimPy. Takes and prints what bare_queue does."""

import random
import sys
from collections.abc import Iterator

import simpy

tasks, threads, rate, mean_millis = map(int, sys.argv[1:])
draws = random.Random(1)
clock = simpy.Environment()
pool = simpy.Resource(clock, threads)
waits: list[float] = []


def task() -> Iterator[simpy.Event]:
    arrived = clock.now
    with pool.request() as thread:
        yield thread
        waits.append(clock.now - arrived)
        yield clock.timeout(draws.expovariate(1 / mean_millis))


def arrivals() -> Iterator[simpy.Event]:
    for _ in range(tasks):
        clock.process(task())
        yield clock.timeout(draws.expovariate(rate / 1000))


clock.process(arrivals())
clock.run()
print(sum(waits) / tasks)
