"""Many waiters, long histories and heavy requests, none of which may hold up anyone else."""

import itertools
import json
import time
from pathlib import Path

import pytest

from probe import IS_SANITIZED, MIB, STREAM, Probe, message, submits

WAITERS = 5000
MILLION = 1_000_000
BATCH = 50_000


def cpu_seconds(probe):
    threads = Path(f"/proc/{probe.server.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def run_a_million_tasks(probe):
    probe.ask("PUT", "/executors/large", {"model": "JDK", "corePoolSize": 16}).ok(201)
    commands = [{"op": "submitTask", "durationSteps": 3}] * BATCH
    batch = json.dumps({"commands": commands}).encode()
    for _ in range(MILLION // BATCH):
        assert probe.ask("POST", "/executors/large/commands", batch).status == 200
        assert probe.ask("POST", "/executors/large/step", {"until": "IDLE"}).status == 200
    assert probe.ask("GET", "/executors/large").ok()["stats"]["completed"] == MILLION


def overtakers(probe, request, status=200):
    """How many steps of another executor are answered, one by one, before this request is.

    A server that did the heavy work on its one HTTP thread would let one through at most.
    """
    small = probe.wire(message("POST", "/executors", {"corePoolSize": 1}))
    step = message("POST", small.reply().headers["Location"] + "/step")
    heavy = probe.wire(request)
    count = 0
    while not heavy.has_news():
        small.send(step).reply().ok()
        count += 1
    assert heavy.reply().status == status
    return count


def test_idle_waiters_cost_no_thread_and_no_cpu_and_all_wake(start_server, store_flags, report):
    with Probe(start_server(*store_flags)) as probe:
        pool = probe.client().create("pool")
        threads, resident = probe.status("Threads"), probe.status("VmRSS")
        poll = message("GET", "/executors/pool/events?waitMillis=60000")
        polls = [probe.wire(poll) for _ in range(WAITERS // 2)]
        watch = message("GET", "/executors/pool/events", headers=STREAM)
        streams = [probe.wire(watch) for _ in range(WAITERS // 2)]
        probe.wait_for(waiters=WAITERS)
        assert all(stream.head()[0] == 200 for stream in streams)
        assert probe.status("Threads") == threads

        start = cpu_seconds(probe)
        time.sleep(2)
        idle = cpu_seconds(probe) - start
        pool.submit("news")
        assert all(poll.reply().ok()["events"][0]["taskId"] == "news" for poll in polls)
        assert all(any(b'"news"' in line for line in stream.file) for stream in streams)
        waking = cpu_seconds(probe) - start - idle
        each = (probe.status("VmRSS") - resident) // WAITERS
        report(
            f"CPU {idle * 1000:.2f} ms in 2 s idle, {waking * 1000:.0f} ms to wake; {each} B each"
        )
        assert idle < 0.1 * 2


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer has a heap of its own")
def test_a_finished_task_takes_at_most_256_bytes(start_server, store_flags, report):
    with Probe(start_server(*store_flags)) as probe:
        at_rest = probe.status("VmRSS")
        run_a_million_tasks(probe)
        each = (probe.status("VmRSS") - at_rest) / MILLION
        report(f"{each:.0f} B resident, {probe.gauges()['memory_bytes'] / MILLION:.0f} B counted")
        assert each <= 256


def test_replaying_a_million_commands_holds_up_no_other_executor(start_server, tmp_path, report):
    flags = "--http-threads", 1, "--data", tmp_path / "pools.db"
    with start_server(*flags) as first:
        run_a_million_tasks(Probe(first))
    with Probe(start_server(*flags)) as probe:
        loading = overtakers(probe, message("GET", "/executors/large"))
        past = message("GET", f"/executors/large/state?atVersion={MILLION}&queueLimit=1")
        recalling = max(overtakers(probe, past) for _ in range(5))
        report(f"{loading} requests overtook the load, and {recalling} a past state")
        assert loading >= 10 and recalling >= 10


def test_the_state_of_a_full_queue_holds_up_no_other_executor(start_server, report):
    with Probe(start_server("--http-threads", 1)) as probe:
        pool = probe.client().create("full")
        commands = submits(100_000, 100)
        pool.batch(*commands[:BATCH])
        pool.batch(*commands[BATCH:])
        assert pool.submit()["result"] == "REJECTED"
        count = max(overtakers(probe, message("GET", "/executors/full/state")) for _ in range(5))
        report(f"{count} requests overtook it")
        assert count >= 10


def test_a_batch_that_churns_threads_is_cut_short_and_undone(start_server, store_flags, report):
    with Probe(start_server("--http-threads", 1, *store_flags)) as probe:
        config = {"corePoolSize": 10_000, "keepAliveSteps": 1, "allowCoreThreadTimeOut": True}
        pool = probe.client().create("pool", model="JDK", **config)
        churn = [{"op": "prestartCoreThreads"}, {"op": "step", "steps": 2}]
        pool.batch(*churn)
        before, held = pool.state(), probe.gauges()["memory_bytes"]
        assert (before["stats"]["largestPoolSize"], before["threads"]) == (10_000, [])
        request = message("POST", "/executors/pool/commands", {"commands": churn * 5000})
        count = overtakers(probe, request, status=413)
        assert pool.state() == before
        report(f"{count} requests overtook it; peak RSS {probe.status('VmHWM') // MIB} MiB")
        assert probe.gauges()["memory_bytes"] < held + 8 * MIB
        assert count >= 10


# Joined in any order, the two halves of a pair give the same hash with that multiplier.
COLLIDING = {"times 31": ("Aa", "BB"), "times 33": ("Ez", "FY"), "sums": ("ad", "bc")}


@pytest.mark.parametrize("pair", COLLIDING)
def test_task_ids_that_collide_under_string_hashes(start_server, pair, report):
    endings = itertools.islice(itertools.product(COLLIDING[pair], repeat=16), BATCH)
    ids = ["".join(ending) for ending in endings]
    with Probe(start_server()) as probe:
        pool = probe.client().create("pool")
        start = cpu_seconds(probe)
        pool.batch(*({"op": "submitTask", "taskId": name, "durationSteps": 1} for name in ids))
        report(f"CPU {(cpu_seconds(probe) - start) * 1000:.0f} ms")
        for name in ids[::997]:
            again = pool.post("/tasks", {"taskId": name, "durationSteps": 1})
            again.problem(409, "DUPLICATE_TASK_ID", "taskId")
        pool.batch(*({"op": "cancelTask", "taskId": name} for name in ids[::2]))
        assert pool.state()["queue"] == ids[1::2]
        pool.get("/tasks/" + COLLIDING[pair][1] * 16).problem(404, "NOT_FOUND")
