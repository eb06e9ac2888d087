"""Each command's own route, but for step."""

import pytest
from building import DEFAULT_CONFIG, DEMO, event, op, stats, step, submit, unchanged
from building import warning_codes


def reply(result, version, at_step, *events, **more):
    return {"result": result, "version": version, "step": at_step, "events": list(events)} | more


def admission(result, task_id, *rest):
    return reply(result, *rest, outcome=result.partition(":")[0], taskId=task_id)


def assert_refused(executor, method, path, reason, body=None):
    now = executor.summary()
    with unchanged(executor):
        expected = reply(False, now["version"], now["step"], reason=reason)
        assert executor.request(method, path, body).ok() == expected


def test_a_new_thread_takes_no_task_until_the_next_step(demo):
    assert demo.add_thread("b") == reply(True, 5, 1, event(4, 1, "THREAD_ADDED", "b"))
    assert demo.state()["queue"] == ["t2"]
    assert demo.step()["result"] == ["STARTED:b:t2"]


def test_add_thread_says_why_it_refuses(demo):
    assert_refused(demo, "POST", "/threads", "NAME_IN_USE", {"threadName": "a"})
    demo.add_thread("b")
    assert_refused(demo, "POST", "/threads", "POOL_FULL", {"threadName": "c"})
    demo.post("/shutdown").ok()
    assert_refused(demo, "POST", "/threads", "SHUTDOWN_STARTED", {"threadName": "a"})


def test_an_idle_thread_goes_at_once_and_its_name_is_free(create):
    executor = create(threads=["a"])
    assert executor.delete("/threads/a").ok() == reply(True, 2, 0, event(2, 0, "REMOVED", "a"))
    assert executor.add_thread("a")["result"] is True


def test_a_running_thread_finishes_its_task_first(demo):
    assert demo.delete("/threads/a").ok() == reply(True, 5, 1, event(4, 1, "STOPPING", "a"))
    assert demo.step(2)["result"] == ["COMPLETED:a:t1", "REMOVED:a"]


def test_shutdown_thread_says_why_it_refuses(demo):
    assert_refused(demo, "DELETE", "/threads/b", "NO_SUCH_THREAD")
    demo.delete("/threads/a").ok()
    assert_refused(demo, "DELETE", "/threads/a", "ALREADY_STOPPING")
    demo.post("/shutdown-now").ok()
    assert_refused(demo, "DELETE", "/threads/b", "SHUTDOWN_STARTED")


def test_a_task_starts_or_queues(create):
    executor = create(threads=["a"])
    started, queued = event(2, 0, "STARTED", "a", "t1"), event(3, 0, "QUEUED", task="t2")
    assert executor.submit("t1", 10**6) == admission("STARTED:a", "t1", 2, 0, started)
    assert executor.submit("t2") == admission("QUEUED", "t2", 3, 0, queued)


def test_a_thread_made_on_demand_is_added_before_its_task_starts(create):
    events = event(1, 0, "THREAD_ADDED", "worker-1"), event(2, 0, "STARTED", "worker-1", "t")
    assert create(model="JDK").submit("t") == admission("STARTED:worker-1", "t", 1, 0, *events)


@pytest.mark.parametrize(
    "policy, result, fates, counter",
    [
        ("ABORT", "REJECTED", [("REJECTED", "t3")], "rejected"),
        ("DISCARD", "DISCARDED", [("DISCARDED", "t3")], "discarded"),
        ("CALLER_RUNS", "CALLER_RAN", [("CALLER_RAN", "t3")], "callerRan"),
        ("DISCARD_OLDEST", "QUEUED:DROPPED:t2", [("DROPPED", "t2"), ("QUEUED", "t3")], "dropped"),
    ],
)
def test_a_rejection_is_a_recorded_result(create, policy, result, fates, counter):
    commands = [submit("t1"), submit("t2")]
    executor = create(queueCapacity=1, rejectionPolicy=policy, threads=["a"], commands=commands)
    events = [event(seq, 0, fate, task=task) for seq, (fate, task) in enumerate(fates, 4)]
    submitted = executor.submit("t3")
    assert submitted.pop("rejection")["rejectionPolicy"] == policy
    assert submitted == admission(result, "t3", 4, 0, *events)
    ones = ["poolSize", "activeCount", "queueSize", "largestPoolSize", "largestQueueSize", counter]
    assert executor.summary()["stats"] == stats(submitted=3, **dict.fromkeys(ones, 1))
    for task in ("t1", "t2", "t3"):
        with unchanged(executor):
            again = executor.post("/tasks", {"taskId": task, "durationSteps": 1})
            assert task in again.problem(409, "DUPLICATE_TASK_ID", "taskId")


