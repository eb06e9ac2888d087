"""For tests that treat a server roughly: raw connections, and its gauges and /proc figures."""

import contextlib
import http.client
import json
import os
import re
import select
import signal
import socket
import struct
import subprocess
from pathlib import Path

from harness import Client, Reply, wait_until
from harness.waiting import PATIENCE_SECONDS

MIB = 1 << 20
IS_SANITIZED = bool(os.environ.get("SANITIZER"))
STREAM = {"Accept": "text/event-stream"}


def http_library_version():
    """That of the libmicrohttpd which the build finds, as (major, minor)."""
    found = subprocess.check_output(["pkg-config", "--modversion", "libmicrohttpd"], text=True)
    return tuple(map(int, found.split(".")[:2]))


def message(method, target, body=b"", headers=None, version="1.1"):
    """A request's bytes. A header whose value is None is left out."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    fields = {"Host": "localhost", "Content-Length": len(body) or None} | (headers or {})
    lines = [f"{name}: {value}\r\n" for name, value in fields.items() if value is not None]
    return f"{method} {target} HTTP/{version}\r\n{''.join(lines)}\r\n".encode("latin-1") + body


def submits(count, name_length=1):
    """Commands that submit one-step tasks whose ids are at least that long."""
    return [
        {"op": "submitTask", "taskId": f"{n:0{name_length}}", "durationSteps": 1}
        for n in range(count)
    ]


class Wire:
    """A connection that sends any bytes. With `narrow`, a reply that is not read soon backs up."""

    def __init__(self, server, narrow=False):
        self.socket = socket.socket()
        self.socket.settimeout(PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if narrow:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.socket.connect((server.host, server.port))
        self.file = self.socket.makefile("rb")

    def send(self, data):
        self.socket.sendall(data)
        return self

    def offer(self, data):
        """Sends to a server that may have hung up."""
        with contextlib.suppress(ConnectionError):
            self.send(data)

    def head(self):
        """The status and headers of the next reply."""
        line = self.file.readline()
        assert line.startswith(b"HTTP/1."), line
        return int(line.split()[1]), http.client.parse_headers(self.file)

    def reply(self):
        status, headers = self.head()
        return Reply(status, headers, self.file.read(int(headers.get("Content-Length", 0))))

    def rest(self):
        """All that comes until the server closes the connection."""
        with contextlib.suppress(ConnectionResetError):
            return self.file.read()
        return b""

    def has_news(self, seconds=0):
        """Whether bytes or a hang-up have arrived on the socket, or do within that time."""
        poll = select.poll()
        poll.register(self.socket, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def half_close(self):
        self.socket.shutdown(socket.SHUT_WR)
        return self

    def close(self):
        self.file.close()
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()


class Probe:
    """Watches a fresh server. Leaving a `with` block checks that the test left nothing behind."""

    def __init__(self, server):
        self.server = server
        self._connections = []
        self.base_memory = self.gauges()["memory_bytes"]

    def wire(self, data=b"", **options):
        self._connections.append(Wire(self.server, **options))
        return self._connections[-1].send(data)

    def client(self):
        self._connections.append(Client(self.server.url))
        return self._connections[-1]

    def ask(self, *request, **options):
        """One request, on a connection that is closed afterwards."""
        with contextlib.closing(Wire(self.server)) as wire:
            return wire.send(message(*request, **options)).reply()

    def gauges(self):
        """By name, without steppool_. Empty if the server refuses. The asker is a connection."""
        found = re.findall(r"^steppool_(\w+) (\d+)$", self.ask("GET", "/metrics").text, re.M)
        return {name: int(value) for name, value in found}

    def wait_for(self, **wanted):
        wait_until(lambda: wanted.items() <= self.gauges().items())

    def begin_drain(self, signal_number=signal.SIGTERM):
        """Tells the server to stop, and waits until it has seen the signal."""
        self.server.process.send_signal(signal_number)
        wait_until(lambda: "shutting down" in self.server.log)

    def status(self, name):
        """A figure from /proc/PID/status; sizes are in bytes."""
        text = Path(f"/proc/{self.server.pid}/status").read_text()
        value, unit = re.search(rf"^{name}:\s+(\d+)( kB)?", text, re.M).groups()
        return int(value) * (1024 if unit else 1)

    def open_files(self):
        return len(os.listdir(f"/proc/{self.server.pid}/fd"))

    def delete_executors(self):
        while listed := self.ask("GET", "/executors?limit=1").ok()["executors"]:
            self.ask("DELETE", f"/executors?prefix={listed[0]['id'][0]}").ok()

    def settle(self):
        """Closes every connection, deletes every executor, and waits for the gauges' base."""
        for connection in self._connections:
            connection.close()
        self.wait_for(connections=1, waiters=0)
        self.delete_executors()
        self.wait_for(connections=1, executors_loaded=0, memory_bytes=self.base_memory)

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        if not error_type:
            self.settle()
        for connection in self._connections:
            connection.close()
