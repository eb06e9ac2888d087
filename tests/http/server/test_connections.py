"""HTTP as clients really speak it, and clients that break off."""

import gzip
import json
import signal
import socket

import pytest

from harness import Server, wait_until
from probe import MIB, STREAM, Probe, http_library_version, message, submits

pytestmark = pytest.mark.private_server

CONFIG = b'{"corePoolSize":1}'
CHUNKED = {"Transfer-Encoding": "chunked", "Content-Length": None}
HEALTH = message("GET", "/healthz")
STEP = message("POST", "/executors/pool/step", {"steps": 1})
POLL = message("GET", "/executors/pool/events?waitMillis=60000")
WATCH = message("GET", "/executors/pool/events", headers=STREAM)
LARGE_BATCH = message("POST", "/executors/pool/commands", {"commands": submits(3000, 100)})


# No time-out comes to the rescue here, so whatever is freed was noticed.
@pytest.fixture(scope="module")
def shared_probe():
    with Server("--timeout", 3600, "--http-threads", 1, "--access-log") as server:
        yield Probe(server)


@pytest.fixture
def probe(shared_probe):
    with shared_probe:
        shared_probe.ask("PUT", "/executors/pool", CONFIG).ok(201)
        yield shared_probe


def chunks(*pieces):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (*pieces, b""))


def version(probe):
    return probe.ask("GET", "/executors/pool").ok()["version"]


@pytest.mark.parametrize("count", [128, 256])
def test_requests_that_all_arrive_at_once_are_answered(probe, count):
    wires = [probe.wire() for _ in range(count)]
    probe.wait_for(connections=count + 1)
    for _ in range(3):
        probe.server.process.send_signal(signal.SIGSTOP)
        try:
            for wire in wires:
                wire.send(STEP)
        finally:
            probe.server.process.send_signal(signal.SIGCONT)
        assert len({wire.reply().ok()["version"] for wire in wires}) == count


def test_a_request_may_come_a_byte_at_a_time(probe):
    wire = probe.wire()
    for byte in message("POST", "/executors", chunks(CONFIG[:5], CONFIG[5:]), CHUNKED):
        wire.send(bytes([byte]))
    wire.reply().ok(201)


def test_a_chunked_body_keeps_the_connection(probe):
    body = json.dumps({"commands": submits(2000)}).encode()
    pieces = [body[at : at + 999] for at in range(0, len(body), 999)]
    wire = probe.wire(message("POST", "/executors/pool/commands", chunks(*pieces), CHUNKED))
    assert wire.reply().ok()["version"] == 2000
    wire.send(HEALTH).reply().ok()


@pytest.mark.parametrize("headers", [None, CHUNKED], ids=["declared", "chunked"])
def test_the_body_limit_is_exact(probe, headers):
    for size, status in (16 * MIB, 201), (16 * MIB + 1, 413):
        body = CONFIG.ljust(size)
        reply = probe.ask("POST", "/executors", chunks(body) if headers else body, headers)
        assert reply.status == status, reply
    assert "16 MiB" in reply.problem(413, "TOO_LARGE")


def test_expect_gets_a_go_ahead(probe):
    headers = {"Expect": "100-continue", "Content-Length": len(CONFIG)}
    wire = probe.wire(message("POST", "/executors", headers=headers))
    assert wire.head()[0] == 100
    wire.send(CONFIG).reply().ok(201)


@pytest.mark.parametrize("path, length, status", [("/executors", 17 * MIB, 413), ("/no", 9, 404)])
def test_expect_gets_a_refusal_in_place_of_a_go_ahead(probe, path, length, status):
    headers = {"Expect": "100-continue", "Content-Length": length}
    assert probe.ask("POST", path, headers=headers).status == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Transfer-Encoding": "gzip", "Content-Length": None},
        {"Transfer-Encoding": "gzip, chunked", "Content-Length": None},
        {"Content-Encoding": "gzip"},
    ],
)
def test_a_compressed_body_is_refused(probe, headers):
    reply = probe.ask("POST", "/executors", gzip.compress(CONFIG), headers)
    if "Transfer-Encoding" in headers and http_library_version() >= (1, 0):
        assert reply.status == 400  # from the library itself
    else:
        assert "uncompressed" in reply.problem(400, "MALFORMED")


@pytest.mark.parametrize(
    "headers",
    [
        {"Transfer-Encoding": "chunked", "Content-Length": 5},
        {"Content-Length": 0, "content-length": 5},
    ],
)
def test_a_body_with_two_lengths_is_refused_and_nothing_after_it_runs(probe, headers):
    wire = probe.wire(message("POST", "/executors/pool/step", chunks() + STEP, headers))
    assert "length" in wire.reply().problem(400, "MALFORMED")
    assert wire.rest() == b"" and version(probe) == 0


@pytest.mark.parametrize(
    "data",
    [b"\r\n", b"GET\r\n\r\n", b"GET  HTTP/1.1\r\n\r\n", b"GET /\r\n\r\n", b"\x16\x03\x01\x00\n\n"]
    + [b"OPTIONS * HTTP/1.1\r\n\r\n", b"GET ? HTTP/1.1\r\n\r\n", b"GET /no HTTP/1.1\r\nX\r\n\r\n"],
)
def test_what_is_hardly_a_request_does_no_harm(probe, data):
    answer = probe.wire(data).half_close().rest()
    assert answer[:10] in (b"", b"HTTP/1.1 4", b"HTTP/1.1 5") and version(probe) == 0


