"""The server with a data file: restarts, kills, a full disk, damage, backups and old files."""

import contextlib
import resource
import shutil
import sqlite3

import pytest

from building import step, submit, unchanged
from harness import SHORT_LIMIT_SECONDS, Executor, run_binary, wait_until
from harness.contract import SCHEMAS
from store_checks import KEPT_FORMATS, MODELS, Writers, assert_holds_kept_data, etags, fill, look
from store_checks import assert_holds_release


@pytest.fixture
def data(tmp_path):
    return tmp_path / "steppool.db"


@pytest.fixture
def start(start_server, data):
    return lambda *flags: start_server("--data", data, *flags)


def database(path):
    return contextlib.closing(sqlite3.connect(path, isolation_level=None))


def ids(client):
    return [summary["id"] for summary in client.get("/executors").ok()["executors"]]


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_restart_keeps_everything(start, end):
    server = start()
    client = server.client()
    fill(client)
    before = look(client), etags(client)
    getattr(server, end)()

    client = start().client()
    assert client.get("/executors").ok() == before[0]["list"]
    assert "\nsteppool_executors_loaded 0\n" in client.get("/metrics").text
    assert (look(client), etags(client)) == before
    Executor(client, "long").post("/step", headers={"If-Match": before[1]["long"]}).ok()


@pytest.mark.parametrize("name", ["sqlite-1.db", "sqlite-2.db"])
def test_a_file_of_each_format_opens_whole(start, data, name):
    shutil.copy(KEPT_FORMATS / name, data)
    server = start()
    assert_holds_kept_data(server.client(), name)
    before = look(server.client())
    server.kill()

    client = start().client()
    assert look(client) == before
    exports = [Executor(client, model.lower()).export() for model in MODELS]
    recorded = {command["op"] for export in exports for command in export["commands"]}
    newer_than_the_files = {"completeTask"}
    assert recorded | newer_than_the_files == set(SCHEMAS["Command"]["discriminator"]["mapping"])


def test_a_file_of_release_1_0_0_opens_whole(start, data):
    shutil.copy(KEPT_FORMATS / "release-1.0.0.db", data)
    server = start()
    assert_holds_release(server.client(), "db")
    before = look(server.client())
    server.kill()
    assert look(start().client()) == before


def test_kills_under_load_lose_nothing_that_was_acknowledged(start):
    server = start()
    writers = Writers(server.client())
    for _ in range(5):
        with writers.start([server.url] * 3):
            writers.await_more()
            server.kill()
        server = start()
        writers.check(server.client())


def test_a_full_disk_changes_nothing_and_heals(start, data):
    server = start()
    client = server.client()
    pool = client.create("a", threads=["a"])
    # The limit holds for the server's log too, which stays well below it.
    _, hard_limit = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (4000, hard_limit))
    with unchanged(pool):
        refusal = pool.post("/tasks", {"taskId": "refused", "durationSteps": 1})
        refusal.problem(503, "STORAGE_FAILED")
        assert refusal.headers["Retry-After"]
        client.put("/executors/b", {"corePoolSize": 1}).problem(503, "STORAGE_FAILED")
        pool.delete().problem(503, "STORAGE_FAILED")
        client.delete("/executors", prefix="a").problem(503, "STORAGE_FAILED")
        client.get("/healthz").problem(503, "STORAGE_FAILED")
        assert ids(client) == ["a"]

    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (hard_limit, hard_limit))
    wait_until(lambda: client.get("/healthz").status == 200)
    assert pool.submit("taken")["result"] == "STARTED:a"
    before = look(client)
    server.kill()
    assert server.log.count("storage has failed") == server.log.count("storage works again") == 1
    assert look(start().client()) == before


def test_a_deletion_gets_through_while_the_files_cannot_grow(start, data):
    server = start()
    client = server.client()
    pool = client.create("a")
    for _ in range(30):
        pool.step()
    log_bytes = data.with_name(f"{data.name}-wal").stat().st_size
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (log_bytes, log_bytes))
    pool.post("/step").problem(503, "STORAGE_FAILED")
    wait_until(lambda: pool.delete().status == 204)
    server.kill()
    assert ids(start().client()) == []


def test_a_replay_that_disagrees_breaks_that_executor_alone(start, data):
    server = start()
    client = server.client()
    commands = [submit("t", 2), step(2)]
    script = client.create("a", threads=["a"], commands=commands).export()
    state = client.create("b", threads=["a"], commands=commands).state()
    server.stop()
    with database(data) as db:
        (tail,) = db.execute("SELECT tail FROM executors WHERE id = 'a'").fetchone()
        version, result_hash, rest = tail.split(" ", 2)
        tail = f"{version} {int(result_hash) ^ 1} {rest}"
        db.execute("UPDATE executors SET tail = ? WHERE id = 'a'", [tail])

    client = start().client()
    broken = Executor(client, "a")
    broken.get("/state").problem(500, "REPLAY_MISMATCH")
    broken.post("/step").problem(500, "REPLAY_MISMATCH")
    assert Executor(client, "b").state() == state
    client.get("/healthz").ok()
    assert broken.export() == script
    broken.delete().ok(204)
    client.create("a").step()


def test_a_deletion_by_prefix_takes_unloaded_executors_and_lasts(start):
    server = start()
    client = server.client()
    for name in ("run_1", "run_2", "run-3", "runs"):
        client.create(name, threads=["a"])
    server.stop()

    server = start()
    client = server.client()
    with Executor(client, "run_1").stream() as stream:
        stream.through("version")
        assert client.delete("/executors", prefix="run_").ok() == {"deleted": 2}
        stream.through("deleted")
    server.kill()
    assert ids(start().client()) == ["run-3", "runs"]


def test_the_limit_on_executors_counts_stored_ones(start):
    server = start()
    for name in "abc":
        server.client().create(name)
    server.stop()

    client = start("--max-executors", 2).client()
    for name in "ab":
        client.post("/executors", {"corePoolSize": 1}).problem(507, "OUT_OF_CAPACITY")
        Executor(client, name).step()
        Executor(client, name).delete().ok(204)
    client.create("d")


def test_idle_executors_expire_whether_loaded_or_not(start):
    server = start()
    for name in ("unloaded", "watched"):
        server.client().create(name)
    server.stop()

    server = start("--idle-ttl", SHORT_LIMIT_SECONDS)
    client = server.client()
    with Executor(client, "watched").stream():
        client.create("loaded")
        wait_until(lambda: ids(client) == ["watched"])
        Executor(client, "loaded").get().problem(404, "NOT_FOUND")
        server.kill()
    assert ids(start().client()) == ["watched"]


def test_a_backup_under_load_is_a_server_of_its_own(start, start_server, data, tmp_path):
    server = start()
    writers = Writers(server.client())
    with writers.start([server.url]), database(data) as db, database(tmp_path / "copy") as copy:
        writers.await_more()
        acknowledged = list(writers.acknowledged)
        db.backup(copy)
        writers.await_more()
    writers.check(server.client())
    client = start_server("--data", tmp_path / "copy").client()
    queues = {name: Executor(client, name).state()["queue"] for name in writers.ids}
    assert all(queues[name][version - 1] == task for name, version, task in acknowledged)


def test_a_second_server_is_refused_and_the_first_carries_on(start, data):
    pool = start().client().create("a")
    second = run_binary("--port", 0, "--data", data)
    assert (second.returncode, second.stdout) == (1, "")
    assert f"{data}: it is in use by another server" in second.stderr
    pool.step()
