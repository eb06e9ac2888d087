"""With a store, memory is only a cache, however much is stored or watched."""

import json

import pytest

from harness import Executor
from probe import MIB, Probe, submits
from simulating import listed

LIMIT_MIB = 8
POOLS = [f"pool{n}" for n in range(12)]
TASKS = 6000  # about a megabyte


@pytest.fixture
def start(start_server, tmp_path):
    def probe(*flags, limit_mib=LIMIT_MIB):
        limits = ("--max-memory", f"{limit_mib}M")
        return Probe(start_server("--data", tmp_path / "pools.db", *limits, *flags))

    return probe


def fill(client, name):
    pool = client.create(name)
    commands = submits(TASKS)
    for first in range(0, TASKS, 1000):
        reply = pool.post("/commands", {"commands": commands[first : first + 1000]})
        assert reply.status == 200, reply
    return pool


@pytest.mark.parametrize("flags", [(), ("--idle-ttl", 3600)])
def test_cached_executors_make_room_for_new_ones(start, flags):
    probe = start(*flags)
    pools = [fill(probe.client(), name) for name in POOLS]
    assert probe.gauges()["executors_loaded"] < len(POOLS)
    assert [pool.summary()["stats"]["queueSize"] for pool in pools] == [TASKS] * len(POOLS)


def test_watchers_do_not_pin_executors_and_still_wake(start):
    probe = start()
    client = probe.client()
    watched = []
    for name in POOLS:
        pool = fill(client, name)
        watched.append((pool, pool.begin_get("/events", after=TASKS, waitMillis=60_000)))
    probe.wait_for(waiters=len(POOLS))
    assert probe.gauges()["memory_bytes"] < LIMIT_MIB * MIB * 3 / 4
    for pool, poll in watched:
        pool.add_thread("a")
        assert [event["type"] for event in poll.receive().ok()["events"]] == ["THREAD_ADDED"]


def test_an_executor_larger_than_a_lowered_limit_can_be_read_and_shut_down(start):
    roomy = start(limit_mib=64)
    exported = roomy.client().create("large", commands=submits(20_000)).export()
    roomy.server.stop()
    large = Executor(start(limit_mib=1).client(), "large")
    assert large.summary()["stats"]["queueSize"] == 20_000
    assert large.export() == exported
    assert len(large.state(atVersion=19_000)["queue"]) == 19_000
    large.post("/shutdown-now").ok()
    assert large.summary()["stats"]["drained"] == 20_000


@pytest.mark.parametrize("path", ["/simulations", "/executors"])
def test_idle_executors_make_room_for_a_large_body(start, path):
    probe = start(limit_mib=16)
    client = probe.client()
    pools = [fill(client, name) for name in POOLS[:5]]
    body = {"corePoolSize": 1}
    if path == "/simulations":
        body = {"pool": body, "workload": listed((0, 1))}
    assert client.post(path, json.dumps(body).ljust(8 * MIB)).status in (200, 201)
    assert [pool.summary()["version"] for pool in pools] == [TASKS] * len(pools)


def test_a_refused_deletion_of_an_unloaded_executor_leaves_it_whole(start):
    first = start()
    etag = fill(first.client(), "pool").get().etag
    first.server.stop()
    probe = start()
    client = probe.client()
    client.delete("/executors/pool", headers={"If-Match": '"stale"'}).problem(
        412, "VERSION_MISMATCH"
    )
    assert probe.gauges()["executors_loaded"] == 0
    assert client.get("/executors/pool").etag == etag
    client.delete("/executors/pool", headers={"If-Match": etag}).ok(204)
    client.get("/executors/pool").problem(404, "NOT_FOUND")
