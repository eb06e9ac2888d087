"""steppool backup."""

import fcntl
import os
import resource
import shutil
import sqlite3
import subprocess

import pytest

from harness import Executor, run_binary
from harness.server import BINARY
from probe import submits
from store_checks import KEPT_FORMATS, Writers, assert_holds_kept_data


@pytest.fixture
def data(tmp_path):
    """A data file that no server has open."""
    return shutil.copy(KEPT_FORMATS / "sqlite-2.db", tmp_path / "steppool.db")


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "backup.db"


def back_up(*operands):
    done = run_binary("backup", *operands)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def contents(folder):
    """SQLite rewrites the -shm file, which is only an index of the log."""
    files = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".db-shm"]
    return {path.name: path.read_bytes() for path in files}


def assert_refused(folder, operands, cause, **options):
    before = contents(folder)
    command = [BINARY, "backup", *operands]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "secret" not in done.stderr
    assert contents(folder) == before


def test_each_backup_under_load_replaces_the_last(start_server, data, copy):
    server = start_server("--data", data)
    writers = Writers(server.client())
    with writers.start([server.url]):
        for _ in range(3):
            writers.await_more(30)
            acknowledged = list(writers.acknowledged)
            back_up(data, copy)
    writers.check(server.client())
    client = start_server("--data", copy).client()
    queues = {name: Executor(client, name).state()["queue"] for name in writers.ids}
    assert all(queues[name][version - 1] == task for name, version, task in acknowledged)


@pytest.mark.parametrize("name", ["sqlite-1.db", "sqlite-2.db"])
def test_every_format_is_copied_as_it_is(start_server, data, copy, name):
    shutil.copy(KEPT_FORMATS / name, data).chmod(0o640)
    assert back_up(data, copy).startswith(f"Backed up 5 executors to {copy} (")
    assert data.read_bytes() == (KEPT_FORMATS / name).read_bytes()
    assert copy.stat().st_mode & 0o777 == 0o640
    assert_holds_kept_data(start_server("--data", copy).client(), name)


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_stopped_server_s_files_are_copied_and_not_changed(start_server, data, copy, end):
    server = start_server("--data", data)
    server.client().create("new").step(7)
    getattr(server, end)()
    before = contents(data.parent)
    back_up(data, copy)
    assert contents(data.parent) == before | {copy.name: copy.read_bytes()}
    assert Executor(start_server("--data", copy).client(), "new").summary()["step"] == 7


def test_what_an_interrupted_backup_left_is_cleared(data, copy):
    copy.with_name("backup.db.partial").write_text("half a copy")
    back_up(data, copy)
    assert set(contents(data.parent)) == {data.name, copy.name}


def test_a_name_is_never_taken_for_a_uri_or_for_sql(data):
    name = "file:it's ü?mode=memory"
    subprocess.run([BINARY, "backup", data.name, name], cwd=data.parent, check=True)
    subprocess.run([BINARY, "backup", name, ":memory:"], cwd=data.parent, check=True)
    assert set(contents(data.parent)) == {data.name, name, ":memory:"}


@pytest.mark.parametrize(
    "operands, cause",
    [
        (["missing.db", "backup.db"], "Cannot back up missing.db: No such file"),
        ([".", "backup.db"], "not a regular file"),
        (["notes.txt", "backup.db"], "not a steppool data file"),
        (["empty", "backup.db"], "not a steppool data file"),
        (["postgresql://user:secret@127.0.0.1/db", "backup.db"], "pg_dump"),
        (["steppool.db", "-"], "standard input or output"),
        (["steppool.db", ""], "No such file"),
        (["steppool.db", "./steppool.db"], "the data file itself"),
        (["steppool.db", "steppool.db-wal"], "too close to the data file's"),
        (["steppool.db", "notes.txt"], "is not a steppool backup"),
        (["steppool.db", "."], "Name a file"),
        (["steppool.db", "link"], "Name a file"),
        (["steppool.db", "missing/backup.db"], "Cannot write missing/backup.db: No such file"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(data, copy, operands, cause):
    back_up(data, copy)
    data.with_name("notes.txt").write_text("Some notes.\n" * 100)
    data.with_name("empty").touch()
    data.with_name("link").symlink_to(copy)
    assert_refused(data.parent, operands, cause)


def test_swapped_operands_do_not_overwrite_the_data(start_server, data, copy):
    back_up(data, copy)
    server = start_server("--data", data)
    server.client().create("new")
    server.client().create("newer")  # waits for the checkpoint that follows a first commit
    assert_refused(data.parent, [copy, data], "a server uses it")
    server.stop()
    assert_refused(data.parent, [copy, data], "a server has used it")


def test_a_second_backup_to_the_same_name_is_refused(data, copy):
    with copy.with_name("backup.db.partial").open("w") as partial:
        fcntl.flock(partial, fcntl.LOCK_EX)
        assert_refused(data.parent, [data, copy], "another backup")


def test_a_full_disk_leaves_the_last_backup(data, copy):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    back_up(data, copy)
    assert_refused(data.parent, [data, copy], "disk is full", preexec_fn=limit_file_size)


@pytest.mark.parametrize(
    "sql, cause",
    [
        ("UPDATE executors SET summary = '{}' WHERE id = 'empty'", '"empty" is damaged'),
        ("DELETE FROM chunks WHERE position = (SELECT max(position) FROM chunks)", "is damaged"),
        ("DROP TABLE recent", "it is damaged"),
        ("PRAGMA user_version = 99", "a newer release"),
    ],
)
def test_a_damaged_file_never_replaces_a_good_backup(data, copy, sql, cause):
    back_up(data, copy)
    database = sqlite3.connect(data, isolation_level=None)
    database.execute(sql)
    database.close()
    assert_refused(data.parent, [data, copy], cause)


def test_a_truncated_file_is_refused(data, copy):
    os.truncate(data, data.stat().st_size // 2)
    assert_refused(data.parent, [data, copy], "malformed")


def test_a_damaged_log_is_refused(start_server, data, copy):
    server = start_server("--data", data)
    server.client().create("new", commands=submits(100)).step()
    server.kill()
    log = data.with_name("steppool.db-wal")
    damaged = bytearray(log.read_bytes())
    damaged[200] ^= 1
    log.write_bytes(damaged)
    assert_refused(data.parent, [data, copy], "-wal file is damaged")
