"""Seeded traffic as (arrival, duration) pairs in milliseconds, and what servers log of it."""

import heapq
import math
import random

from simulating import as_trace


def exponential(rng, _second):
    return rng.expovariate(1 / 50)


def lognormal(rng, _second):
    return rng.lognormvariate(math.log(40), 0.7)


def arrivals(seed, rate_at, seconds, duration=exponential, factor=1):
    """Independent users, at a rate a second that `rate_at` gives for each moment."""
    rng = random.Random(seed)
    top = max(rate_at(tenth / 10) for tenth in range(10 * seconds))
    tasks, now = [], 0
    while (now := now + rng.expovariate(factor * top)) < seconds:
        if rng.random() * top < rate_at(now):
            tasks.append((1000 * now, duration(rng, now)))
    return tasks


def behind_pool(tasks, threads, pause_millis=0.05):
    """The tasks as a pool logs them, if its clock starts when a thread takes the task."""
    free_at = [0] * threads
    logged = []
    for arrival, duration in tasks:
        start = max(arrival, free_at[0])
        heapq.heapreplace(free_at, start + duration + pause_millis)
        logged.append((start, duration))
    return logged


def fixed_users(seed, users, count):
    """A load test whose users each send again as soon as they have a reply."""
    rng = random.Random(seed)
    return behind_pool([(0, lognormal(rng, 0)) for _ in range(count)], users)


def logged(tasks, step_millis=1):
    return as_trace(*((int(at // step_millis * step_millis), round(ms, 3)) for at, ms in tasks))
