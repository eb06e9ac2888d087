"""A slow and literal model of a scenario, which shares no code with the engine.

It runs one replication of a document whose draws are all written out: lengths are numbers or
sequences, arrivals are listed, and a chance is 0 or 1.
"""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, field

from naive_stations import ARRIVAL, TIME_OUT, WAIT_END, Clock, Cpu, Pool, Resource, micros

SECOND = 1_000_000


@dataclass(eq=False)
class Request:
    number: int
    arrived_at: int
    is_measured: bool
    attempts: int = 0
    failure: str | None = "stuck"
    response: int = 0
    spent: Counter = field(default_factory=Counter)


class Attempt:
    """One try of a caller, which ends when all its copies have succeeded or one has failed."""

    def __init__(self, copies):
        self.pending, self.tasks = copies, []
        self.is_over, self.failure, self.on_end = False, None, lambda: None
        self.is_left = False  # a caller that runs a copy itself leaves only after that
        self.spent = Counter()

    def end(self, failure):
        self.is_over, self.failure = True, failure
        self.on_end()

    def hear(self, task, failure):
        if self.is_over:
            return
        self.pending -= 1
        self.spent = task.spent
        if failure or self.pending == 0:
            self.end(failure)


class Task:
    """`spent` is where the time has gone since the attempt began."""

    def __init__(self, name, priority, request, attempt):
        self.name, self.priority, self.request, self.attempt = name, priority, request, attempt
        self.spent, self.work = Counter(attempt.spent if attempt else {}), 0
        self.process = self.awaited = self.caller = None
        self.has_ended = self.was_late = False

    def is_wasted(self):
        """Whether its caller left before it ended, or its caller's own work is wasted."""
        if not self.attempt:
            return False
        has_left = self.was_late if self.has_ended else self.attempt.is_left
        return has_left or self.caller.is_wasted()

    def end(self, failure):
        self.has_ended = True
        if self.attempt:
            self.was_late = self.attempt.is_left
            self.attempt.hear(self, failure)


