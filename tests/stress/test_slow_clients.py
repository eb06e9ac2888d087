"""Time limits that take some seconds to show."""

import signal
import time

import pytest

from harness import SHORT_LIMIT_SECONDS, wait_until
from probe import STREAM, Probe, message, submits

STATE = message("GET", "/executors/pool/state")
WATCH = message("GET", "/executors/pool/events", headers=STREAM)


def create_large_pool(probe):
    """Its state and its events are each more than the sockets' buffers take."""
    return probe.client().create("pool", commands=submits(50_000, 100))


def test_readers_that_stop_are_dropped(start_server):
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS)) as probe:
        create_large_pool(probe).client.close()
        stopped = [probe.wire(request, narrow=True) for request in (STATE, WATCH) * 3]
        assert all(wire.head()[0] == 200 for wire in stopped)
        probe.ask("POST", "/executors/pool/step").ok()
        probe.wait_for(connections=1, waiters=0)


def test_a_slow_but_steady_reader_gets_everything(start_server):
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS)) as probe:
        create_large_pool(probe)
        wire = probe.wire(STATE, narrow=True)
        left = int(wire.head()[1]["Content-Length"])
        for _ in range(200):
            left -= len(wire.file.read(8000))
            time.sleep(0.05)
        assert len(wire.file.read(left)) == left


@pytest.mark.parametrize("memory, status", [("64M", 201), ("1M", 507)])
def test_a_slow_but_steady_sender_gets_its_answer(start_server, memory, status):
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS, "--max-memory", memory)) as probe:
        request = message("POST", "/executors", b'{"corePoolSize":1}'.ljust(2_000_000))
        wire = probe.wire()
        for start in range(0, len(request), 10_000):
            wire.send(request[start : start + 10_000])
            time.sleep(0.05)
        assert wire.reply().status == status


def test_an_endless_body_is_cut_off(start_server):
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS)) as probe:
        wire = probe.wire(message("POST", "/executors", headers={"Transfer-Encoding": "chunked"}))
        chunk = b"100000\r\n" + b" " * 0x100000 + b"\r\n"
        wait_until(lambda: wire.offer(chunk) or wire.has_news())
        probe.wait_for(connections=1, memory_bytes=probe.base_memory)


def test_a_quiet_stream_outlives_the_time_limit_and_gets_heartbeats(start_server):
    with Probe(start_server("--timeout", SHORT_LIMIT_SECONDS)) as probe:
        probe.client().create("pool")
        assert any(line == b": heartbeat\n" for line in probe.wire(WATCH).file)


def test_stalled_clients_cannot_keep_the_server_from_exiting(start_server):
    probe = Probe(start_server("--timeout", 3600))
    create_large_pool(probe)
    sender = message("POST", "/executors", headers={"Content-Length": 9, "Expect": "100-continue"})
    for request in STATE, WATCH, sender:
        probe.wire(request, narrow=True).head()
    assert probe.server.kill(signal.SIGTERM) == 0
    assert "cutting off" in probe.server.log
