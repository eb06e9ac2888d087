"""Open tasks, nested tasks, deadlocks, and the reasons for rejections."""

import pytest
from building import event, op, step, submit, unchanged, warning_codes, without
from harness import Executor

POOLS = {
    "MANUAL": {"model": "MANUAL", "threads": ["worker-1"]},
    "JDK": {"model": "JDK"},
    "TOMCAT": {"model": "TOMCAT"},
}
in_every_model = pytest.mark.parametrize("pool", POOLS.values(), ids=POOLS)
STARVED = [submit("parent", 2, waitsFor=["child"]), submit("child", 3)]


def open_task(task_id, **fields):
    return op("submitTask", taskId=task_id, open=True, **fields)


def record(executor, task_id):
    return executor.get(f"/tasks/{task_id}").ok()


@in_every_model
def test_an_open_task_holds_its_thread_until_it_fails(create, pool):
    executor = create(**pool, commands=[open_task("a"), submit("b")])
    assert executor.step(until="IDLE")["stopReason"] == "STALLED"
    state = executor.state()
    assert state["result"][1] == "THREAD:worker-1:RUNNING:a:OPEN"
    assert (state["threads"][0]["remainingSteps"], state["threads"][0]["open"]) == (None, True)
    assert 'executor_active_threads{name="%s"} 1' % executor.id in executor.get("/metrics").text

    with unchanged(executor):
        for task in ("b", "unknown"):
            assert executor.post(f"/tasks/{task}/complete").ok()["reason"] == "NOT_RUNNING"
    assert executor.post("/tasks/a/complete", {"failed": True}).ok()["result"]
    assert executor.post("/tasks/a/complete").ok()["reason"] == "ALREADY_ENDING"

    assert executor.step()["result"] == ["FAILED:worker-1:a", "STARTED:worker-1:b"]
    [failed] = executor.get("/tasks", status="FAILED").ok()["tasks"]
    assert (failed["taskId"], failed["durationSteps"], failed["endedAt"]) == ("a", None, 1)
    assert executor.summary()["stats"]["failed"] == 1


@in_every_model
def test_a_starvation_is_named_and_its_cure_works(create, pool):
    executor = create(**pool, commands=STARVED)
    reply = executor.step(until="IDLE")
    assert (reply["stopReason"], warning_codes(reply)) == ("DEADLOCK", ["DEADLOCK"])
    wait = {"taskId": "parent", "threadName": "worker-1", "awaitedTaskId": "child"}
    assert reply["deadlock"] == {"kind": "STARVATION", "taskCount": 1, "waits": [wait]}
    assert executor.batch(op("step", until="EVENT"))["results"][0]["deadlock"] == reply["deadlock"]
    assert record(executor, "parent")["waitingFor"] == ["child"]
    stuck = executor.state()
    assert stuck["result"][1] == "THREAD:worker-1:RUNNING:parent:WAITING"
    assert stuck["deadlock"] == reply["deadlock"]

    detail = reply["warnings"][0]["detail"]
    assert "parent waits for child" in detail
    if pool["model"] == "MANUAL":
        assert "raise maximumPoolSize and add a thread" in detail
        executor.batch(op("configure", maximumPoolSize=2), op("addThread", threadName="b"))
    else:
        assert "raise corePoolSize and maximumPoolSize to 2" in detail
        executor.batch(op("configure", corePoolSize=2, maximumPoolSize=2))
    assert executor.step(until="IDLE")["stopReason"] == "IDLE"
    assert record(executor, "parent")["endedAt"] == record(executor, "child")["endedAt"] + 2
    assert executor.state(atVersion=stuck["version"]) == stuck


def test_a_circle_is_named_without_the_tasks_that_only_wait_for_it(create):
    waits = {"outside": "a", "a": "b", "b": "c", "c": "a"}
    commands = [submit(task, waitsFor=[awaited]) for task, awaited in waits.items()]
    executor = create(model="JDK", corePoolSize=5, commands=[*commands, submit("other", 7)])
    assert executor.step()["deadlock"]["kind"] == "CIRCLE"
    reply = executor.step(until="IDLE")
    assert (reply["stopReason"], reply["step"]) == ("DEADLOCK", 7)
    assert [wait["taskId"] for wait in reply["deadlock"]["waits"]] == ["a", "b", "c"]
    executor.post("/shutdown-now").ok()
    assert executor.step(until="TERMINATED")["stopReason"] == "TERMINATED"


@pytest.mark.parametrize(
    "policy, stop", [("ABORT", "IDLE"), ("CALLER_RUNS", "IDLE"), ("DISCARD", "STALLED")]
)
def test_only_an_end_that_the_caller_hears_of_releases_a_waiter(create, policy, stop):
    executor = create(model="JDK", queueCapacity=0, rejectionPolicy=policy, commands=STARVED)
    reply = executor.step(until="IDLE")
    assert reply["stopReason"] == stop
    assert stop == "IDLE" or warning_codes(reply) == ["WAITS_FOR_LOST_TASK"]