@pytest.mark.parametrize("model, result", [("MANUAL", "REJECTED"), ("JDK", "DISCARDED")])
def test_no_task_runs_after_shutdown(create, model, result):
    executor = create(model=model, rejectionPolicy="CALLER_RUNS", commands=[op("shutdown")])
    assert executor.submit("late")["result"] == result


def test_a_made_up_task_id_is_never_one_in_use(create):
    taken = ["task-1", "task-3", "task-4", "task-6"]
    executor = create(commands=[submit(task) for task in taken])
    made = [executor.submit()["taskId"] for _ in range(4)]
    assert len({*taken, *made}) == 8
    assert all(task.removeprefix("task-").isdigit() for task in made)
    assert create().submit()["taskId"] == "task-1"


def test_a_pool_with_no_threads_names_the_cures(create):
    executor = create()
    in_batch = executor.batch(submit("t"), step())["results"]
    for answer in (*in_batch, executor.submit(), executor.step()):
        assert warning_codes(answer) == ["NO_THREADS"]
        assert "/threads" in answer["warnings"][0]["detail"]
        assert "JDK" in answer["warnings"][0]["detail"]
    executor.add_thread("a")
    assert "warnings" not in executor.submit() | executor.step()


def test_only_a_queued_task_can_be_cancelled(demo):
    assert demo.delete("/tasks/t2").ok() == reply(True, 5, 1, event(4, 1, "CANCELLED", task="t2"))
    for task in ("t1", "t2", "never-submitted"):
        assert_refused(demo, "DELETE", f"/tasks/{task}", "NOT_QUEUED")
    assert (demo.state()["queue"], demo.summary()["stats"]["cancelled"]) == ([], 1)


def test_shutdown_lets_the_queue_run(demo):
    began = event(4, 1, "RUN_STATE", run_state="SHUTDOWN")
    assert demo.post("/shutdown").ok() == reply(True, 5, 1, began)
    assert_refused(demo, "POST", "/shutdown", "SHUTDOWN_STARTED")
    assert demo.step(4)["events"] == [
        event(5, 3, "COMPLETED", "a", "t1"),
        event(6, 3, "STARTED", "a", "t2"),
        event(7, 5, "COMPLETED", "a", "t2"),
        event(8, 5, "REMOVED", "a"),
        event(9, 5, "RUN_STATE", run_state="TIDYING"),
        event(10, 5, "RUN_STATE", run_state="TERMINATED"),
    ]
    assert demo.state()["result"] == ["EXECUTOR:TERMINATED"]


def test_shutdown_refuses_to_strand_the_queue(demo):
    demo.delete("/threads/a").ok()
    assert_refused(demo, "POST", "/shutdown", "QUEUE_STRANDED")


def test_shutdown_now_drains_and_interrupts_once(create):
    tasks = [submit("soft", 9), submit("hard", 3, interruptible=False), submit("q1"), submit("q2")]
    executor = create(corePoolSize=2, threads=["a", "b"], commands=tasks)
    assert executor.post("/shutdown-now").ok() == reply(
        ["q1", "q2"],
        7,
        0,
        event(7, 0, "RUN_STATE", run_state="STOP"),
        event(8, 0, "DRAINED", task="q1"),
        event(9, 0, "DRAINED", task="q2"),
    )
    with unchanged(executor):
        assert executor.post("/shutdown-now").ok() == reply([], 7, 0)
    assert executor.step()["result"] == ["INTERRUPTED:a:soft", "REMOVED:a"]
    assert executor.step(2)["result"] == ["COMPLETED:b:hard", "REMOVED:b"]
    assert executor.summary()["stats"] == stats(
        largestPoolSize=2, largestQueueSize=2, submitted=4, completed=1, interrupted=1, drained=2
    )


