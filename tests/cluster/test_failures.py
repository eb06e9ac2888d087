"""Nodes die, the database goes away, and connections are cut."""

import json
import time

import pytest

from harness import Client, Executor, wait_until
from store_checks import Writers
from proxy import proxy_before
from relay import Relay

TASK = {"taskId": "doubtful", "durationSteps": 1}


def await_health(client, status):
    wait_until(lambda: client.get("/healthz").status == status)


def requests_served(node):
    return node.log.count("/executors/")


@pytest.fixture
def relay(postgres):
    with Relay(postgres.port) as running:
        yield running


def test_a_killed_node_and_a_crashed_database_lose_nothing(nodes, postgres):
    with proxy_before(node.port for node in nodes) as url, Client(url) as client:
        writers = Writers(client, executors=4)
        with writers.start([url, url, nodes[0].url, nodes[1].url]):
            writers.await_more(200)
            nodes[0].kill()
            for mode in ("immediate", "fast"):
                writers.await_more(200)
                postgres.stop(mode)
                postgres.start()
                for node in nodes[1:]:
                    await_health(node.client(), 200)
            writers.await_more(200)
        for node in nodes[1:]:
            writers.check(node.client())


def test_an_absent_database_gives_503_and_nodes_reconnect(start_node, postgres):
    node, other = start_node(), start_node()
    client = node.client()
    pool = client.create("a")
    postgres.stop()
    await_health(other.client(), 503)
    pool.post("/step").problem(503, "STORAGE_FAILED")
    pool.get().problem(503, "STORAGE_FAILED")
    client.get("/executors").problem(503, "STORAGE_FAILED")
    client.delete("/executors", prefix="a").problem(503, "STORAGE_FAILED")
    client.get("/healthz").problem(503, "STORAGE_FAILED")

    postgres.start()
    await_health(client, 200)
    await_health(other.client(), 200)
    with Executor(other.client(), "a").stream() as stream:
        stream.through("version")
        assert pool.step()["version"] == 1
        assert stream.through("version")[-1].data["version"] == 1
    assert node.log.count("storage has failed") == node.log.count("storage works again") == 1


def test_connections_that_ended_while_idle_cost_no_request(start_node, postgres, database):
    client = start_node().client()
    for number in range(3):
        client.create(f"a{number}")
        postgres.end_connections(database)
        # This one writes without reading first.
        assert client.delete("/executors", prefix="a").ok() == {"deleted": 1}


def test_a_hanging_database_gives_503_and_nodes_reconnect(relay, start_node):
    node = start_node(via=relay)
    pools = [node.client().create(f"e{number}") for number in range(20)]
    relay.is_flowing.clear()
    for pool in pools:
        pool.client.send("POST", f"{pool.path}/step")
    for pool in pools:
        pool.client.receive().problem(503, "STORAGE_FAILED")
    await_health(node.client(), 503)
    relay.is_flowing.set()
    await_health(node.client(), 200)
    assert [pool.step()["version"] for pool in pools] == [1] * 20


def test_a_database_that_cannot_write_is_still_read(start_node, postgres, database):
    client = start_node().client()
    pool = client.create("a")

    def set_read_only(value):
        setting = f"default_transaction_read_only = {value}"
        postgres.sql("postgres", f"ALTER DATABASE {database} SET {setting}")
        postgres.end_connections(database)

    set_read_only("on")
    pool.post("/step").problem(503, "STORAGE_FAILED")
    client.get("/healthz").problem(503, "STORAGE_FAILED")
    assert pool.summary()["version"] == 0
    set_read_only("off")
    await_health(client, 200)
    assert pool.step()["version"] == 1


def test_a_refused_notice_is_retried_at_leisure(relay, start_node, postgres, database):
    postgres.sql(database, "ALTER FUNCTION pg_notify RENAME TO out_of_reach")
    began = time.monotonic()
    start_node(via=relay).client().create("a").step()
    wait_until(lambda: relay.connections >= 8)
    assert time.monotonic() - began > 1  # a slow machine only makes this truer


@pytest.mark.parametrize("was_committed", [True, False])
def test_a_cut_commit_is_unknown_and_safe_to_retry(relay, start_node, was_committed):
    pool = start_node(via=relay).client().create("a")
    condition = {"If-Match": pool.get().etag}
    relay.cut_at(b"doubtful", delivers=was_committed)
    pool.post("/tasks", TASK, condition).problem(503, "OUTCOME_UNKNOWN")
    assert pool.post("/tasks", TASK, condition).status == (412 if was_committed else 200)
    assert pool.state()["queue"] == ["doubtful"]


def test_a_cut_read_is_repeated(relay, start_node):
    pool = start_node(via=relay).client().create("sought")
    relay.cut_at(b"sought", delivers=True)
    assert pool.summary()["id"] == "sought"
    assert relay.cuts == 1


def test_the_proxy_keeps_an_executor_on_one_node_until_that_dies(start_node):
    nodes = [start_node("--access-log") for _ in range(3)]
    with proxy_before(node.port for node in nodes) as url, Client(url) as client:
        names = [f"pool{number}x" for number in range(30)]
        for name in names:
            client.another().create(name).step()
            Executor(client, name).summary()

        def homes(name):
            return [node for node in nodes if f"/executors/{name}" in node.log]

        wait_until(lambda: sum(map(requests_served, nodes)) == 3 * len(names))
        assert all(len(homes(name)) == 1 for name in names)
        assert all(requests_served(node) > 0 for node in nodes)

        orphan, home = names[0], homes(names[0])[0]
        settled = [name for name in names if homes(name) != [home]]
        home.kill()
        assert Executor(client.another(), orphan).step()["version"] == 2
        for name in settled:
            Executor(client, name).step()
        wait_until(lambda: sum(map(requests_served, nodes)) == 3 * len(names) + 1 + len(settled))
        assert all(len(homes(name)) == 1 for name in settled)


def test_the_proxy_never_repeats_a_change(start_node):
    node = start_node()
    pool = node.client().create("a")
    with Relay(node.port) as relay, proxy_before([relay.port] * 3) as url, Client(url) as client:
        relay.cut_at(b"/step", delivers=True)
        client.connection.request("POST", "/executors/a/step")
        response = client.connection.getresponse()
        assert (response.status, json.load(response)["code"]) == (502, "OUTCOME_UNKNOWN")
    assert pool.summary()["step"] == 1


def test_nodes_distrust_their_cache_when_the_database_goes_back(start_node, postgres):
    warm, other = start_node().client(), start_node().client()
    rewritten, shortened = warm.create("rewritten"), warm.create("shortened")
    postgres.save_copy()
    wait_until(lambda: warm.get("/executors/rewritten").status == 200)
    rewritten.step()
    shortened.step()

    postgres.go_back_to_copy()
    for client in (warm, other):
        wait_until(lambda: client.get("/executors").status == 200)
    assert Executor(other, "rewritten").add_thread("x")["version"] == 1
    assert rewritten.state()["result"] == ["EXECUTOR:RUNNING", "THREAD:x:IDLE:0"]
    assert shortened.summary()["version"] == 0