@in_every_model
def test_an_export_rebuilds_it_and_a_failed_batch_leaves_no_wait(create, pool):
    commands = [open_task("a", waitsFor=["b"]), op("completeTask", taskId="a", failed=True), step()]
    executor = create(**pool, commands=commands + STARVED)
    with unchanged(executor):
        bad = [op("cancelTask", taskId="child"), submit(None, waitsFor=["x"]), submit("task-4")]
        executor.post("/commands", {"commands": bad}).problem(
            409, "DUPLICATE_TASK_ID", "commands[2].taskId"
        )
    copy = create(**executor.export())
    assert without(copy.state(), "id") == without(executor.state(), "id")
    assert copy.get("/tasks").ok() == executor.get("/tasks").ok()


def test_the_longest_waits_fit_the_store_and_an_export_page(start_server, tmp_path):
    ids = [f"{number:0100}" for number in range(100)]
    commands = [submit(f"t{number}", waitsFor=ids) for number in range(1100)]
    commands += [op("completeTask", taskId="t0", failed=True), step()]
    with start_server("--data", tmp_path / "data") as server:
        before = server.client().create("big", model="JDK", commands=commands).state()
    executor = Executor(start_server("--data", tmp_path / "data").client(), "big")
    assert executor.state() == before
    assert executor.export()["next"] == 50_000 // 101


@pytest.mark.parametrize(
    "body, field",
    [
        ({"open": True, "durationSteps": 1}, "durationSteps"),
        ({"open": False}, "durationSteps"),
        ({"open": "yes"}, "open"),
        ({"open": True, "waitsFor": "a"}, "waitsFor"),
        ({"open": True, "waitsFor": ["a", "no good"]}, "waitsFor[1]"),
        ({"open": True, "waitsFor": [None]}, "waitsFor[0]"),
        ({"open": True, "waitsFor": ["a"] * 101}, "waitsFor"),
    ],
)
def test_a_bad_task_names_its_field(demo, body, field):
    with unchanged(demo):
        demo.post("/tasks", body).problem(422, "INVALID", field)
        batch = {"commands": [step(), op("submitTask", **body)]}
        demo.post("/commands", batch).problem(422, "INVALID", f"commands[1].{field}")


def test_a_bad_completion_names_its_field(demo):
    with unchanged(demo):
        demo.post("/tasks/t1/complete", {"failed": 1}).problem(422, "INVALID", "failed")
        demo.post("/tasks/t.1/complete").problem(422, "INVALID", "taskId")


@in_every_model
def test_a_rejection_keeps_the_sizes_and_limits_of_its_moment(create, pool):
    executor = create(**pool, queueCapacity=1, commands=[submit("a"), submit("b")])
    reply = executor.submit("c")
    assert reply["outcome"] == "REJECTED"
    assert "was full (1 of 1), so the task was rejected." in reply["rejection"]["detail"]
    assert without(reply["rejection"], "detail") == {
        "reason": "QUEUE_FULL" if pool["model"] == "MANUAL" else "POOL_AND_QUEUE_FULL",
        "rejectionPolicy": "ABORT",
        **dict.fromkeys(["poolSize", "activeCount", "queueSize"], 1),
        **dict.fromkeys(["corePoolSize", "maximumPoolSize", "queueCapacity"], 1),
    }

    executor.patch("", {"rejectionPolicy": "DISCARD_OLDEST"}).ok()
    dropping = executor.submit("d")
    assert dropping["outcome"] == "QUEUED"
    assert dropping["rejection"]["detail"].endswith("so b was dropped to make room for d.")
    executor.batch(step(), op("shutdown"))
    late = executor.submit("e")["rejection"]
    assert (late["reason"], late["queueSize"]) == ("SHUT_DOWN", 0)

    reasons = [task.get("rejection") for task in executor.get("/tasks").ok()["tasks"]]
    assert reasons == [None, dropping["rejection"], reply["rejection"], dropping["rejection"], late]


def test_a_batch_gives_its_events_when_asked_and_they_show_what_changed(create):
    executor = create(model="JDK", commands=[op("configure", maximumPoolSize=3)])
    body = {"commands": [op("configure", corePoolSize=1, maximumPoolSize=2), op("shutdown")]}
    events = executor.post("/commands", body, events="true").ok()["events"]
    changes = {"maximumPoolSize": {"from": 3, "to": 2}}
    assert events[0] == event(2, 0, "CONFIGURED") | {"changes": changes}
    assert events == executor.events(after=1)
    assert "events" not in executor.post("/commands", body).ok()
