"""A private PostgreSQL server on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from harness.waiting import PATIENCE_SECONDS

PASSWORD = "hush-" + os.urandom(8).hex()

# The defaults are hostile on purpose: a collation that is not byte order, commits that do not wait
# for the log, and an isolation level at which racing statements fail.
INITDB_FLAGS = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 200
synchronous_commit = off
wal_writer_delay = 10s
default_transaction_isolation = 'serializable'
"""


def programs_folder():
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(versions, key=lambda path: float(path.parts[-3]), default=None)
    return Path(newest or shutil.which("initdb")).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="steppool-postgres-"))
        self.port = free_port()
        self._numbers = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self._user)
        access = ["--username=tester", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "--no-sync", "-D", "data", *access, *INITDB_FLAGS)
        with open(self.folder / "data/postgresql.conf", "a") as settings:
            settings.write(f"{SETTINGS}fsync = {durable}\nport = {self.port}\n")
        self.start()

    def _run(self, program, *arguments, stdin=None):
        done = subprocess.run(
            [programs_folder() / program, *arguments],
            cwd=self.folder,
            user=self._user,
            env={name: value for name, value in os.environ.items() if not name.startswith("PG")},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE_SECONDS,
        )
        assert done.returncode == 0, f"{program} failed: {done.stdout}{done.stderr}"
        return done.stdout

    def start(self):
        self._run("pg_ctl", "start", "-D", "data", "-l", "log")

    def stop(self, mode="immediate"):
        """Immediate is as a crash; fast says goodbye to each connection."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def save_copy(self):
        self.stop("fast")
        subprocess.run(["cp", "-a", "data", "copy"], cwd=self.folder, check=True)
        self.start()

    def go_back_to_copy(self):
        self.stop()
        shutil.rmtree(self.folder / "data")
        (self.folder / "copy").rename(self.folder / "data")
        self.start()

    def is_running(self):
        return (self.folder / "data/postmaster.pid").exists()

    def url(self, database, port=None):
        return f"postgresql://tester:{PASSWORD}@127.0.0.1:{port or self.port}/{database}"

    def sql(self, database, script):
        flags = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1"]
        script = f"SET synchronous_commit = on; {script}"
        return self._run("psql", *flags, self.url(database), stdin=script).strip()

    def dump(self, database):
        return self._run("pg_dump", "--no-owner", "--inserts", self.url(database))

    def end_connections(self, database):
        backends = f"pg_stat_activity WHERE datname = '{database}'"
        self.sql("postgres", f"SELECT pg_terminate_backend(pid, 50000) FROM {backends}")

    def new_database(self):
        name = f"test{next(self._numbers)}"
        self.sql("postgres", f"CREATE DATABASE {name}")
        return name

    def close(self):
        if self.is_running():
            self.stop()
        shutil.rmtree(self.folder)
