"""Several nodes act as one server."""

from concurrent.futures import ThreadPoolExecutor

from building import step
from harness import SHORT_LIMIT_SECONDS, Executor, run_binary, wait_until
from store_checks import KEPT_FORMATS, Writers, assert_holds_kept_data, etags, fill, look
from store_checks import assert_holds_release
from postgres import PASSWORD


def everywhere(clients, name):
    return [Executor(client, name) for client in clients]


def ids(client, **query):
    return [summary["id"] for summary in client.get("/executors", **query).ok()["executors"]]


def test_each_node_reads_what_another_has_acknowledged(clients):
    fill(clients[0])
    for client in clients[1:]:
        assert (look(client), etags(client)) == (look(clients[0]), etags(clients[0]))
    pools = everywhere(clients, "empty")
    for number in range(1, 10):
        assert pools[number % 3].step()["step"] == number
        assert [pool.summary()["step"] for pool in pools] == [number] * 3


def test_racing_commands_get_one_order(nodes, clients):
    writers = Writers(clients[0], executors=2)
    with writers.start([node.url for node in nodes] * 2):
        writers.await_more(600)
    assert not writers.doubtful
    for client in clients:
        writers.check(client)


def test_small_changes_on_another_node_do_not_starve_a_batch(clients):
    busy, slow = everywhere(clients[:2], clients[0].create("a").id)
    commands = [step()] * 50_000
    with ThreadPoolExecutor(1) as thread:
        batch = thread.submit(slow.post, "/commands", {"commands": commands})
        steps = 0
        while not batch.done():
            steps += bool(busy.step())
    assert len(batch.result().ok()["results"]) == 50_000
    assert busy.summary()["step"] == steps + 50_000


def test_one_of_several_racing_conditional_changes_wins(clients):
    pool = clients[0].create("a")
    for _ in range(10):
        condition = {"If-Match": pool.get().etag}
        for client in clients:
            client.send("POST", "/executors/a/step", headers=condition)
        assert sorted(client.receive().status for client in clients) == [200, 412, 412]


def test_the_limit_on_executors_is_exact_across_nodes(start_node):
    nodes = [start_node("--max-executors", 7) for _ in range(3)]
    clients = [node.client() for node in nodes * 10]
    for client in clients:
        client.send("POST", "/executors", {"corePoolSize": 1})
    assert sorted(client.receive().status for client in clients) == [201] * 7 + [507] * 23
    assert len(ids(clients[0])) == 7


def test_a_re_created_id_is_never_served_from_a_cache(clients):
    first, second, third = everywhere(clients, "a")
    clients[0].create("a", threads=["old"])
    old_etag = second.get().etag
    assert third.get().etag == old_etag
    first.delete().ok(204)
    third.get().problem(404, "NOT_FOUND")
    clients[0].create("a", threads=["new"])
    second.post("/step", headers={"If-Match": old_etag}).problem(412, "VERSION_MISMATCH")
    assert [thread["threadName"] for thread in second.state()["threads"]] == ["new"]
    third.put("", {"corePoolSize": 1}).problem(409, "EXECUTOR_EXISTS")


def test_lists_and_deletions_span_nodes(clients, postgres, database):
    for number, name in enumerate(["b", "a_1", "B", "a-1", "aZ", "a_2"]):
        clients[number % 3].create(name, commands=[step()] * 3)
    assert ids(clients[0]) == ["B", "a-1", "aZ", "a_1", "a_2", "b"]
    assert ids(clients[1], prefix="a", after="a-1", limit=2) == ["aZ", "a_1"]
    assert clients[0].delete("/executors", prefix="a_").ok() == {"deleted": 2}
    clients[1].get("/executors/a_1").problem(404, "NOT_FOUND")
    left = "SELECT count(*), (SELECT count(*) FROM steppool_removed) FROM steppool_commands"
    wait_until(lambda: postgres.sql(database, left) == "4|0")


def test_long_polls_and_streams_hear_of_other_nodes(clients):
    writer = clients[0].create("a", model="JDK")
    _, polled, streamed = everywhere(clients, "a")
    with streamed.stream() as stream:
        stream.through("version")
        events = polled.begin_get("/events", waitMillis=50_000)
        termination = polled.begin_get("/termination", waitMillis=50_000)
        wait_until(lambda: "steppool_waiters 2" in clients[1].get("/metrics").text)
        caused = writer.submit("t")["events"]
        assert events.receive().ok()["events"] == caused
        assert [message.data for message in stream.through("version")[:-1]] == caused
        writer.post("/shutdown").ok()
        writer.step(until="TERMINATED")
        assert termination.receive().ok() == {"result": True}
        writer.delete().ok(204)
        stream.through("deleted")


def test_a_change_that_nobody_announces_still_reaches_watchers(clients, postgres, database):
    with clients[0].create("a").stream() as stream:
        stream.through("version")
        postgres.sql(database, "DELETE FROM steppool_executors")
        stream.through("deleted")


def test_use_on_any_node_keeps_an_executor_from_expiring(start_node):
    first, second = (start_node("--idle-ttl", SHORT_LIMIT_SECONDS).client() for _ in range(2))
    first.create("read")
    with Executor(second, first.create("watched").id).stream():
        first.create("idle")
        wait_until(lambda: second.get("/executors/read").ok() and "idle" not in ids(first))
        assert ids(first) == ["read", "watched"]
        first.get("/executors/idle").problem(404, "NOT_FOUND")
        wait_until(lambda: ids(first) == ["watched"])


def test_a_crowd_of_idle_executors_expires_in_parts(start_node, postgres, database):
    client = start_node("--idle-ttl", 1).client()
    postgres.sql(
        database,
        """INSERT INTO steppool_executors
           (id, incarnation, version, touched_at, rules_version, config, summary)
           SELECT n, 1, 0, 'epoch', 1, '{}', '{}' FROM generate_series(1, 50001) n""",
    )
    wait_until(lambda: "\nsteppool_commits_total 2\n" in client.get("/metrics").text)
    assert ids(client) == []


def test_nodes_that_start_together_make_one_schema(start_node, postgres, database):
    with ThreadPoolExecutor(8) as threads:
        nodes = list(threads.map(lambda _: start_node(), range(8)))
    for number, node in enumerate(nodes):
        node.client().create(f"e{number}")
    assert postgres.sql(database, "TABLE steppool_store") == "1|8"


def test_a_database_of_release_1_0_0_opens_whole(start_node, postgres, database):
    postgres.sql(database, (KEPT_FORMATS / "release-1.0.0.sql").read_text())
    first, second = start_node().client(), start_node().client()
    assert_holds_release(first, "sql")
    assert look(second) == look(first)


def test_a_database_of_format_1_opens_whole(start_node, postgres, database):
    postgres.sql(database, (KEPT_FORMATS / "postgres-1.sql").read_text())
    client = start_node().client()
    assert_holds_kept_data(client, "postgres-1.sql")
    client.create("another").step()


def test_a_newer_schema_is_refused(start_node, postgres, database):
    start_node().stop()
    postgres.sql(database, "UPDATE steppool_store SET format_version = 2")
    refused = run_binary("--port", 0, "--data", postgres.url(database))
    assert refused.returncode == 1 and "a newer release" in refused.stderr


def test_a_wrong_password_is_reported_but_not_shown(postgres, database):
    url = postgres.url(database).replace(PASSWORD, PASSWORD + "-wrong")
    refused = run_binary("--port", 0, "--data", url)
    assert refused.returncode == 1 and "password authentication failed" in refused.stderr
    assert PASSWORD not in refused.stdout + refused.stderr
