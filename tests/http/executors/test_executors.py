"""Creating, reading, listing and deleting executors."""

import pytest
from building import DEFAULT_CONFIG, DEMO, op, stats, step, submit, unchanged
from building import warning_codes, without

from harness import Executor


def test_put_creates_an_empty_pool_with_the_defaults(api, prefix):
    reply = api.put(f"/executors/{prefix}", {"corePoolSize": 1})
    assert reply.ok(201) == {
        "id": prefix,
        "version": 0,
        "step": 0,
        "lastSeq": 0,
        "state": "RUNNING",
        "runState": "RUNNING",
        "ctl": -536870912,
        "config": DEFAULT_CONFIG,
        "stats": stats(),
        "warnings": [],
    }
    assert reply.headers["Location"] == f"/executors/{prefix}"
    assert api.get(reply.headers["Location"]).ok() == reply.json


def test_post_makes_up_a_new_id_each_time(api):
    replies = [api.post("/executors", {"corePoolSize": 2}) for _ in range(20)]
    assert len({reply.ok(201)["id"] for reply in replies}) == 20
    for reply in replies:
        assert reply.headers["Location"] == "/executors/" + reply.json["id"]
        assert api.get(reply.headers["Location"]).ok() == reply.json
        api.delete(reply.headers["Location"]).ok(204)


def test_put_never_replaces(demo):
    with unchanged(demo):
        assert demo.put("", {"corePoolSize": 9}).json["code"] == "EXECUTOR_EXISTS"


@pytest.mark.parametrize(
    "given, defaulted",
    [
        ({"corePoolSize": 7}, {"maximumPoolSize": 7}),
        ({"model": "JDK", "corePoolSize": 0}, {"maximumPoolSize": 1, "queueCapacity": -1}),
        ({"model": "TOMCAT", "corePoolSize": 3}, {"maximumPoolSize": 3, "queueCapacity": -1}),
        ({"corePoolSize": 1000, "keepAliveSteps": 10**6}, {"maximumPoolSize": 1000}),
        ({"queueCapacity": 1, "keepAliveSteps": 0, "terminatedHookSteps": 10**6}, {}),
        ({"model": "JDK", "queueCapacity": 0, "allowCoreThreadTimeOut": True}, {}),
        (
            {"model": "JDK", "corePoolSize": 10_000}
            | dict.fromkeys(["maximumPoolSize", "queueCapacity"], 2**31 - 1),
            {},
        ),
    ],
)
def test_defaults_follow_the_model_and_limits_are_inclusive(create, given, defaulted):
    assert create(**given).summary()["config"] == DEFAULT_CONFIG | given | defaulted


def test_the_state_is_the_summary_with_threads_and_queue(demo):
    summary = {
        "id": demo.id,
        "version": 4,
        "step": 1,
        "lastSeq": 3,
        "state": "RUNNING",
        "runState": "RUNNING",
        "ctl": -536870911,
        "config": DEFAULT_CONFIG | DEMO,
        "stats": stats(
            poolSize=1,
            activeCount=1,
            queueSize=1,
            largestPoolSize=1,
            largestQueueSize=1,
            submitted=2,
        ),
        "warnings": [],
    }
    assert demo.summary() == summary
    assert demo.state() == summary | {
        "result": ["EXECUTOR:RUNNING", "THREAD:a:RUNNING:t1:2", "QUEUED:t2"],
        "threads": [{"threadName": "a", "state": "RUNNING", "taskId": "t1", "remainingSteps": 2}],
        "queue": ["t2"],
    }


def test_idle_and_stopping_threads_are_shown(create):
    commands = [submit("t", 5), op("shutdownThread", threadName="a"), step(2)]
    state = create(corePoolSize=2, threads=["b", "a"], commands=commands).state()
    assert state["result"] == ["EXECUTOR:RUNNING", "THREAD:a:STOPPING:t:3", "THREAD:b:IDLE:2"]
    assert state["threads"] == [
        {"threadName": "a", "state": "STOPPING", "taskId": "t", "remainingSteps": 3},
        {"threadName": "b", "state": "IDLE", "idleSteps": 2},
    ]
    assert (state["stats"]["poolSize"], state["stats"]["activeCount"]) == (2, 1)


def test_threads_are_in_byte_order_or_else_by_number(create):
    manual = create(corePoolSize=5, threads=["w2", "a", "w10", "_", "B"])
    assert [t["threadName"] for t in manual.state()["threads"]] == ["B", "_", "a", "w10", "w2"]
    tomcat = create(model="TOMCAT", corePoolSize=11)
    assert tomcat.state()["result"][1:] == [f"THREAD:worker-{n}:IDLE:0" for n in range(1, 12)]
    assert (tomcat.summary()["version"], tomcat.summary()["lastSeq"]) == (0, 11)


@pytest.mark.parametrize("limit, shown", [(0, []), (2, ["x", "y"]), (99, ["x", "y", "z"])])
def test_queue_limit_cuts_both_views_but_not_the_count(create, limit, shown):
    state = create(commands=[submit("x"), submit("y"), submit("z")]).state(queueLimit=limit)
    assert state["queue"] == shown
    assert state["result"] == ["EXECUTOR:RUNNING", *(f"QUEUED:{task}" for task in shown)]
    assert state["stats"]["queueSize"] == 3


