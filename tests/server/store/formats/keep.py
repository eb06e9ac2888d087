"""Adds a file of today's SQLite format to this folder. From the project's root:

PYTHONPATH=tests/http SERVER_BINARY=build/steppool python3 tests/server/store/formats/keep.py
"""

import contextlib
import json
import sqlite3
import tempfile

from harness import Server
from store_checks import KEPT_FORMATS, etags, fill_as_kept

with tempfile.TemporaryDirectory() as folder, Server("--data", f"{folder}/new.db") as server:
    fill_as_kept(server.client())
    # Copied while the server runs, so that the table `recent` has rows too.
    with contextlib.closing(sqlite3.connect(f"{folder}/new.db")) as database:
        name = "sqlite-%d.db" % database.execute("PRAGMA user_version").fetchone()
        database.execute("VACUUM INTO ?", [str(KEPT_FORMATS / name)])
    replies = KEPT_FORMATS / "replies.json"
    kept = json.loads(replies.read_text())
    kept["etags"][name] = etags(server.client())
    replies.write_text(json.dumps(kept, separators=(",", ":")) + "\n")