class Model:
    def __init__(self, document):
        self.document = document
        warmup = round(document.get("warmupSeconds", 0) * SECOND)
        self.clock = Clock(warmup, round(document["seconds"] * SECOND))
        self.pools, self.resources, self.cpus = (
            {name: kind(self.clock, name, one) for name, one in document.get(part, {}).items()}
            for part, kind in (("pools", Pool), ("resources", Resource), ("cpus", Cpu))
        )
        self.requests = {name: [] for name in document["sources"]}
        self.first_attempts, self.retries = Counter(), Counter()
        self.tasks = []
        for name, source in document["sources"].items():
            self.open_source(name, source)
        self.clock.run()

    # Sources

    def open_source(self, name, source):
        def start_user(left):
            self.think(name, source, numbers)
            if left > 1:
                self.start_at(0, lambda: start_user(left - 1))

        numbers = itertools.count()
        if "arrivals" in source:
            self.await_arrival(name, source, enumerate(source["arrivals"]["atMillis"]))
        else:
            self.start_at(0, lambda: start_user(source["users"]))

    def start_at(self, time, action):
        if time < self.clock.end:
            self.clock.after(time - self.clock.now, ARRIVAL, action)

    def await_arrival(self, name, source, arrivals):
        def arrive():
            self.send(name, source, number, lambda: None)
            self.await_arrival(name, source, arrivals)

        number, at_millis = next(arrivals, (None, None))
        if number is not None:
            self.start_at(micros(at_millis), arrive)

    def think(self, name, source, numbers):
        number = next(numbers)
        self.start_at(
            self.clock.now + max(1, micros(draw(source["thinkMillis"], number))),
            lambda: self.send(name, source, number, lambda: self.think(name, source, numbers)),
        )

    def send(self, name, source, number, then):
        def process():
            request.failure = yield from self.call(client, source, source["task"], is_source=True)
            request.response, request.spent = self.clock.now - request.arrived_at, client.spent
            then()

        request = Request(number, self.clock.now, self.clock.now >= self.clock.warmup)
        self.requests[name].append(request)
        client = Task(None, 0, request, None)
        client.process = process()
        next(client.process, None)

    # Callers

    def call(self, caller, fields, task_name, is_source=False):
        """Returns the failure of the last attempt, or None."""
        began_at = self.clock.now
        self.first_attempts[id(fields)] += 1
        for retry in itertools.count():
            caller.request.attempts += is_source
            earlier = self.clock.now - began_at
            attempt = yield from self.attempt(caller, fields, task_name)
            attempt.is_left = True
            if not attempt.failure:
                caller.spent.update(attempt.spent)
                caller.spent["earlierAttempts"] += earlier
                return None
            if retry == fields.get("retries", 0) or not self.take_from_budget(fields):
                return attempt.failure
            backoff = fields.get("backoffMillis", 0) * fields.get("backoffFactor", 2) ** retry
            yield from self.sleep(caller, micros(backoff), ARRIVAL)

    def take_from_budget(self, fields):
        allowed = fields.get("retryBudget", math.inf) * self.first_attempts[id(fields)]
        is_allowed = self.retries[id(fields)] + 1 <= allowed
        self.retries[id(fields)] += is_allowed
        return is_allowed

    def attempt(self, caller, fields, task_name):
        attempt, began_at = Attempt(fields.get("copies", 1)), self.clock.now
        for _ in range(attempt.pending):
            if not attempt.is_over and (yield from self.submit(caller, task_name, attempt)):
                attempt.is_over or attempt.end("rejected")
        if attempt.is_over:
            return attempt
        timer = None
        if "timeoutMillis" in fields:
            left = max(0, began_at + micros(fields["timeoutMillis"]) - self.clock.now)
            timer = self.clock.after(left, TIME_OUT, lambda: attempt.end("timedOut"))
        attempt.on_end = lambda: (self.clock.cancel(timer), self.clock.wake_first(caller))
        caller.awaited = attempt
        yield
        caller.awaited = None
        return attempt

    def submit(self, caller, name, attempt):
        """Returns the failure that the caller sees at once, or None."""
        settings = self.document["tasks"][name]
        task = Task(name, settings.get("priority", 0), caller.request, attempt)
        task.caller = caller
        self.tasks.append(task)
        if attempt:
            attempt.tasks.append(task)
        pool = self.pools.get(settings.get("pool"))
        task.process = self.run_task(task, pool)
        policy = pool.submit(task) if pool else self.clock.wake(task)
        if policy == "CALLER_RUNS":
            task.process, caller.awaited = caller.process, Attempt(1)
            caller.awaited.tasks.append(task)
            yield from self.clock.let_others_go_first(task)
            failure = yield from self.run_task(task, None)
            caller.awaited = None
            if not attempt:
                caller.spent.update(task.spent)
            return failure
        return "rejected" if policy == "ABORT" else None

    # Tasks

    def run_task(self, task, pool):
        steps = self.document["tasks"][task.name]["steps"]
        failure = yield from self.run_steps(task, steps, {f"tasks.{task.name}"})
        if pool:
            pool.finish(task)
        yield from self.clock.let_others_go_first(task)
        task.end(failure)
        return failure

    def run_steps(self, task, steps, within):
        for step in steps:
            for _ in range(step.get("times", 1) * step.get("chance", 1)):
                if failure := (yield from self.run_step(task, step, within)):
                    return failure
        return None

    def run_step(self, task, step, within):
        if "call" in step:
            return (yield from self.call(task, step, step["call"]))
        if "submit" in step:
            return (yield from self.submit(task, step["submit"], None))
        if "hold" in step:
            return (yield from self.hold(task, step, within))
        length = self.length(task, step.get("waitMillis", step.get("computeMillis")), within)
        if "waitMillis" in step:
            yield from self.sleep(task, length, WAIT_END)
        else:
            yield from self.cpus[step.get("cpu", next(iter(self.cpus)))].compute(task, length)
        task.spent["work"] += length
        task.work += length
        return None

    def hold(self, task, step, within):
        resource = self.resources[step["hold"]]
        if not (yield from resource.acquire(task)):
            return "resourceTimedOut"
        failure = yield from self.run_steps(task, step["steps"], within | {resource.path})
        resource.release(task)
        return failure

    def sleep(self, task, length, group):
        self.clock.after(length, group, lambda: self.clock.wake(task))
        yield

    def length(self, task, length, within):
        factor = self.document.get("durationFactor", 1)
        for incident in self.document.get("incidents", []):
            since = self.clock.now - round(incident["atSeconds"] * SECOND)
            if incident["slow"] in within and 0 <= since < round(incident["seconds"] * SECOND):
                factor *= incident["factor"]
        return max(1, math.floor(micros(draw(length, task.request.number)) * factor + 0.5))

    # After the end

    def awaited_by(self, task):
        for station in self.clock.stations:
            if task in station.queue:
                return station.holders
        return task.awaited.tasks if task.awaited else []

    def has_deadlock(self):
        """Removes the tasks that wait for no remaining one, until none or a circle is left."""
        waiting = set(self.tasks)
        while free := {task for task in waiting if waiting.isdisjoint(self.awaited_by(task))}:
            waiting -= free
        return bool(waiting)


def draw(length, number):
    if isinstance(length, dict):
        return length["millis"][number % len(length["millis"])]
    return length
