"""Past each limit comes a clear refusal, and other clients carry on.

tests/stress has the same limits at full size.
"""

import itertools
import resource

import pytest

from building import op, step
from harness import SHORT_LIMIT_SECONDS, wait_until
from probe import MIB, STREAM, Probe, Wire, message, submits
from simulating import listed

CONFIG = {"corePoolSize": 1}
HEALTH = message("GET", "/healthz")
EXPORT = message("GET", "/executors/large/commands")
TOKENS = {"STEPPOOL_TOKEN": "full", "STEPPOOL_READ_TOKEN": "read"}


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
    with Probe(start_server("--idle-ttl", SHORT_LIMIT_SECONDS, *store_flags)) as probe:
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
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS)) as probe:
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


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer read"}, {"Origin": "https://site.example"}]
)
def test_refused_requests_take_no_simulation_slot(start_server, headers):
    server = start_server("--http-threads", 1, env=TOKENS)
    unfinished = message("POST", "/simulations", b"{", {"Content-Length": 99} | headers)
    wires = [Wire(server).send(unfinished) for _ in range(40)]
    client = server.client(token="full")
    wait_until(lambda: "\nsteppool_connections 41\n" in client.get("/metrics").text)
    assert "\nsteppool_simulations 0\n" in client.get("/metrics").text
    client.post("/simulations", {"pool": CONFIG, "workload": listed((0, 1))}).ok()
    for wire in wires:
        wire.close()


def stall_until_refused(probe, request):
    """Returns the first refusal. Each reply before it is left unread."""
    for _ in range(200):
        wire = probe.wire(request, narrow=True)
        status, headers = wire.head()
        if status != 200:
            return wire.file.read(int(headers["Content-Length"])).decode()
    raise AssertionError("no reply was refused")


def test_stalled_readers_leave_room_for_everyone_else(start_server):
    with Probe(start_server("--max-memory", "16M", "--timeout", 3600)) as probe:
        probe.client().create("large", commands=submits(3000, 100))
        idle = [probe.wire() for _ in range(64)]
        probe.wait_for(connections=len(idle) + 2)
        assert "yet to read" in stall_until_refused(probe, EXPORT)
        probe.ask("GET", "/healthz").ok()
        probe.ask("PUT", "/executors/new", CONFIG | {"commands": submits(100)}).ok(201)
        probe.ask("GET", "/executors/large/tasks?limit=100").ok()
        probe.ask("DELETE", "/executors/new").ok(204)


def test_stalled_long_polls_leave_room_for_new_connections(start_server):
    with Probe(start_server("--max-memory", "16M", "--timeout", 3600)) as probe:
        probe.client().create("large", commands=submits(3000, 100))
        idle = [probe.wire() for _ in range(64)]
        probe.wait_for(connections=len(idle) + 2)
        poll = message("GET", "/executors/large/events?waitMillis=9&limit=3000")
        assert "no memory for this reply" in stall_until_refused(probe, poll)
        for wire in [probe.wire(HEALTH) for _ in range(20)]:
            wire.reply().ok()
        probe.ask("GET", "/executors/large/tasks?limit=100").ok()


def test_with_no_descriptor_left_a_client_is_refused_and_does_not_hang(start_server):
    with Probe(start_server()) as probe:
        limits = resource.prlimit(probe.server.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(probe.server.pid, resource.RLIMIT_NOFILE, (probe.open_files(), limits[1]))
        replies = [probe.wire(HEALTH).reply() for _ in range(10)]
        assert "open files" in replies[-1].problem(503, "BUSY")
        resource.prlimit(probe.server.pid, resource.RLIMIT_NOFILE, limits)
        probe.ask("GET", "/healthz").ok()


@pytest.mark.parametrize("way", ["shutdown", "shutdown-now", "batch"])
def test_an_executor_at_its_memory_limit_can_be_ended(start_server, store_flags, way):
    pool = start_server("--max-memory", "4M", *store_flags).client().create("a", model="JDK")
    for count in 1000, 100, 10, 1:
        batch = {"commands": [op("submitTask", durationSteps=1)] * count}
        while (reply := pool.post("/commands", batch)).status == 200:
            pass
        reply.problem(507, "OUT_OF_CAPACITY")
    if way == "batch":
        pool.batch(op("shutdownNow"), step())
    else:
        pool.post(f"/{way}").ok()
        pool.step(until="TERMINATED")
    assert pool.get("/termination").ok() == {"result": True}
