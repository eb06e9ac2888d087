"""Runs a scenario for real: RealService.java on one core, and its callers on another.

The pool `http` is Tomcat's, and every source's task runs on it. Other pools have a fixed size, and
resources are HikariCP pools. Steps are waitMillis, computeMillis, hold, and call with copies.
"""

import asyncio
import contextlib
import itertools
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from measure import cpu_seconds

LOG_PATTERN = '%h %l %u %t "%r" %s %b %D'
WARM_UP_REQUESTS, IDLE_REQUESTS = 3000, 200
LONGEST_WAIT_MILLIS = 60_000  # for a caller with no time-out


class Request(NamedTuple):
    at_seconds: float
    response_millis: float | None  # None if it failed
    late_millis: float  # how long after its time the caller sent it


class Recording(NamedTuple):
    sources: dict[str, list[Request]]
    own_work_millis: float  # the server's CPU time for a request whose steps take no time
    access_log: str


def draw_length(length, draws):
    if not isinstance(length, dict):
        return length
    if length["distribution"] == "EXPONENTIAL":
        return draws.expovariate(1 / length["meanMillis"])
    spread = math.log(length["p99Millis"] / length["p50Millis"])
    sigma = spread / statistics.NormalDist().inv_cdf(0.99)
    return draws.lognormvariate(math.log(length["p50Millis"]), sigma)


def write_out_steps(steps, count, draws):
    for step in steps:
        write_out_steps(step.get("steps", []), count, draws)
        for kind in step.keys() & {"waitMillis", "computeMillis"}:
            millis = [round(draw_length(step[kind], draws), 3) for _ in range(count)]
            step[kind] = {"distribution": "SEQUENCE", "millis": millis}


def written_out(scenario, seed=1):
    """A copy with every draw made, so that a real run and a prediction get the same traffic."""
    draws = random.Random(seed)
    scenario = {"resources": {}, "incidents": []} | json.loads(json.dumps(scenario))
    for source in scenario["sources"].values():
        rate = source["arrivals"]["ratePerSecond"] / 1000
        times = itertools.accumulate(draws.expovariate(rate) for _ in itertools.count())
        within = itertools.takewhile(lambda at: at < scenario["seconds"] * 1000, times)
        source["arrivals"] = {"distribution": "LISTED", "atMillis": [round(at, 3) for at in within]}
    count = max(len(source["arrivals"]["atMillis"]) for source in scenario["sources"].values())
    for task in scenario["tasks"].values():
        write_out_steps(task["steps"], count, draws)
    return scenario | {"replications": 1}


async def get(port, task, number):
    """Whether it succeeded. A Tomcat with a full queue closes the connection with no reply."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        writer.write(f"GET /{task} HTTP/1.0\r\nRequest-Number: {number}\r\n\r\n".encode())
        return (await reader.read()).startswith(b"HTTP/1.1 200")
    return False


async def send(port, source, number, at_seconds, late_millis):
    began = time.monotonic()
    timeout = source.get("timeoutMillis", LONGEST_WAIT_MILLIS) / 1000
    for retry in range(1 + source.get("retries", 0)):
        if retry > 0:
            await asyncio.sleep(source.get("backoffMillis", 0) / 1000 * 2 ** (retry - 1))
        with contextlib.suppress(TimeoutError):
            if await asyncio.wait_for(get(port, source["task"], number), timeout):
                return Request(at_seconds, (time.monotonic() - began) * 1000, late_millis)
    return Request(at_seconds, None, late_millis)


async def play(port, source, origin):
    requests = []
    for number, at_millis in enumerate(source["arrivals"]["atMillis"]):
        await asyncio.sleep(origin + at_millis / 1000 - time.monotonic())
        late_millis = (time.monotonic() - origin) * 1000 - at_millis
        request = send(port, source, number, at_millis / 1000, late_millis)
        requests.append(asyncio.create_task(request))
    return await asyncio.gather(*requests)


async def send_empty_requests(port, sources, count, pause_seconds):
    for source in itertools.islice(itertools.cycle(sources.values()), count):
        assert await get(port, source["task"], -1)
        await asyncio.sleep(pause_seconds)


async def drive(service, sources):
    port = int(service.stdout.readline())
    await send_empty_requests(port, sources, WARM_UP_REQUESTS, 0)
    before = cpu_seconds(service.pid)
    await send_empty_requests(port, sources, IDLE_REQUESTS, 0.01)
    own_work_millis = (cpu_seconds(service.pid) - before) * 1000 / IDLE_REQUESTS
    print("start", file=service.stdin, flush=True)
    origin = time.monotonic()
    requests = await asyncio.gather(*(play(port, source, origin) for source in sources.values()))
    return dict(zip(sources, requests)), own_work_millis


@contextlib.contextmanager
def on_cores(cores):
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def run_for_real(scenario, log_pattern=LOG_PATTERN):
    """Takes a scenario that is written out."""
    server_core, *caller_cores = sorted(os.sched_getaffinity(0))
    assert caller_cores, "The server and its callers need a core each."
    with tempfile.TemporaryDirectory() as folder:
        # The optimising compiler would take the server's one core in the middle of a run.
        command = ["java", "-XX:TieredStopAtLevel=1", "RealService", folder, log_pattern]
        with on_cores({server_core}):
            pipe = subprocess.PIPE
            service = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        with service, on_cores(caller_cores):
            print(json.dumps(scenario), file=service.stdin, flush=True)
            sources, own_work_millis = asyncio.run(drive(service, scenario["sources"]))
        return Recording(sources, own_work_millis, Path(folder, "access.log").read_text())
