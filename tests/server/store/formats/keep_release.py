"""Keeps what a release stores in each store, and what it says of that. From the project's root:

PYTHONPATH=tests/http:tests/cluster:tests/jvm SERVER_BINARY=THAT_RELEASE \\
    python3 tests/server/store/formats/keep_release.py 1.0.0
"""

import contextlib
import json
import re
import sqlite3
import sys
import tempfile
import urllib.request

from harness import Server
from postgres import Postgres
from scripts import script
from store_checks import KEPT_FORMATS

POLICIES = ["ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST"]
ROUTES = ["", "/state", "/state?atVersion=20", "/commands", "/events", "/tasks"]


def call(server, path, method="GET", body=None):
    """A bare request, since openapi.yaml may describe a later release."""
    request = urllib.request.Request(server.url + path, body and json.dumps(body).encode())
    request.method = method
    with urllib.request.urlopen(request) as response:
        return json.load(response), response.headers["ETag"]


def manual_script():
    """It meets every policy, and then a shutdown."""
    submit = {"op": "submitTask", "durationSteps": 2}
    commands = [{"corePoolSize": 2, "queueCapacity": 1, "threads": ["a", "b"]}]
    for policy in POLICIES:
        commands += [{"op": "configure", "rejectionPolicy": policy}, *[submit] * 4, {"op": "step"}]
    stop = {"op": "shutdownThread", "threadName": "b"}
    return commands + [stop, {"op": "shutdown"}, submit]


def fill(server):
    scripts = {"manual": manual_script(), "jdk": script("JDK", 1), "tomcat": script("TOMCAT", 1)}
    paths = ["/executors"]
    for name, (config, *commands) in scripts.items():
        config.pop("op", None)
        call(server, f"/executors/{name}", "PUT", config)
        for command in commands:
            call(server, f"/executors/{name}/commands", "POST", {"commands": [command]})
        paths += [f"/executors/{name}{route}" for route in ROUTES]
    return {path: call(server, path) for path in paths}


def keep_sqlite(target):
    with tempfile.TemporaryDirectory() as folder, Server("--data", f"{folder}/data") as server:
        said = fill(server)
        with contextlib.closing(sqlite3.connect(f"{folder}/data")) as database:
            database.execute("VACUUM INTO ?", [str(target)])
    return said


def keep_postgres(target):
    with contextlib.closing(Postgres()) as postgres:
        database = postgres.new_database()
        with Server("--data", postgres.url(database) + "?sslmode=disable") as server:
            said = fill(server)
        dump = postgres.dump(database)
    target.write_text(re.sub(r"^(--.*|\\(un)?restrict .*|)\n", "", dump, flags=re.MULTILINE))
    return said


name = f"release-{sys.argv[1]}"
said = {
    "db": keep_sqlite(KEPT_FORMATS / f"{name}.db"),
    "sql": keep_postgres(KEPT_FORMATS / f"{name}.sql"),
}
replies = {path: reply for path, (reply, _) in said["db"].items()}
assert replies == {path: reply for path, (reply, _) in said["sql"].items()}
etags = {store: {path: etag for path, (_, etag) in each.items()} for store, each in said.items()}
kept = json.dumps({"replies": replies, "etags": etags}, separators=(",", ":"))
(KEPT_FORMATS / f"{name}.json").write_text(kept + "\n")
