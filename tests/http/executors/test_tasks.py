"""Each task's record."""

import pytest
from building import op, step, submit, without


def record(task_id, status, duration, submitted, started=None, ended=None, thread=None):
    return {
        "taskId": task_id,
        "status": status,
        "durationSteps": duration,
        "submittedAt": submitted,
        "startedAt": started,
        "endedAt": ended,
        "threadName": thread,
    }


def policy(name):
    return op("configure", rejectionPolicy=name)


def test_a_record_follows_its_task(demo):
    assert demo.get("/tasks/t2").ok() == record("t2", "QUEUED", 2, 0)
    demo.step(2)
    assert demo.get("/tasks/t2").ok() == record("t2", "RUNNING", 2, 0, 3, None, "a")
    demo.step(9)
    assert demo.get("/tasks/t2").ok() == record("t2", "COMPLETED", 2, 0, 3, 5, "a")


def test_an_unknown_task_is_a_404(demo):
    assert "T1" in demo.get("/tasks/T1").problem(404, "NOT_FOUND")


def test_every_fate_is_recorded_and_can_be_listed(create):
    executor = create(model="JDK", queueCapacity=1)
    executor.batch(
        *(submit("done", 1), step(), submit("cut", 9), submit("old", 2), step()),
        *(submit("no", 3), policy("DISCARD"), submit("lost", 4)),
        *(policy("CALLER_RUNS"), submit("self", 5), policy("DISCARD_OLDEST"), submit("new", 6)),
        *(step(), op("cancelTask", taskId="new"), submit("last", 7)),
        *(step(), op("shutdownNow"), step()),
    )
    records = [
        record("done", "COMPLETED", 1, 0, 0, 1, "worker-1"),
        record("cut", "INTERRUPTED", 9, 1, 1, 5, "worker-1"),
        record("old", "DROPPED", 2, 1, ended=2),
        record("no", "REJECTED", 3, 2, ended=2),
        record("lost", "DISCARDED", 4, 2, ended=2),
        record("self", "CALLER_RAN", 5, 2, ended=2),
        record("new", "CANCELLED", 6, 2, ended=3),
        record("last", "DRAINED", 7, 3, ended=4),
    ]
    listed = executor.get("/tasks").ok()["tasks"]
    assert [without(task, "rejection") for task in listed] == records
    turned_away = [task["taskId"] for task in listed if "rejection" in task]
    assert turned_away == ["old", "no", "lost", "self", "new"]
    for expected in listed:
        assert executor.get("/tasks/" + expected["taskId"]).ok() == expected
        assert executor.get("/tasks", status=expected["status"]).ok()["tasks"] == [expected]


@pytest.mark.parametrize(
    "query, ids, following",
    [
        ({"limit": 2}, "ed", "d"),
        ({"limit": 2, "after": "d"}, "cb", "b"),
        ({"limit": 3, "after": "d"}, "cba", None),
        ({"after": "a"}, "", None),
        ({"status": "RUNNING"}, "e", None),
        ({"status": "QUEUED", "limit": 2}, "db", "b"),
        ({"status": "QUEUED", "after": "c"}, "ba", None),
    ],
)
def test_tasks_are_paged_in_submission_order(create, query, ids, following):
    executor = create(threads=["x"], commands=[*map(submit, "edcba"), op("cancelTask", taskId="c")])
    page = executor.get("/tasks", **query).ok()
    assert ([task["taskId"] for task in page["tasks"]], page["next"]) == (list(ids), following)


def test_a_page_holds_1000_by_default(create):
    executor = create(commands=[submit(f"t{number}") for number in range(1, 1002)])
    page = executor.get("/tasks").ok()
    assert (len(page["tasks"]), page["next"]) == (1000, "t1000")
    assert len(executor.get("/tasks", limit=10_000).ok()["tasks"]) == 1001


def test_tasks_are_found_by_a_part_of_their_id(create):
    executor = create(model="JDK", commands=[submit(name) for name in ["ab", "b", "cab", "Ab"]])

    def found(**query):
        page = executor.get("/tasks", contains="ab", **query).ok()
        return [task["taskId"] for task in page["tasks"]], page["next"]

    assert found() == (["ab", "cab"], None)
    assert found(limit=1) == (["ab"], "ab")
    assert found(after="ab") == found(status="QUEUED") == (["cab"], None)
