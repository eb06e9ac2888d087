"""Moving the clock."""

import pytest
from building import event, op, step, submit, unchanged

LAST_STEP = 2**53 - 1
MOST_STEPS = 10**12
MOST_EVENTS = 250_000


def outcome(reply):
    return reply["stopReason"], reply["step"], reply["version"]


def test_one_step_by_default(demo):
    assert demo.step() == {
        "result": [],
        "stopReason": "STEPS",
        "version": 5,
        "step": 2,
        "events": [],
    }


def test_a_jump_is_one_command_that_costs_only_its_events(demo):
    assert demo.step(MOST_STEPS) == {
        "result": ["COMPLETED:a:t1", "STARTED:a:t2", "COMPLETED:a:t2"],
        "stopReason": "STEPS",
        "version": 5,
        "step": MOST_STEPS + 1,
        "events": [
            event(4, 3, "COMPLETED", "a", "t1"),
            event(5, 3, "STARTED", "a", "t2"),
            event(6, 5, "COMPLETED", "a", "t2"),
        ],
    }
    assert demo.state()["result"][1] == f"THREAD:a:IDLE:{MOST_STEPS - 4}"


def test_a_steps_lines_are_in_thread_order(create):
    tasks = [submit("t1"), submit("t2"), submit("t3"), submit("t4", 5)]
    executor = create(maximumPoolSize=3, keepAliveSteps=0, threads=["c", "b", "a"], commands=tasks)
    assert executor.step()["result"] == [
        *("COMPLETED:a:t1", "STARTED:a:t4"),
        *("COMPLETED:b:t2", "REMOVED:b"),
        *("COMPLETED:c:t3", "REMOVED:c"),
    ]


@pytest.mark.parametrize(
    "body, reason, clock",
    [
        ({"until": "EVENT"}, "EVENT", 3),
        ({"until": "EVENT", "steps": 1}, "STEPS", 2),
        ({"until": "EVENT", "steps": 2}, "EVENT", 3),
        ({"until": "IDLE"}, "IDLE", 5),
        ({"until": "IDLE", "steps": 3}, "STEPS", 4),
        ({"until": "IDLE", "steps": 4}, "IDLE", 5),
        ({"until": "IDLE", "steps": 99}, "IDLE", 5),
        ({"until": "TERMINATED"}, "STALLED", 5),
        ({"until": "TERMINATED", "steps": 99}, "STALLED", 5),
    ],
)
def test_until_stops_where_it_should(demo, body, reason, clock):
    assert outcome(demo.step(**body)) == (reason, clock, 5)


def test_until_runs_no_step_if_it_already_holds(create):
    executor = create(threads=["a"])
    with unchanged(executor):
        assert outcome(executor.step(until="IDLE")) == ("IDLE", 0, 1)


@pytest.mark.parametrize("until", ["EVENT", "IDLE", "TERMINATED"])
def test_until_stalls_when_nothing_can_happen(create, until):
    executor = create(commands=[submit("t")])
    with unchanged(executor):
        assert outcome(executor.step(until=until)) == ("STALLED", 0, 1)
    assert outcome(executor.step(7)) == ("STEPS", 7, 2)


def test_an_expiring_thread_is_an_event(create):
    executor = create(maximumPoolSize=2, keepAliveSteps=1000, threads=["a", "b"])
    assert executor.step(until="EVENT")["events"] == [event(3, 1000, "REMOVED", "b")]


@pytest.mark.parametrize("body", [{"until": "TERMINATED"}, {"steps": 99}])
def test_the_clock_stops_at_termination(demo, body):
    demo.post("/shutdown").ok()
    assert outcome(demo.step(**body)) == ("TERMINATED", 5, 6)
    with unchanged(demo):
        assert outcome(demo.step(**body)) == ("TERMINATED", 5, 6)
        assert outcome(demo.step(until="EVENT")) == ("TERMINATED", 5, 6)
        assert outcome(demo.step(until="IDLE")) == ("IDLE", 5, 6)


def test_the_clock_cannot_pass_what_a_double_holds(create):
    jumps, rest = divmod(LAST_STEP, MOST_STEPS)
    executor = create(threads=["a"], commands=[step(MOST_STEPS)] * jumps + [submit("t", 3)])
    before = executor.summary()
    executor.post("/step", {"steps": rest + 1}).problem(422, "INVALID", "steps")
    batch = executor.post("/commands", {"commands": [step(rest), step()]})
    batch.problem(422, "INVALID", "commands[1].steps")
    assert executor.summary() == before
    assert executor.step(until="IDLE")["step"] == LAST_STEP - rest + 3
    assert executor.step(rest - 3)["step"] == LAST_STEP
    executor.post("/step").problem(422, "INVALID", "steps")


def test_a_reply_is_cut_past_250000_events_but_every_step_runs(create):
    tasks = MOST_EVENTS // 2 + 2
    executor = create(model="JDK")
    for first in range(0, tasks, 50_000):
        executor.batch(*[op("submitTask", durationSteps=1)] * min(50_000, tasks - first))
    first_seq = executor.summary()["lastSeq"] + 1

    reply = executor.step(until="IDLE")
    assert (reply["truncated"], reply["step"]) == (True, tasks)
    assert (len(reply["result"]), len(reply["events"])) == (MOST_EVENTS, MOST_EVENTS)
    assert reply["events"][-1]["seq"] == first_seq + MOST_EVENTS - 1
    rest = executor.events(after=reply["events"][-1]["seq"])
    assert [item["type"] for item in rest] == ["COMPLETED", "STARTED", "COMPLETED"]
    assert executor.summary()["stats"]["completed"] == tasks
