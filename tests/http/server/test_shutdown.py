"""SIGTERM and SIGINT: what is in flight is answered, what is new is refused, and the exit is 0."""

import signal

import pytest

from harness import wait_until
from probe import Probe, message, submits

STEP = message("POST", "/executors/pool/step", {"steps": 7}, {"Expect": "100-continue"})


def begin_step(probe):
    """A request that is in flight until it gets its last byte."""
    body_start = STEP.index(b"{")  # a client that has begun its body may get no go-ahead
    wire = probe.wire(STEP[:body_start])
    assert wire.head()[0] == 100
    return wire.send(STEP[body_start:-1])


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT])
def test_idle_connections_do_not_delay_the_exit(start_server, signal_number):
    probe = Probe(start_server())
    wires = [probe.wire(), probe.wire(b"GET /heal")]
    probe.wait_for(connections=3)
    assert probe.server.kill(signal_number) == 0
    assert [wire.rest() for wire in wires] == [b"", b""]
    assert "cutting off" not in probe.server.log


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT])
def test_a_request_in_flight_is_answered_and_kept(start_server, tmp_path, signal_number):
    probe = Probe(start_server("--data", tmp_path / "pools.db"))
    pool = probe.client().create("pool")
    in_flight = begin_step(probe)
    probe.begin_drain(signal_number)
    for refused in pool.post("/step"), probe.ask("GET", "/healthz"):
        assert "shutting down" in refused.problem(503, "BUSY")
        assert (refused.headers["Retry-After"], refused.headers["Connection"]) == ("1", "close")
    assert in_flight.send(STEP[-1:]).reply().ok()["step"] == 7
    assert probe.server.wait() == 0
    restarted = start_server("--data", tmp_path / "pools.db")
    assert restarted.client().get("/executors/pool").ok()["step"] == 7


def test_long_polls_are_answered_and_streams_end(start_server):
    probe = Probe(start_server("--http-threads", 3))
    pool = probe.client().create("pool")
    polls = [pool.begin_get("/events", waitMillis=60_000) for _ in range(25)]
    awaits = [pool.begin_get("/termination", waitMillis=60_000) for _ in range(25)]
    streams = [pool.stream() for _ in range(25)]
    probe.wait_for(waiters=75)
    probe.begin_drain()
    assert [poll.receive().ok() for poll in polls] == [{"events": [], "next": 0}] * 25
    assert all("shutting down" in wait.receive().problem(503, "BUSY") for wait in awaits)
    for stream in streams:
        assert b"event: deleted" not in stream.response.read()  # raises if the body was cut
    assert probe.server.wait() == 0
    assert "cutting off" not in probe.server.log


def test_a_large_reply_is_sent_to_its_end(start_server):
    probe = Probe(start_server())
    probe.ask("PUT", "/executors/pool", {"corePoolSize": 1, "commands": submits(5000, 100)})
    reader = probe.wire(message("GET", "/executors/pool/state"), narrow=True)
    wait_until(reader.has_news)
    probe.begin_drain()
    assert len(reader.reply().ok()["queue"]) == 5000
    assert probe.server.wait() == 0


def test_a_second_signal_stops_the_waiting(start_server):
    probe = Probe(start_server())
    probe.client().create("pool")
    in_flight = begin_step(probe)
    probe.begin_drain()
    assert probe.server.kill(signal.SIGINT) == 0
    assert in_flight.rest() == b"" and "cutting off 1 requests" in probe.server.log