def test_results_at_creation_cover_commands_but_not_threads(api, prefix):
    body = {"corePoolSize": 1, "threads": ["a"], "commands": [submit("t"), step()]}
    created = api.put(f"/executors/{prefix}", body).ok(201)
    assert created["results"] == [
        {"op": "submitTask", "result": "STARTED:a", "outcome": "STARTED", "taskId": "t"},
        {"op": "step", "result": ["COMPLETED:a:t"], "stopReason": "STEPS"},
    ]
    assert created["version"] == 3
    assert without(created, "results") == Executor(api, prefix).summary()
    assert "results" not in api.put(f"/executors/{prefix}2", without(body, "commands")).ok(201)


@pytest.mark.parametrize(
    "body, code, field",
    [
        ({"commands": [submit("t"), submit("t")]}, "DUPLICATE_TASK_ID", "commands[1].taskId"),
        ({"commands": [op("prestartCoreThreads")]}, "WRONG_MODEL", "commands[0]"),
    ],
)
def test_a_conflict_at_creation_creates_nothing(api, prefix, body, code, field):
    reply = api.put(f"/executors/{prefix}", {"corePoolSize": 1} | body)
    reply.problem(409, code, field)
    api.get(f"/executors/{prefix}").problem(404, "NOT_FOUND")


@pytest.mark.parametrize(
    "body, codes",
    [
        ({"model": "JDK", "maximumPoolSize": 2}, ["MAX_UNREACHABLE"]),
        ({"model": "JDK", "corePoolSize": 0}, []),
        ({"model": "JDK", "maximumPoolSize": 2, "queueCapacity": 9}, []),
        ({"model": "TOMCAT", "maximumPoolSize": 2}, []),
        ({"rejectionPolicy": "DISCARD"}, ["SILENT_LOSS"]),
        ({"rejectionPolicy": "CALLER_RUNS"}, []),
        ({"commands": [submit("t")]}, ["NO_THREADS"]),
        (
            {"rejectionPolicy": "DISCARD_OLDEST", "commands": [submit("t")]},
            ["SILENT_LOSS", "NO_THREADS"],
        ),
    ],
)
def test_the_summary_warns_of_traps(create, body, codes):
    assert warning_codes(create(**body).summary()) == codes


def test_delete_frees_the_id(api, demo):
    assert demo.delete().ok(204) is None
    demo.get().problem(404, "NOT_FOUND")
    demo.delete().problem(404, "NOT_FOUND")
    reborn = api.create(demo.id)
    assert reborn.events() == []
    assert reborn.submit("t1")["version"] == 1


def listed(api, **query):
    page = api.get("/executors", **query).ok()
    return [summary["id"] for summary in page["executors"]], page["next"]


def test_the_list_holds_summaries(api, demo, prefix):
    page = api.get("/executors", prefix=prefix).ok()
    assert page == {"executors": [demo.summary()], "next": None}


def test_the_list_is_paged_in_byte_order(api, prefix):
    ids = [prefix + name for name in ("10", "2", "B", "_", "a", "ab")]
    for executor_id in reversed(ids):
        api.create(executor_id)
    assert listed(api, prefix=prefix, limit=4) == (ids[:4], ids[3])
    assert listed(api, prefix=prefix, after=ids[3], limit=2) == (ids[4:], None)
    assert listed(api, prefix=prefix, after=prefix + "3") == (ids[2:], None)
    assert listed(api, prefix=prefix, after="0") == (ids, None)
    assert listed(api, prefix=prefix, after="z") == ([], None)
    assert listed(api, prefix=prefix + "a") == (ids[4:], None)
    assert listed(api, prefix=prefix + "_") == ([ids[3]], None)
    assert listed(api, after=ids[0], limit=2) == (ids[1:3], ids[2])
    assert listed(api, prefix="", after=ids[0], limit=2) == (ids[1:3], ids[2])


def test_a_page_holds_100_by_default(api, prefix):
    ids = [api.create(f"{prefix}{number:03}").id for number in range(101)]
    assert listed(api, prefix=prefix) == (ids[:100], ids[99])
    assert listed(api, prefix=prefix, limit=1000) == (ids, None)


def test_delete_by_prefix_takes_exactly_those(api, prefix):
    for name in ("a", "a_", "a_1", "A_1", "ax1", "b"):
        api.create(prefix + name)
    assert api.delete("/executors", prefix=prefix + "a_").ok() == {"deleted": 2}
    assert api.delete("/executors", prefix=prefix + "a_").ok() == {"deleted": 0}
    assert listed(api, prefix=prefix)[0] == [prefix + name for name in ("A_1", "a", "ax1", "b")]


@pytest.mark.parametrize("query", ["", "?prefix", "?prefix=", "?prefix=*", "?prefix=%00"])
def test_delete_by_prefix_needs_a_prefix(api, demo, query):
    with unchanged(demo):
        api.delete("/executors" + query).problem(422, "INVALID", "prefix")


def test_the_total_counts_the_whole_prefix_on_any_page(api, prefix):
    for name in ["a1", "a2", "a3", "b"]:
        api.put(f"/executors/{prefix}{name}", {"corePoolSize": 1}).ok(201)
    query = {"prefix": f"{prefix}a", "after": f"{prefix}a1", "limit": 1}
    assert api.get("/executors", total="true", **query).ok()["total"] == 3
    assert "total" not in api.get("/executors", **query).ok()
    assert api.get("/executors", total="true", limit=1).ok()["total"] >= 4