@pytest.mark.parametrize(
    "data, status",
    [
        (message("POST", "/executors/pool/step", headers={"Content-Length": "-1"}), 400),
        (message("POST", "/executors/pool/step", headers={"Content-Length": "9" * 30}), 413),
        (message("POST", "/executors/pool/step", b"zz\r\n{}\r\n0\r\n\r\n", CHUNKED), 400),
        (message("POST", "/executors/pool/step", headers={"X-Long": "x" * 40_000}), 431),
        (message("POST", "/executors/pool/step?" + "x" * 40_000), 414),
        (message("POST", "/executors/pool/step", version="2.0"), 505),
    ],
    ids=["negative", "vast", "chunk", "header", "target", "version"],
)
def test_broken_http_is_refused(probe, data, status):
    assert probe.wire(data).head()[0] == status
    assert version(probe) == 0


@pytest.mark.parametrize(
    "path", ["pool%00", "pool%00x", "pool%2Fstate", "pool/../pool", "%", "%ff"]
)
def test_escapes_neither_cut_nor_split_a_name(probe, path):
    probe.ask("GET", f"/executors/{path}").problem(404, "NOT_FOUND")
    assert probe.ask("DELETE", f"/executors/{path}").status == 404
    assert probe.ask("GET", "/executors/%70oo%6C").ok()["id"] == "pool"


def test_pipelined_requests_are_answered_in_order(probe):
    refused = message("POST", "/nowhere", CONFIG)
    brief_poll = message("GET", "/executors/pool/termination?waitMillis=1")
    wire = probe.wire((STEP + refused + brief_poll + message("GET", "/executors")) * 50)
    for step in range(1, 51):
        assert wire.reply().ok()["step"] == step
        wire.reply().problem(404, "NOT_FOUND")
        assert wire.reply().ok() == {"result": False}
        assert wire.reply().ok()["executors"][0]["step"] == step


def test_http_1_0_needs_no_host_and_ends_by_closing(probe):
    wire = probe.wire(b"GET /executors/pool HTTP/1.0\r\n\r\n")
    assert wire.reply().ok()["id"] == "pool" and wire.rest() == b""
    wire = probe.wire(message("GET", "/executors/pool/events", headers=STREAM, version="1.0"))
    assert "Transfer-Encoding" not in wire.head()[1]
    probe.ask("DELETE", "/executors/pool").ok(204)
    assert wire.rest().startswith(b"event: version\n")


def test_head_on_a_stream_sends_no_body_and_keeps_the_connection(probe):
    wire = probe.wire(message("HEAD", "/executors/pool/events", headers=STREAM) + HEALTH)
    status, headers = wire.head()
    assert (status, headers.get_content_type()) == (200, "text/event-stream")
    wire.reply().ok()
    assert probe.gauges()["waiters"] == 0


@pytest.mark.parametrize("data", [STEP, LARGE_BATCH], ids=["small", "large"])
def test_a_client_that_half_closes_gets_its_replies(probe, data):
    wire = probe.wire(data + STEP).half_close()
    assert wire.reply().ok()["version"] + 1 == wire.reply().ok()["version"]
    assert wire.rest() == b""


UNFINISHED = {
    "silent": b"",
    "in the first line": STEP[:10],
    "in the headers": STEP[:40],
    "in the body": STEP[:-1],
    "in a large body": LARGE_BATCH[:-1],
    "in a chunk": message("POST", "/executors/pool/step", chunks(b"{}")[:-3], CHUNKED),
    "in a refused body": message("POST", "/nowhere", b"{", {"Content-Length": MIB}),
    "after a reply": HEALTH,
    "in a long poll": POLL,
    "behind a long poll": POLL + POLL,
    "in a stream": WATCH,
}


@pytest.mark.parametrize("leave", ["close", "reset", "half_close"])
@pytest.mark.parametrize("stage", UNFINISHED)
def test_a_client_that_vanishes_is_let_go(probe, stage, leave):
    probe.wait_for(connections=1)
    files = probe.open_files()
    # One client leaves when the server has had time to read, and one in the same packet.
    late, early = probe.wire(UNFINISHED[stage]), probe.wire()
    early.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_CORK, 1)
    getattr(early.send(UNFINISHED[stage]), leave)()
    assert version(probe) == 0
    getattr(late, leave)()
    probe.wait_for(connections=1, waiters=0)
    wait_until(lambda: probe.open_files() <= files)
    assert version(probe) == 0


@pytest.mark.parametrize("leave", ["close", "reset"])
def test_a_batch_whose_client_vanishes_runs_whole_or_not_at_all(probe, leave):
    getattr(probe.wire(LARGE_BATCH), leave)()
    probe.wait_for(connections=1)
    assert version(probe) in (0, 3000)


@pytest.mark.parametrize("leave", ["close", "reset"])
def test_a_client_that_vanishes_in_a_long_reply_is_let_go(probe, leave):
    probe.wire(LARGE_BATCH).reply().ok()
    for data in message("GET", "/executors/pool/state") * 20, WATCH:
        wire = probe.wire(data, narrow=True)
        assert wire.head()[0] == 200
        getattr(wire, leave)()
    probe.wait_for(connections=2, waiters=0)
