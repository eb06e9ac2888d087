"""Prints what a simulation predicts beside what a real JVM pool does with the same tasks.

The tasks only sleep, so this tests the pool's model and not the assumption that durations do not
depend on load. A busy machine wakes sleepers late; `overslept` says by how much.
"""

import math
import random
import statistics
import subprocess

from simulating import listed, one_run

from harness import Client, Server

RATE, MEAN_MICROS, SECONDS = 150, 100_000, 10
SETTINGS = ("corePoolSize", "maximumPoolSize", "queueCapacity", "keepAliveMillis")
POOLS = [
    (16, 16, -1, 60_000),
    (18, 18, -1, 60_000),
    (14, 14, 10, 60_000),
    (16, 16, 0, 60_000),
    (8, 16, 20, 200),
]


def draw_tasks() -> list[tuple[int, int]]:
    """Arrivals and durations, in microseconds."""
    draws = random.Random(1)
    tasks, at = [], 0.0
    while at < SECONDS * 1e6:
        tasks.append((round(at), 1 + round(draws.expovariate(1 / MEAN_MICROS))))
        at += draws.expovariate(RATE / 1e6)
    return tasks


def predict(client: Client, pool: tuple[int, ...], tasks: list[tuple[int, int]]) -> list[float]:
    workload = listed(*((at / 1000, micros / 1000) for at, micros in tasks))
    run = one_run(client, workload, **dict(zip(SETTINGS, pool)))
    return [run["waitMillis"]["mean"], run["waitMillis"]["p99"], run["rejected"]]


def measure(pool: tuple[int, ...], tasks: list[tuple[int, int]]) -> tuple[list[float], float]:
    """The same figures, and the mean time by which a task overslept, in ms."""
    script = "".join(f"{at} {micros}\n" for at, micros in tasks)
    output = subprocess.check_output(
        ["java", "SleepingPool", *map(str, pool)], input=script, text=True
    )
    rows = [tuple(map(int, line.split())) for line in output.splitlines()]
    ran = [(wait, slept - task[1]) for task, (wait, slept) in zip(tasks, rows) if slept >= 0]
    waits = sorted(wait / 1000 for wait, _ in ran)
    p99 = waits[math.ceil(len(waits) * 99 / 100) - 1]
    overslept = statistics.mean(extra for _, extra in ran) / 1000
    return [statistics.mean(waits), p99, len(tasks) - len(ran)], overslept


def side_by_side(predicted: float, measured: float) -> str:
    error = f"{predicted / measured - 1:+.0%}" if predicted and measured else ""
    return f"{predicted:>9.4g}{measured:>8.4g}{error:>6}"


def main() -> None:
    tasks = draw_tasks()
    print(f"{len(tasks)} tasks of {MEAN_MICROS // 1000} ms on average, {RATE} a second.")
    print("Each figure is predicted, measured, and the error of the prediction.\n")
    headings = "".join(f"{name:>23}" for name in ("mean wait, ms", "p99 wait, ms", "rejected"))
    print(f"{'core/max/queue':<15}{headings}  overslept, ms")
    with Server() as server:
        for pool in POOLS:
            measured, overslept = measure(pool, tasks)
            columns = "".join(map(side_by_side, predict(server.client(), pool, tasks), measured))
            print(f"{'/'.join(map(str, pool[:3])):<15}{columns}{overslept:>15.2f}", flush=True)


if __name__ == "__main__":
    main()
