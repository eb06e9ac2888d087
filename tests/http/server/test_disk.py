"""The data file on a disk that fills up, and files that are lost or damaged."""

import re
import resource
import shutil

import pytest

from building import step
from harness import Executor, run_binary, wait_until
from probe import MIB, submits

DISK_BYTES = 2 * MIB
PAGE_BYTES = 4096


@pytest.fixture
def data(tmp_path):
    (tmp_path / "disk").mkdir()
    return tmp_path / "disk" / "steppool.db"


@pytest.fixture
def log(data):
    return data.with_name(f"{data.name}-wal")


@pytest.fixture
def start(start_server, data):
    return lambda **options: start_server("--data", data, **options)


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (DISK_BYTES, DISK_BYTES))


@pytest.fixture
def start_on_small_disk(start):
    return lambda: start(preexec_fn=limit_file_size)


def fill_disk(pool, data):
    """Writes until the file itself has no room. A full log refuses changes too, but not for long.

    Each batch adds most of a page, so deleting the executor changes as many pages as the file has.
    """

    def is_full():
        while (reply := pool.post("/commands", {"commands": [step()] * 150})).status == 200:
            pass
        reply.problem(503, "STORAGE_FAILED")
        return DISK_BYTES - data.stat().st_size < 4 * PAGE_BYTES

    wait_until(is_full)
    pool.post("/commands", {"commands": submits(2000)}).problem(503, "STORAGE_FAILED")


def versions(client):
    return {pool["id"]: pool["version"] for pool in client.get("/executors").ok()["executors"]}


def test_deleting_rescues_a_full_disk_even_after_a_crash(start_on_small_disk, data):
    server = start_on_small_disk()
    client = server.client()
    large, kept = client.create("large"), client.create("kept", commands=[step()] * 100)
    fill_disk(large, data)
    before = versions(client)
    server.kill()
    server = start_on_small_disk()
    client = server.client()
    assert versions(client) == before

    client.delete(large.path).ok(204)
    wait_until(lambda: client.get("/healthz").status == 200)
    again = client.create("again")
    for _ in range(20):
        again.batch(*[step()] * 100)
    server.stop()
    assert "KEEP" not in server.log
    client = start_on_small_disk().client()
    assert versions(client) == {"again": 2000, "kept": 100}
    assert Executor(client, kept.id).summary()["step"] == 100


def test_a_stop_that_must_leave_the_log_says_so(start, log):
    server = start()
    server.client().create("a", commands=submits(2000))
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (8192, 8192))
    server.stop()
    assert f"error KEEP {log}" in server.log
    assert versions(start().client()) == {"a": 2000}


def assert_refuses_changes(server, pool, lost):
    pool.post("/step").problem(503, "STORAGE_FAILED")
    pool.client.get("/healthz").problem(503, "STORAGE_FAILED")
    assert pool.summary()["step"] == 1
    assert server.log.count(f"{lost} was deleted, renamed or replaced") == 1


@pytest.mark.parametrize("moves_folder", [False, True])
def test_a_renamed_file_stops_changes_until_it_is_back(start, data, tmp_path, moves_folder):
    server = start()
    pool = server.client().create("a", commands=[step()])
    moved = data.parent if moves_folder else data
    moved.rename(tmp_path / "elsewhere")
    wait_until(lambda: pool.client.get("/healthz").status == 503)
    assert_refuses_changes(server, pool, data)
    (tmp_path / "elsewhere").rename(moved)
    wait_until(lambda: pool.client.get("/healthz").status == 200)
    pool.step()
    server.kill()
    assert versions(start().client()) == {"a": 2}


def test_a_deleted_file_can_be_saved_as_the_log_says(start, data, tmp_path):
    server = start()
    pool = server.client().create("a", commands=[step()])
    data.unlink()
    assert_refuses_changes(server, pool, data)
    shutil.copy(re.search(r"copy (/proc/\S+)", server.log)[1], data)
    pool.post("/step").problem(503, "STORAGE_FAILED")
    server.stop()
    assert versions(start().client()) == {"a": 1}


def test_a_deleted_log_loses_nothing_even_in_a_later_crash(start, log):
    server = start()
    pool = server.client().create("a", commands=[step()])
    log.unlink()
    assert_refuses_changes(server, pool, log)
    server.kill()
    assert versions(start().client()) == {"a": 1}


@pytest.mark.parametrize("offset", [9, 17, 30, 32 + 5, 32 + 9, 32 + 17, 32 + 200, 50_000])
def test_a_flipped_bit_in_the_log_is_noticed(start, data, log, offset):
    start().stop()
    server = start()
    pool = server.client().create("a")
    for _ in range(20):
        pool.step()
    server.kill()
    damaged = bytearray(log.read_bytes())
    damaged[offset] ^= 1
    log.write_bytes(damaged)

    refused = run_binary("--port", 0, "--data", data)
    assert refused.returncode == 1 and "its -wal file is damaged" in refused.stderr
    assert log.read_bytes() == damaged
    log.write_bytes(damaged[: int(re.search(r"truncate -s (\d+)", refused.stderr)[1])])
    assert versions(start().client()).get("a", 0) < 20


def test_a_last_commit_that_a_crash_tore_is_no_damage(start, log):
    server = start()
    pool = server.client().create("a")
    torn_at = log.stat().st_size + 100
    pool.batch(*submits(500))
    server.kill()
    torn = bytearray(log.read_bytes())
    torn[torn_at] ^= 1
    log.write_bytes(torn)
    assert versions(start().client()) == {"a": 0}