@pytest.mark.parametrize("model", ["MANUAL", "JDK", "TOMCAT"])
def test_the_five_run_states(create, model):
    threads = {"threads": ["a"]} if model == "MANUAL" else {}
    executor = create(model=model, terminatedHookSteps=2, commands=[submit("t", 9)], **threads)
    for command, expected in [
        (step(), ("RUNNING", "RUNNING", -(1 << 29) + 1)),
        (op("shutdown"), ("SHUTDOWN", "SHUTTING_DOWN", 1)),
        (op("shutdownNow"), ("STOP", "SHUTTING_DOWN", (1 << 29) + 1)),
        (step(), ("TIDYING", "SHUTTING_DOWN", 2 << 29)),
        (step(), ("TIDYING", "SHUTTING_DOWN", 2 << 29)),
        (step(), ("TERMINATED", "TERMINATED", 3 << 29)),
    ]:
        executor.batch(command)
        state = executor.state()
        assert (state["runState"], state["state"], state["ctl"]) == expected
        assert state["result"][0] == "EXECUTOR:" + state["state"]


def test_prestart_creates_the_missing_core_threads(create):
    executor = create(model="JDK", corePoolSize=3, commands=[submit("t")])
    added = event(3, 0, "THREAD_ADDED", "worker-2"), event(4, 0, "THREAD_ADDED", "worker-3")
    assert executor.post("/prestart").ok() == reply(2, 2, 0, *added)
    with unchanged(executor):
        assert executor.post("/prestart").ok() == reply(0, 2, 0)


@pytest.mark.parametrize(
    "model, method, path, body",
    [
        ("MANUAL", "POST", "/prestart", None),
        ("JDK", "POST", "/threads", {"threadName": "a"}),
        ("TOMCAT", "POST", "/threads", {"threadName": "a"}),
        ("TOMCAT", "DELETE", "/threads/worker-1", None),
    ],
)
def test_a_command_that_the_model_lacks_is_a_conflict(create, model, method, path, body):
    executor = create(model=model)
    with unchanged(executor):
        assert model in executor.request(method, path, body).problem(409, "WRONG_MODEL")


def test_configure_changes_the_given_fields_at_once(demo):
    change = {"corePoolSize": 5, "maximumPoolSize": 6, "rejectionPolicy": "CALLER_RUNS"}
    changes = {name: {"from": (DEFAULT_CONFIG | DEMO)[name], "to": change[name]} for name in change}
    configured = event(4, 1, "CONFIGURED") | {"changes": changes}
    assert demo.patch("", change).ok() == reply(True, 5, 1, configured)
    assert demo.summary()["config"] == DEFAULT_CONFIG | DEMO | change


def test_a_config_can_be_read_edited_and_sent_back(demo):
    config = demo.summary()["config"] | {"keepAliveSteps": 0}
    demo.patch("", config).ok()
    assert demo.summary()["config"] == config


def test_raising_the_core_size_starts_queued_tasks(create):
    executor = create(model="JDK", maximumPoolSize=9, commands=[submit("t1"), submit("t2")])
    assert executor.patch("", {"corePoolSize": 5}).ok()["events"] == [
        event(4, 0, "CONFIGURED") | {"changes": {"corePoolSize": {"from": 1, "to": 5}}},
        event(5, 0, "THREAD_ADDED", "worker-2"),
        event(6, 0, "STARTED", "worker-2", "t2"),
    ]


def test_a_lower_capacity_drops_nothing(demo):
    demo.submit("t3")
    demo.patch("", {"queueCapacity": 1}).ok()
    rejected = demo.submit("t4")
    assert rejected["result"] == "REJECTED"
    assert (rejected["rejection"]["queueSize"], rejected["rejection"]["queueCapacity"]) == (2, 1)
    assert demo.state()["queue"] == ["t2", "t3"]
