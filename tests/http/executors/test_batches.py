"""Batches: all or none, with nothing in between."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from building import op, step, submit, unchanged

from harness import Executor

MOST_COMMANDS = 50_000


def test_each_entry_is_the_commands_reply_without_its_events(demo):
    assert demo.batch(
        op("addThread", threadName="b"),
        op("addThread", threadName="c"),
        op("shutdownThread", threadName="b"),
        submit("t3"),
        op("cancelTask", taskId="t2"),
        op("configure", keepAliveSteps=5),
        submit("t4"),
        op("step", until="EVENT"),
        op("shutdown"),
        op("shutdownNow"),
    ) == {
        "results": [
            op("addThread", result=True),
            op("addThread", result=False, reason="POOL_FULL"),
            op("shutdownThread", result=True),
            op("submitTask", result="QUEUED", outcome="QUEUED", taskId="t3"),
            op("cancelTask", result=True),
            op("configure", result=True),
            op("submitTask", result="QUEUED", outcome="QUEUED", taskId="t4"),
            op("step", result=["COMPLETED:a:t1", "STARTED:a:t3"], stopReason="EVENT"),
            op("shutdown", result=True),
            op("shutdownNow", result=["t4"]),
        ],
        "version": 13,
        "step": 3,
    }


def test_an_empty_batch_changes_nothing(demo):
    with unchanged(demo):
        assert demo.batch() == {"results": [], "version": 4, "step": 1}


# These touch every part of an executor, so that a missed rollback shows.
GOOD = [
    op("addThread", threadName="b"),
    submit("t3", 9),
    op("cancelTask", taskId="t2"),
    step(3),
    op("configure", maximumPoolSize=1),
    op("shutdownNow"),
]


@pytest.mark.parametrize(
    "bad, status, code, field",
    [
        (submit("t1"), 409, "DUPLICATE_TASK_ID", "commands[6].taskId"),
        (submit("t3"), 409, "DUPLICATE_TASK_ID", "commands[6].taskId"),
        (op("prestartCoreThreads"), 409, "WRONG_MODEL", "commands[6]"),
        (op("configure", corePoolSize=2), 422, "INVALID", "commands[6].corePoolSize"),
        (op("cancelTask"), 422, "INVALID", "commands[6].taskId"),
        (op("shutdownThread"), 422, "INVALID", "commands[6].threadName"),
        (op("getState"), 422, "INVALID", "commands[6].op"),
        ({"steps": 1}, 422, "INVALID", "commands[6].op"),
        ("step", 422, "INVALID", "commands[6]"),
        (None, 422, "INVALID", "commands[6]"),
    ],
)
def test_a_bad_entry_is_named_and_undoes_the_rest(create, demo, bad, status, code, field):
    twin = create(**demo.export())
    with unchanged(demo):
        demo.post("/commands", {"commands": [*GOOD, bad, step()]}).problem(status, code, field)
    assert demo.batch(*GOOD, step()) == twin.batch(*GOOD, step())
    assert demo.events() == twin.events()


def test_a_made_up_id_clashes_with_a_later_entry(create):
    executor = create()
    with unchanged(executor):
        commands = [op("submitTask", durationSteps=1), submit("task-1")]
        reply = executor.post("/commands", {"commands": commands})
        assert "earlier entry" in reply.problem(409, "DUPLICATE_TASK_ID", "commands[1].taskId")


@pytest.mark.parametrize(
    "body, field",
    [
        ({}, "commands"),
        ({"commands": {}}, "commands"),
        ({"commands": [], "threads": []}, "threads"),
    ],
)
def test_a_batch_is_a_list_of_commands(demo, body, field):
    demo.post("/commands", body).problem(422, "INVALID", field)


def test_a_batch_holds_50000_commands(api, demo, prefix):
    too_many = [op("step")] * (MOST_COMMANDS + 1)
    with unchanged(demo):
        reply = demo.post("/commands", {"commands": too_many})
        assert (reply.status, reply.json["code"]) == (413, "TOO_LARGE")
    reply = api.put(f"/executors/{prefix}", {"corePoolSize": 1, "commands": too_many})
    assert (reply.status, reply.json["code"]) == (413, "TOO_LARGE")
    assert demo.batch(*too_many[1:])["step"] == MOST_COMMANDS + 1


def test_a_batch_of_too_much_work_is_refused_whole(create):
    executor = create(model="TOMCAT", corePoolSize=10_000)
    before = executor.summary()
    # Each lower keep-alive wakes all 10,000 threads.
    wakes = [op("configure", keepAliveSteps=1000 - number) for number in range(510)]
    reply = executor.post("/commands", {"commands": wakes})
    assert (reply.status, reply.json["code"]) == (413, "TOO_LARGE")
    assert executor.summary() == before


def test_no_request_runs_inside_a_batch(api, create):
    executor_id = create(threads=["a"]).id

    def run(client_number):
        executor = Executor(api.another(), executor_id)
        for task in (f"t{client_number}-{number}" for number in range(25)):
            started, stepped = executor.batch(submit(task, 2), step(2))["results"]
            assert (started["result"], stepped["result"]) == ("STARTED:a", [f"COMPLETED:a:{task}"])
            assert executor.summary()["stats"]["activeCount"] == 0

    with ThreadPoolExecutor(4) as clients:
        list(clients.map(run, range(4)))
    assert Executor(api, executor_id).summary()["step"] == 200
