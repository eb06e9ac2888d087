"""The event log in pages, and requests that wait."""

import select
import time

import pytest
from building import event, op, submit

LONGEST_WAIT = 60_000
DEMO_EVENTS = [
    event(1, 0, "THREAD_ADDED", "a"),
    event(2, 0, "STARTED", "a", "t1"),
    event(3, 0, "QUEUED", task="t2"),
]


def has_reply(pending, within_seconds):
    return bool(select.select([pending.connection.sock], [], [], within_seconds)[0])


def waiting(executor, path, **query):
    """A request that has had time to arrive, and has no answer."""
    pending = executor.begin_get(path, waitMillis=LONGEST_WAIT, **query)
    assert not has_reply(pending, 0.02)
    return pending


def woken(pending):
    """The reply, which must come well before the wait would have run out."""
    assert has_reply(pending, LONGEST_WAIT / 2000)
    return pending.receive()


@pytest.mark.parametrize(
    "query, seqs, following",
    [
        ({}, [1, 2, 3], 3),
        ({"limit": 2}, [1, 2], 2),
        ({"after": 1, "limit": 1}, [2], 2),
        ({"after": 3}, [], 3),
        ({"after": 99}, [], 99),
    ],
)
def test_events_are_paged_by_seq(demo, query, seqs, following):
    events = [DEMO_EVENTS[seq - 1] for seq in seqs]
    assert demo.get("/events", **query).ok() == {"events": events, "next": following}


def test_a_page_holds_1000_by_default(create):
    executor = create(commands=[submit(f"t{number}") for number in range(1001)])
    assert executor.get("/events").ok()["next"] == 1000
    assert len(executor.events(limit=10_000)) == 1001


def test_a_poll_with_a_backlog_does_not_wait(demo):
    reply = woken(demo.begin_get("/events", after=2, waitMillis=LONGEST_WAIT))
    assert reply.ok() == {"events": DEMO_EVENTS[2:], "next": 3}


def test_polls_wait_for_an_event_and_not_for_a_mere_step(demo):
    polls = [waiting(demo, "/events", after=3, limit=1) for _ in range(3)]
    assert demo.step()["events"] == []
    demo.step()
    for poll in polls:
        assert woken(poll).ok() == {"events": [event(4, 3, "COMPLETED", "a", "t1")], "next": 4}


def test_a_poll_sees_nothing_of_a_failed_batch(demo):
    poll = waiting(demo, "/events", after=3)
    assert demo.post("/commands", {"commands": [submit("x"), submit("x")]}).status == 409
    demo.submit("y")
    assert woken(poll).ok()["events"] == [event(4, 1, "QUEUED", task="y")]


@pytest.mark.parametrize(
    "path, query, expected",
    [("/events", {"after": 3}, {"events": [], "next": 3}), ("/termination", {}, {"result": False})],
)
def test_a_wait_runs_out_and_the_connection_lives_on(demo, path, query, expected):
    began = time.monotonic()
    assert demo.get(path, waitMillis=100, **query).ok() == expected
    assert time.monotonic() - began >= 0.099
    assert demo.get(path, **query).ok() == expected


def test_await_termination_waits_through_tidying(create):
    executor = create(model="JDK", terminatedHookSteps=1)
    pending = waiting(executor, "/termination")
    executor.batch(op("shutdown"))
    assert executor.summary()["runState"] == "TIDYING"
    assert not has_reply(pending, 0.02)
    executor.step()
    assert woken(pending).ok() == {"result": True}
    assert woken(executor.begin_get("/termination", waitMillis=LONGEST_WAIT)).ok()["result"]


@pytest.mark.parametrize("by_prefix", [False, True])
def test_deleting_an_executor_ends_its_waiters(api, demo, by_prefix):
    waiters = [waiting(demo, "/events", after=3), waiting(demo, "/termination")]
    assert (api.delete("/executors", prefix=demo.id) if by_prefix else demo.delete()).status < 300
    for pending in waiters:
        woken(pending).problem(404, "NOT_FOUND")


def test_a_waiter_that_left_harms_no_other(demo):
    gone, staying = waiting(demo, "/events", after=3), waiting(demo, "/events", after=3)
    gone.close()
    demo.submit("t3")
    assert woken(staying).ok()["next"] == 4
