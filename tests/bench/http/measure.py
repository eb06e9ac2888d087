"""Tools for measuring: wrk, nginx, process figures, and interleaved rounds."""

import contextlib
import http.client
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections import namedtuple
from pathlib import Path

from harness.waiting import wait_until

ROUNDS = int(os.environ.get("ROUNDS", 9))
SECONDS = 1
Load = namedtuple("Load", "rate cpu_micros p99_micros")


def call(server, method, path, body=None):
    """A request with no schema check, which would cost more than the work measured."""
    with contextlib.closing(http.client.HTTPConnection(server.host, server.port)) as connection:
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body)
        response = connection.getresponse()
        reply = response.read()
    assert response.status < 300, reply[:500]
    return reply


def timed_call(*request):
    start = time.perf_counter()
    call(*request)
    return time.perf_counter() - start


def cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def wrk(server, method, path, connections=32, paths=1, body=""):
    with tempfile.NamedTemporaryFile("w") as body_file:
        print(body, end="", file=body_file, flush=True)
        command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}", "--timeout", "30"]
        command += ["-s", Path(__file__).with_name("load.lua"), server.url, "--"]
        cpu_before = cpu_seconds(server.pid)
        output = subprocess.check_output([*command, method, path, str(paths), body_file.name])
    requests, micros, p99, errors = map(float, output.splitlines()[-1].split())
    assert errors == 0, output
    cpu = cpu_seconds(server.pid) - cpu_before
    return Load(requests / micros * 1e6, cpu / requests * 1e6, p99)


def sync_micros(folder, syncs=200):
    """What this disk takes now to make a small overwrite durable, with nothing else to do."""
    with tempfile.TemporaryFile(dir=folder) as file:

        def sync():
            start = time.perf_counter()
            os.pwrite(file.fileno(), bytes(16 << 10), 0)
            os.fdatasync(file.fileno())
            return time.perf_counter() - start

        sync()  # this one grows the file
        return statistics.mean(sync() for _ in range(syncs)) * 1e6


def interleave(**contenders):
    """Runs each in turn, ROUNDS times over, so that the machine's moods hit all alike."""
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(ROUNDS)]
    return {name: [results[name] for results in rounds] for name in contenders}


def median(results, field=None):
    return statistics.median(getattr(result, field) if field else result for result in results)


def median_ratio(ours, theirs, field=None):
    value = (lambda result: getattr(result, field)) if field else (lambda result: result)
    return statistics.median(value(a) / value(b) for a, b in zip(ours, theirs))


def report(work, figures, ratio, must=None, at_most=False):
    verdict = ""
    if must is not None:
        is_met = ratio <= must if at_most else ratio >= must
        verdict = f"{'met' if is_met else 'MISSED'} ({'at most' if at_most else 'at least'} {must})"
    print(f"{work:<48} {figures:<34} {ratio:>7.2f}  {verdict}", flush=True)


class Nginx:
    """One process that gives a fixed reply."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.host, self.port = probe.getsockname()
        self.url = f"http://{self.host}:{self.port}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        config = Path(self.folder.name, "nginx.conf")
        config.write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            "http { access_log off; keepalive_requests 100000000; default_type application/json;\n"
            + "".join(f"{kind}_temp_path {kind};\n" for kind in kinds)
            + f"server {{ listen {self.host}:{self.port}; return 200 '{{\"result\":[]}}'; }} }}"
        )
        command = ["/usr/sbin/nginx", "-e", "stderr", "-p", self.folder.name, "-c", config]
        self.process = subprocess.Popen(command)
        self.pid = self.process.pid

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0

    def __enter__(self):
        wait_until(self.is_up)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()
