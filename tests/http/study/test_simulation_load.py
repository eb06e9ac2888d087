"""What simulations take from the server: memory and threads, also when a client leaves."""

import json

import pytest
from probe import MIB, Probe, message
from simulating import STREAM, as_trace, messages, one_run, poisson

from harness import wait_until

# A billion tasks, of which a test waits for few.
HUGE = {"pool": {"corePoolSize": list(range(16, 116))}, "workload": poisson(10**7, 288, 50)}
SMALL = {"pool": {"corePoolSize": 2}, "workload": poisson(100, 10, 5)}


@pytest.fixture
def probe(start_server):
    with Probe(start_server("--max-memory", "32M")) as watcher:
        yield watcher
        assert watcher.ask("POST", "/simulations", SMALL).status == 200


def start_huge(probe, headers=None):
    wire = probe.wire(message("POST", "/simulations", HUGE, headers))
    wait_until(lambda: probe.gauges()["memory_bytes"] > probe.base_memory + MIB // 4)
    return wire


def next_fraction(wire):
    line = next(line for line in wire.file if line.startswith(b"data: "))
    return json.loads(line.removeprefix(b"data: "))["fraction"]


def cpu_seconds(probe):
    with open(f"/proc/{probe.server.pid}/stat") as stat:
        return sum(map(int, stat.read().split()[13:15])) / 100


@pytest.mark.parametrize("headers", [None, STREAM], ids=["waiting", "streaming"])
@pytest.mark.parametrize("leave", ["close", "reset"])
def test_work_stops_when_the_client_leaves(probe, headers, leave):
    getattr(start_huge(probe, headers), leave)()
    probe.wait_for(simulations=0, memory_bytes=probe.base_memory)
    assert cpu_seconds(probe) < 20  # all of it would take minutes


def test_a_client_may_leave_in_the_middle_of_a_trace(probe):
    start = as_trace(*[(0, 1)] * 600_000).encode()
    headers = {"Content-Length": len(start) + 1}
    wire = probe.wire(message("POST", "/simulations?corePoolSize=1", start, headers))
    wait_until(lambda: probe.gauges()["memory_bytes"] > probe.base_memory + 4 * MIB)
    wire.close()
    probe.wait_for(simulations=0, memory_bytes=probe.base_memory)


def test_a_huge_sweep_reports_progress_and_holds_up_nothing_else(probe):
    wire = start_huge(probe, STREAM)
    assert wire.head()[0] == 200
    wait_until(lambda: next_fraction(wire) > 0)
    client = probe.client()
    assert client.post("/simulations", SMALL).ok()["runs"][0]["completed"] == 100
    assert client.create("live", model="JDK").submit("t")["result"] == "STARTED:worker-1"
    assert next_fraction(wire) < 1 and probe.gauges()["simulations"] >= 1


def test_too_many_at_once_are_refused_until_one_leaves(probe):
    unfinished = message("POST", "/sizing", b"{", {"Content-Length": 2})
    wires = [probe.wire(unfinished) for _ in range(32)]
    probe.wait_for(simulations=32)
    reply = probe.ask("POST", "/simulations", SMALL)
    assert "32 simulations" in reply.problem(503, "BUSY") and reply.headers["Retry-After"]
    wires[0].close()
    probe.wait_for(simulations=31)


def test_a_generated_workload_needs_memory_only_for_its_queue(probe):
    client = probe.client()
    assert one_run(client, poisson(2_000_000, 10, 50), corePoolSize=2)["completed"] == 2_000_000
    backlog = {"pool": {"corePoolSize": 1}, "workload": poisson(10**7, 1000, 50)}
    client.post("/simulations", backlog).problem(507, "OUT_OF_CAPACITY")
    *_, (event, data) = messages(client.post("/simulations", backlog, STREAM), "SimulationReply")
    assert (event, data["code"]) == ("error", "OUT_OF_CAPACITY")


def test_traces_and_timelines_count_against_the_memory_limit(probe):
    client = probe.client()
    trace = "start_ms,duration_ms\n" + "0,1\n" * 2_000_000
    client.post("/simulations", trace, corePoolSize=1).problem(507, "OUT_OF_CAPACITY")
    wide = SMALL | {"loadFactor": [1] * 1000}
    client.post("/simulations", wide, series=2000).problem(507, "OUT_OF_CAPACITY")


def test_a_stopping_server_goes_on_with_the_simulation_under_way(start_server):
    probe = Probe(start_server())
    wire = start_huge(probe, STREAM)
    probe.begin_drain()
    while wire.has_news():  # what was sent before the signal proves nothing
        assert wire.socket.recv(MIB)
    first = next_fraction(wire)
    wait_until(lambda: next_fraction(wire) > first)
    wire.close()
    assert probe.server.wait() == 0 and "cutting off" not in probe.server.log


def test_a_stopping_server_sends_the_result_of_a_simulation_that_it_took(start_server):
    """The last byte comes after the signal, so the work cannot end before it."""
    probe = Probe(start_server())
    body = SMALL | {"workload": poisson(100_000, 10, 5)}
    request = message("POST", "/simulations", body, STREAM)
    wire = probe.wire(request[:-1])
    probe.wait_for(simulations=1)
    probe.begin_drain()
    assert wire.send(request[-1:]).head()[0] == 200
    assert b'"completed":100000,' in wire.rest()
    assert probe.server.wait() == 0 and "cutting off" not in probe.server.log
