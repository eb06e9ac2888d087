"""The suites that were written for one server, on PostgreSQL."""

import os
import subprocess
import sys

from harness.contract import ROOT
from proxy import proxy_before

SUITE_SECONDS = 1200


def run(command, **settings):
    done = subprocess.run(command, cwd=ROOT, env=os.environ | settings, timeout=SUITE_SECONDS)
    assert done.returncode == 0


def test_the_store_suite(postgres, database):
    program = os.environ.get("STORE_SUITE", ROOT / "build/tests/server/store/test_store")
    run([program], TEST_POSTGRES_URL=postgres.url(database))
    assert postgres.sql(database, "SELECT last_value > 0 FROM pg_sequences") == "t"


def test_the_http_suite_through_the_proxy(nodes):
    pytest = [sys.executable, "-B", "-m", "pytest", "-q", "-c", "tests/pytest.ini", "tests/http"]
    with proxy_before(node.port for node in nodes) as url:
        run([*pytest, "-m", "not private_server and not numerical"], SERVER_URL=url)
