"""The event log as server-sent events."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from building import event, step, submit
from probe import STREAM


def contents(messages):
    return [(message.event, message.data) for message in messages]


def events_in(messages):
    return [message.data for message in messages if message.event == "message"]


def caught_up(executor, **options):
    stream = executor.stream(**options)
    stream.through("version")
    return stream


def test_the_backlog_comes_first_and_then_the_summary(demo):
    with demo.stream() as stream:
        backlog = [("message", item) for item in demo.events()]
        assert contents(stream.through("version")) == [*backlog, ("version", demo.summary())]
        assert {"no-cache", "no-store"} & set(stream.headers["Cache-Control"].split(", "))


def test_after_skips_the_start_of_the_backlog(demo):
    with demo.stream(after=2) as stream:
        assert events_in(stream.through("version")) == demo.events(after=2)


@pytest.mark.parametrize(
    "accept", ["text/event-stream, */*;q=0.1", "application/json;q=0.4, TEXT/Event-Stream; Q=0.5"]
)
def test_a_stream_is_chosen_among_other_accepted_types(demo, accept):
    with demo.stream({"Accept": accept}, after=3) as stream:
        assert next(stream).event == "version"


@pytest.mark.parametrize(
    "accept", ["*/*", "text/event-stream;q=0", "application/json, text/event-stream;q=0.9"]
)
def test_json_is_sent_unless_a_stream_is_preferred(demo, accept):
    assert demo.get("/events", headers={"Accept": accept}).ok()["next"] == 3


def test_each_change_sends_its_events_and_then_the_summary(demo):
    with caught_up(demo) as first, caught_up(demo) as second:
        demo.step(2)
        for stream in (first, second):
            assert contents(stream.through("version")) == [
                ("message", event(4, 3, "COMPLETED", "a", "t1")),
                ("message", event(5, 3, "STARTED", "a", "t2")),
                ("version", demo.summary()),
            ]


def test_a_step_with_no_event_is_told(demo):
    with caught_up(demo) as stream:
        assert demo.step()["events"] == []
        assert contents([next(stream)]) == [("version", demo.summary())]


def test_what_changes_nothing_sends_nothing(demo):
    with caught_up(demo) as stream:
        assert demo.add_thread("a")["result"] is False
        assert demo.post("/commands", {"commands": [step(9), submit("t1")]}).status == 409
        demo.delete().ok(204)
        assert contents(stream) == [("deleted", {"id": demo.id})]


def test_every_id_resumes_just_after_its_message(demo):
    with demo.stream() as stream:
        messages = stream.through("version")
    demo.step(9)
    for index, message in enumerate(messages):
        seen = events_in(messages[: index + 1])
        with demo.stream({"Last-Event-ID": message.id}, after=0) as resumed:
            assert seen + events_in(resumed.through("version")) == demo.events()


def test_an_id_from_an_earlier_executor_gets_deleted(create, demo):
    with caught_up(demo) as stream:
        stale_id = stream.last_id
    history = demo.export()
    demo.delete().ok(204)
    demo.put("", history).ok(201)
    with demo.stream({"Last-Event-ID": stale_id}) as stream:
        assert contents(stream) == [("deleted", {"id": demo.id})]


def test_a_stream_that_cannot_start_is_an_ordinary_error(api, demo, prefix):
    api.get(f"/executors/{prefix}/events", headers=STREAM).problem(404, "NOT_FOUND")
    demo.get("/events", headers=STREAM, after="x").problem(422, "INVALID", "after")
    garbled = demo.get("/events", headers=STREAM | {"Last-Event-ID": "no such id"})
    garbled.problem(422, "INVALID", "Last-Event-ID")


def test_a_backlog_longer_than_a_page_comes_whole(create):
    executor = create(commands=[submit(f"{number:0100}") for number in range(2500)])
    with executor.stream() as stream:
        assert events_in(stream.through("version")) == executor.events(limit=10_000)


def test_reconnecting_while_others_write_leaves_no_gap_and_no_repeat(api, create):
    executor = create(threads=["a"])
    rounds = 100

    def write():
        client = api.another()
        for number in range(rounds):
            client.post(executor.path + "/commands", {"commands": [submit(f"t{number}"), step()]})

    seen, resume = [], {}
    with ThreadPoolExecutor(1) as writers:
        writing = writers.submit(write)
        while len(seen) < 1 + 2 * rounds:
            with executor.stream(resume) as stream:
                goal = min(len(seen) + 7, 1 + 2 * rounds)
                while len(seen) < goal:
                    seen += events_in([next(stream)])
                resume = {"Last-Event-ID": stream.last_id}
        writing.result()
    assert seen == executor.events()
