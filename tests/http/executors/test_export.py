"""Export, and reading the past."""

import pytest
from building import DEFAULT_CONFIG, DEMO, op, step, submit, unchanged, without

DEMO_COMMANDS = [
    op("addThread", threadName="a"),
    submit("t1", 3, interruptible=True),
    submit("t2", 2, interruptible=True),
    step(1),
]


def test_the_export_is_the_first_config_and_resolved_commands(demo):
    demo.patch("", {"queueCapacity": 9, "rejectionPolicy": "discard"}).ok()
    made_up = demo.submit(steps=4, interruptible=False)["taskId"]
    demo.step(until="EVENT")
    demo.delete("/tasks/" + made_up).ok()
    demo.delete("/threads/a").ok()
    demo.post("/shutdown").ok()
    demo.post("/shutdown-now").ok()
    assert demo.export() == DEFAULT_CONFIG | DEMO | {
        "commands": [
            *DEMO_COMMANDS,
            op("configure", queueCapacity=9, rejectionPolicy="DISCARD"),
            submit(made_up, 4, interruptible=False),
            step(2),
            op("cancelTask", taskId=made_up),
            op("shutdownThread", threadName="a"),
            op("shutdown"),
            op("shutdownNow"),
        ]
    }


def test_an_export_can_be_posted_as_it_is(api, demo, prefix):
    api.put(f"/executors/{prefix}", demo.get("/commands").body).ok(201)
    assert api.get(f"/executors/{prefix}/state").ok() == demo.state() | {"id": prefix}


def test_after_gives_only_the_later_commands(demo):
    assert demo.export(after=2) == {"commands": DEMO_COMMANDS[2:]}
    assert demo.export(after=4) == {"commands": []}
    assert demo.export(after=1, atVersion=3) == {"commands": DEMO_COMMANDS[1:3]}


def test_at_step_is_the_last_moment_at_that_step(demo):
    with unchanged(demo):
        then = demo.state(atStep=0)
    assert (then["version"], then["step"]) == (3, 0)
    assert then["result"] == ["EXECUTOR:RUNNING", "THREAD:a:RUNNING:t1:3", "QUEUED:t2"]
    assert demo.state(atStep=0, queueLimit=0)["queue"] == []
    assert demo.state(atStep=1) == demo.state(atVersion=4) == demo.state()


def test_at_step_reaches_inside_a_jump(demo):
    demo.step(10**12)
    assert demo.state(atStep=4)["result"] == ["EXECUTOR:RUNNING", "THREAD:a:RUNNING:t2:1"]
    assert demo.state(atStep=10**9)["threads"][0]["idleSteps"] == 10**9 - 5
    assert demo.export(atStep=4)["commands"] == [*DEMO_COMMANDS, step(3)]


def test_a_branch_from_the_past_leaves_the_original_alone(create, demo):
    with unchanged(demo):
        branch = create(**demo.export(atVersion=2))
        branch.add_thread("b")
        assert branch.submit("t2", 2)["result"] == "STARTED:b"


def test_a_page_with_next_cannot_be_posted(api, demo, prefix):
    page = demo.export() | {"next": 4}
    assert "after" in api.put(f"/executors/{prefix}", page).problem(422, "INVALID", "next")
    api.get(f"/executors/{prefix}").problem(404, "NOT_FOUND")
    with unchanged(demo):
        later_page = {"commands": [step()], "next": 5}
        assert "after" in demo.post("/commands", later_page).problem(422, "INVALID", "next")


def rebuild_by_pages(create, original):
    """Returns how many commands each page held."""
    page = original.export()
    copy = create(**without(page, "next"))
    sizes = [len(page["commands"])]
    while "next" in page:
        assert page["next"] == sum(sizes)
        page = original.export(after=page["next"])
        copy.post("/commands", without(page, "next")).ok()
        sizes.append(len(page["commands"]))
    assert copy.summary() == original.summary() | {"id": copy.id}
    return sizes


@pytest.mark.parametrize("more, sizes", [(0, [50_000]), (2, [50_000, 2])])
def test_a_page_ends_at_the_most_commands_of_a_batch(create, more, sizes):
    executor = create(model="JDK", commands=[submit("t", 10**6), *[op("step")] * 49_999])
    executor.batch(*[step()] * more)
    assert rebuild_by_pages(create, executor) == sizes


def test_a_page_ends_at_the_most_work_of_a_batch(create):
    executor = create(model="TOMCAT", corePoolSize=10_000)
    # Each lower keep-alive wakes all 10,000 threads.
    wakes = [op("configure", keepAliveSteps=1000 - number) for number in range(520)]
    executor.batch(*wakes[:260])
    executor.batch(*wakes[260:])
    first, second = rebuild_by_pages(create, executor)
    assert first <= 500 and first + second == 520


def test_a_next_of_null_marks_a_whole_history(create, demo):
    copy = create(**demo.export(), next=None)
    assert copy.post("/commands", {"commands": [step()], "next": None}).ok()["version"] == 5
