"""Fixtures for black-box tests.

Most tests share one server, which the environment can replace:

    SERVER_FLAGS   flags for it, in which {tmp} is a fresh folder: --data {tmp}/steppool.db
    SERVER_URL     a server, or a proxy before several, that is already running
    SERVER_TOKEN   the bearer token that it needs

So a test on `api` names its executors with `prefix` and assumes nothing about others. A test that
needs its own flags, log or process-wide figures uses `start_server`; `-m "not private_server"`
leaves those out.
"""

import contextlib
import itertools
import os
import shlex
import uuid

import pytest

from harness.client import Client
from harness.server import Server


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "start_server" in item.fixturenames:
            item.add_marker(pytest.mark.private_server)


@pytest.fixture(scope="session")
def base_url(tmp_path_factory):
    if url := os.environ.get("SERVER_URL"):
        yield url
        return
    folder = str(tmp_path_factory.mktemp("server"))
    flags = shlex.split(os.environ.get("SERVER_FLAGS", ""))
    with Server(*(flag.replace("{tmp}", folder) for flag in flags)) as server:
        yield server.url


@pytest.fixture
def api(base_url):
    """A client of the shared server."""
    with Client(base_url, token=os.environ.get("SERVER_TOKEN")) as client:
        yield client


@pytest.fixture
def prefix(api):
    """A prefix of this test's own. Executors under it are deleted afterwards."""
    unique = f"t{uuid.uuid4().hex[:12]}-"
    yield unique
    api.another().delete("/executors", prefix=unique).ok()


@pytest.fixture
def create(api, prefix):
    """create(**body) makes an Executor on the shared server. corePoolSize is 1 unless given."""
    numbers = itertools.count(1)
    return lambda **body: api.create(f"{prefix}{next(numbers)}", **body)


@pytest.fixture
def start_server():
    """start_server(*flags, env=…) starts a private Server, which must stop cleanly afterwards."""
    with contextlib.ExitStack() as servers:
        yield lambda *flags, **options: servers.enter_context(Server(*flags, **options))
