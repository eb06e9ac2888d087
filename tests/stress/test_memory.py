"""--max-memory bounds what the process holds, as the kernel counts it."""

import collections
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from probe import IS_SANITIZED, MIB, Probe, message, submits

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer has a heap of its own")

CONFIG = {"corePoolSize": 1}
SWELLING_BODY = b"[" + b"{}," * 5_000_000 + b"{}]"


@pytest.fixture
def bounded(start_server, store_flags, report):
    """bounded(mib) starts a server whose peak may be at most that far above its size at rest."""
    started = []

    def start(limit_mib):
        probe = Probe(start_server("--max-memory", f"{limit_mib}M", *store_flags))
        started.append((probe, probe.status("VmRSS"), limit_mib))
        return probe

    yield start
    [(probe, at_rest, limit_mib)] = started
    probe.settle()
    peak, now = probe.status("VmHWM"), probe.status("VmRSS")
    report(f"limit {limit_mib} MiB, RSS {at_rest // MIB}, peak {peak // MIB}, then {now // MIB}")
    assert peak - at_rest <= limit_mib * MIB


def at_once(count, work):
    with ThreadPoolExecutor(count) as clients:
        return list(clients.map(work, range(count)))


def fill(probe, tasks_each, most):
    """Creates executors x0, x1, … until the server refuses or there are `most`, and counts them."""
    wire = probe.wire()
    request = message("PUT", "/executors/x#", CONFIG | {"commands": submits(tasks_each, 100)})
    for count in range(most):
        reply = wire.send(request.replace(b"#", b"%d" % count)).reply()
        if reply.status != 201:
            reply.problem(507, "OUT_OF_CAPACITY")
            return count
    return most


@pytest.mark.parametrize("tasks_each, most", [(150, 5000), (5000, 200)], ids=["small", "large"])
def test_memory_that_executors_filled_can_be_used_again(bounded, store_flags, tasks_each, most):
    probe = bounded(128)
    count = fill(probe, tasks_each, most)
    assert (count == most) == bool(store_flags)  # with a store, memory is only a cache
    for name in "x0", f"x{count - 1}":
        assert len(probe.ask("GET", f"/executors/{name}/state").ok()["queue"]) == tasks_each
    # Some stay, scattered over the heap, so it cannot simply shrink.
    wire = probe.wire()
    for number in range(count):
        if number % 50 != 49:
            wire.send(message("DELETE", f"/executors/x{number}")).reply().ok(204)
    padded = b'{"corePoolSize":1}'.ljust(15 * MIB)
    probe.ask("POST", "/executors", padded).ok(201)
    statuses = at_once(8, lambda _: probe.ask("POST", "/executors", padded).status)
    assert set(statuses) <= {201, 507}
    probe.ask("POST", "/executors", SWELLING_BODY).problem(507, "OUT_OF_CAPACITY")


@pytest.mark.parametrize("limit_mib", [128, 1024])
def test_swelling_bodies_are_refused_while_others_carry_on(bounded, limit_mib):
    probe = bounded(limit_mib)
    wire = probe.wire()
    small = collections.Counter()
    with ThreadPoolExecutor(6) as clients:
        large = [clients.submit(probe.ask, "POST", "/executors", SWELLING_BODY) for _ in range(18)]
        while not all(reply.done() for reply in large):
            body = CONFIG | {"commands": submits(5)}
            small[wire.send(message("PUT", "/executors/small", body)).reply().status] += 1
            wire.send(message("DELETE", "/executors/small")).reply()
    assert {reply.result().status for reply in large} <= {413, 507}
    assert set(small) == {201}, small


def test_many_large_reads_at_once(bounded):
    probe = bounded(128)
    probe.ask("PUT", "/executors/pool", CONFIG).ok(201)
    commands = submits(50_000, 100)
    for start in range(0, len(commands), 10_000):
        batch = {"commands": commands[start : start + 10_000]}
        probe.ask("POST", "/executors/pool/commands", batch).ok()
    paths = itertools.cycle(["state", "state?pretty", "state?atVersion=49999", "commands"])
    readers = [
        probe.wire(message("GET", f"/executors/pool/{next(paths)}"), narrow=True) for _ in range(60)
    ]
    assert {reader.head()[0] for reader in readers} == {200, 503}
    probe.ask("GET", "/executors/pool").ok()
    probe.ask("GET", "/healthz").ok()
    for reader in readers:
        reader.close()
    probe.wait_for(connections=1)
    assert len(probe.ask("GET", "/executors/pool/state").ok()["queue"]) == 50_000


def test_connections_count_too(bounded):
    probe = bounded(32)
    request = message("GET", "/healthz", headers={"X-Padding": "x" * 15_000})
    wires = [probe.wire() for _ in range(2000)]
    for wire in wires:
        wire.offer(request)
    assert {wire.head()[0] for wire in wires} == {200, 503}
