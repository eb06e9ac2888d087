"""The layered scenario of scenario_speed.py, in SimPy.

Usage: simpy_layers.py SECONDS. Prints the number of requests, and their mean response in ms.
"""

import heapq
import random
import sys

import simpy

draws = random.Random(1)
clock = simpy.Environment()


class SharedCore:
    """Processor sharing, with one timer: a task ends when the common service reaches its mark."""

    def __init__(self):
        self.marks, self.service, self.served_until, self.timer = [], 0.0, 0.0, None

    def serve_until_now(self):
        if self.marks:
            self.service += (clock.now - self.served_until) / len(self.marks)
        self.served_until = clock.now

    def set_timer(self):
        if self.marks:
            self.timer = clock.timeout(max(0, self.marks[0][0] - self.service) * len(self.marks))
            self.timer.callbacks.append(self.end_first)

    def end_first(self, timer):
        if timer is self.timer:
            self.serve_until_now()
            heapq.heappop(self.marks)[1].succeed()
            self.set_timer()

    def compute(self, millis):
        self.serve_until_now()
        ended = clock.event()
        heapq.heappush(self.marks, (self.service + millis, ended))
        self.set_timer()
        return ended


def exponential(millis):
    return draws.expovariate(1 / millis)


def user():
    while True:
        yield clock.timeout(exponential(150))
        began = clock.now
        with threads.request() as thread:
            yield thread
            yield core.compute(exponential(2))
            with connections.request() as connection:
                yield connection
                yield clock.timeout(exponential(20))
            yield core.compute(exponential(1))
        responses.append(clock.now - began)


core, threads, connections = SharedCore(), simpy.Resource(clock, 20), simpy.Resource(clock, 10)
responses = []
for _ in range(50):
    clock.process(user())
clock.run(until=1000 * float(sys.argv[1]))
print(len(responses), sum(responses) / len(responses))
