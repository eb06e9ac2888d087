"""Past each limit comes a clear refusal, and other clients carry on.

tests/stress has the same limits at full size.
"""

import itertools
import resource

import pytest

from harness import wait_until
from probe import MIB, STREAM, Probe, message, submits

CONFIG = {"corePoolSize": 1}
HEALTH = message("GET", "/healthz")


@pytest.fixture(params=["memory", "sqlite"])
def store_flags(request, tmp_path):
    return ("--data", tmp_path / "pools.db") if request.param == "sqlite" else ()


def test_max_executors(start_server, store_flags):
    with Probe(start_server("--max-executors", 3, "--http-threads", 3, *store_flags)) as probe:
        racers = [probe.wire(message("POST", "/executors", CONFIG)) for _ in range(20)]
        created = [wire for wire in racers if wire.reply().status == 201]
        client = probe.client()
        assert 1 <= len(created) == len(client.get("/executors").ok()["executors"]) <= 3
        probe.delete_executors()
        first, *_ = [client.create(name) for name in "abc"]
        refused = client.put("/executors/d", CONFIG)
        assert "--max-executors" in refused.problem(507, "OUT_OF_CAPACITY")
        first.step()
        first.delete().ok(204)
        client.create("d")


def test_idle_ttl_spares_what_is_read_or_watched(start_server, store_flags):
    with Probe(start_server("--idle-ttl", 1, *store_flags)) as probe:
        client = probe.client()
        watched = client.create("watched")
        with watched.stream():
            read = client.create("read")
            client.create("unused")

            def listed():
                read.summary()
                return [summary["id"] for summary in client.get("/executors").ok()["executors"]]

            wait_until(lambda: "unused" not in listed())
            assert listed() == ["read", "watched"]
        client.get("/executors/unused").problem(404, "NOT_FOUND")


def test_one_executor_may_take_a_quarter_of_the_memory(start_server):
    with Probe(start_server("--max-memory", "8M")) as probe:
        client = probe.client()
        pool = client.create("pool")
        batch = {"commands": [{"op": "submitTask", "durationSteps": 1}] * 1000}
        version = 0
        while (reply := probe.ask("POST", "/executors/pool/commands", batch)).status == 200:
            version += 1000
        assert "a quarter" in reply.problem(507, "OUT_OF_CAPACITY")
        assert pool.summary()["version"] == version > 0
        assert probe.gauges()["memory_bytes"] - probe.base_memory < 2.1 * MIB
        client.create("other").submit()


def test_reads_and_deletes_work_when_memory_is_spent(start_server):
    with Probe(start_server("--max-memory", "1M")) as probe:
        wire, client = probe.wire(), probe.client()
        pool = client.create("first", commands=submits(100))
        for number in itertools.count():
            reply = wire.send(message("PUT", f"/executors/x{number}", CONFIG)).reply()
            if reply.status != 201:
                break
        assert "--max-memory" in reply.problem(507, "OUT_OF_CAPACITY")
        assert probe.gauges()["memory_bytes"] <= MIB
        assert len(pool.state()["queue"]) == 100
        assert client.delete("/executors", prefix="x").ok() == {"deleted": number}
        client.create("again")


def test_a_body_that_swells_when_parsed_is_refused(start_server):
    with Probe(start_server("--max-memory", "16M")) as probe:
        reply = probe.ask("POST", "/executors", b"[" + b"{}," * 300_000 + b"{}]")
        reply.problem(507, "OUT_OF_CAPACITY")
        probe.ask("POST", "/executors", b"[" * 100_000).problem(400, "MALFORMED")
        probe.ask("POST", "/executors", CONFIG).ok(201)


def test_max_connections(start_server):
    with Probe(start_server("--max-connections", 3)) as probe:
        admitted = []

        def admit():
            wire = probe.wire(HEALTH)
            admitted.extend([wire] if wire.reply().status == 200 else [])
            return len(admitted) == 3

        wait_until(admit)
        for wire in [probe.wire(message("POST", "/executors", CONFIG)) for _ in range(100)]:
            reply = wire.reply()
            assert "--max-connections" in reply.problem(503, "BUSY")
            assert reply.headers["Retry-After"] == "1"
        assert admitted[0].send(message("GET", "/executors")).reply().ok()["executors"] == []
        admitted.pop().close()
        wait_until(admit)


def test_the_limit_on_open_files_lowers_max_connections(start_server):
    def restrict():
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

    with Probe(start_server("--http-threads", 1, preexec_fn=restrict)) as probe:
        assert "allows only 50 connections" in probe.server.log
        statuses = []
        for wire in [probe.wire(HEALTH) for _ in range(120)]:
            statuses.append(wire.reply().status)
            if statuses[-1] == 503:
                wire.close()
        assert set(statuses) == {200, 503} and statuses.count(200) <= 50


def test_max_waiters(start_server):
    with Probe(start_server("--max-waiters", 2)) as probe:
        pool = probe.client().create("pool")
        poll, stream = pool.begin_get("/events", waitMillis=60_000), pool.stream()
        probe.wait_for(waiters=2)
        for reply in pool.get("/termination", waitMillis=9), pool.get("/events", headers=STREAM):
            assert "--max-waiters" in reply.problem(503, "BUSY")
        assert pool.events() == []
        pool.submit()
        assert poll.receive().ok()["next"] == 1
        probe.wait_for(waiters=1)
        assert pool.get("/termination", waitMillis=1).ok() == {"result": False}
        stream.close()


def test_slow_senders_are_dropped_but_not_those_who_wait(start_server):
    with Probe(start_server("--timeout", 1)) as probe:
        probe.ask("PUT", "/executors/pool", CONFIG).ok(201)
        poll = probe.wire(message("GET", "/executors/pool/events?waitMillis=60000"))
        stream = probe.wire(message("GET", "/executors/pool/events", headers=STREAM))
        probe.wait_for(waiters=2)
        in_headers = b"POST /executors/pool/step HTTP/1.1\r\nX-Slow: "
        in_body = message("POST", "/executors/pool/step", b"{", {"Content-Length": 60_000})
        in_refused_body = message("POST", "/nowhere", b"{", {"Content-Length": 60_000})
        silent = [probe.wire(data) for data in (b"", HEALTH, in_headers, in_body)]
        trickling = [probe.wire(data) for data in (in_headers, in_body, in_refused_body)]

        def are_dropped():
            for wire in trickling:
                wire.offer(b" ")
            return all(wire.has_news() for wire in trickling)

        wait_until(are_dropped)
        assert [wire.rest()[:12] for wire in silent] == [b"", b"HTTP/1.1 200", b"", b""]
        probe.wait_for(connections=3, waiters=2)
        probe.ask("POST", "/executors/pool/tasks", {"durationSteps": 1}).ok()
        assert poll.reply().ok()["events"][0]["step"] == 0
        assert any(b"QUEUED" in line for line in stream.file)


def test_a_command_that_finds_no_memory_leaves_none_taken(start_server):
    pool = start_server("--max-memory", "8M").client().create("a", model="JDK", corePoolSize=10_000)
    pool.post("/prestart").problem(507, "OUT_OF_CAPACITY")
    assert pool.submit("t")["result"] == "STARTED:worker-1"
