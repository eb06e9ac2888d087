"""One PostgreSQL server for the run, and a fresh database for each test."""

import pytest

from postgres import PASSWORD, Postgres

pytest_plugins = ["harness.fixtures"]


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def database(postgres):
    name = postgres.new_database()
    yield name
    if not postgres.is_running():
        postgres.start()
    postgres.sql("postgres", f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def start_node(postgres, database, start_server):
    """start_node(*flags, via=a relay) starts a Server, whose log must never hold the password."""
    nodes = []

    def start(*flags, via=None):
        url = postgres.url(database, via and via.port) + "?sslmode=disable"
        node = start_server("--data", url, *flags)
        nodes.append(node)
        return node

    yield start
    for node in nodes:
        node.stop()
        assert PASSWORD not in node.log


@pytest.fixture
def nodes(start_node):
    return [start_node() for _ in range(3)]


@pytest.fixture
def clients(nodes):
    return [node.client() for node in nodes]
