"""Each wrong value is a 422 that names its field, and changes nothing."""

import pytest
from building import op, step, submit, unchanged

BAD_NAMES = ["", "x" * 101, "a b", "a:b", "a/b", "é", "a\n", 7, ["a"]]
NOT_INTEGERS = ["1", 1.5, True, [1], {}, 1e300, 2**53 + 1]
JDK = {"model": "JDK"}


def cases(field, values, base=None):
    return [((base or {}) | {field: value}, field) for value in values]


def short(value):
    return str(value)[:60]


BAD_SETTINGS = [
    *cases("corePoolSize", [0, -1, 1001, *NOT_INTEGERS]),
    *cases("maximumPoolSize", [0, 1001, "2"]),
    *cases("maximumPoolSize", [2], {"corePoolSize": 3}),
    *cases("keepAliveSteps", [-1, 1_000_001, 0.5]),
    *cases("queueCapacity", [0, -1, 100_001, "5"]),
    *cases("rejectionPolicy", ["BLOCK", "", "ABORT ", 0]),
    *cases("allowCoreThreadTimeOut", [True, "false", 0]),
    *cases("terminatedHookSteps", [-1, 1_000_001]),
    *cases("model", ["NETTY", 1]),
    *cases("corepoolsize", [1]),
]
BAD_ON_DEMAND_SETTINGS = [
    *cases("corePoolSize", [-1, 10_001], JDK),
    *cases("maximumPoolSize", [0, 2**31], JDK | {"corePoolSize": 0}),
    *cases("queueCapacity", [-2, 2**31], JDK),
    *cases("queueCapacity", [0], {"model": "TOMCAT"}),
    *cases("rejectionPolicy", ["DISCARD_OLDEST"], JDK | {"queueCapacity": 0}),
    *cases("allowCoreThreadTimeOut", [True], JDK | {"keepAliveSteps": 0}),
]
BAD_CREATIONS = [
    *BAD_SETTINGS,
    *BAD_ON_DEMAND_SETTINGS,
    *cases("corePoolSize", [None]),
    *cases("threads", ["a", 2, {}]),
    *cases("commands", ["step", {}]),
    (JDK | {"threads": ["a"]}, "threads"),
    ({"threads": ["a b"]}, "threads[0]"),
    ({"threads": ["a", 1], "maximumPoolSize": 2}, "threads[1]"),
    ({"threads": ["a", "a"], "maximumPoolSize": 2}, "threads[1]"),
    ({"threads": ["a", "b"]}, "threads[1]"),
    ({"threads": ["a"], "commands": [step(), submit("t", 0)]}, "commands[1].durationSteps"),
]


@pytest.mark.parametrize("body, field", BAD_CREATIONS, ids=short)
def test_a_bad_creation_creates_nothing(api, prefix, body, field):
    reply = api.put(f"/executors/{prefix}", {"corePoolSize": 1} | body)
    assert field in reply.problem(422, "INVALID", field)
    api.get(f"/executors/{prefix}").problem(404, "NOT_FOUND")


def test_a_creation_with_no_body_asks_for_the_core_size(api):
    api.post("/executors").problem(422, "INVALID", "corePoolSize")


BAD_COMMANDS = {
    ("addThread", "POST", "/threads"): [
        *cases("threadName", [None, *BAD_NAMES]),
        *cases("name", ["b"], {"threadName": "b"}),
    ],
    ("submitTask", "POST", "/tasks"): [
        *cases("durationSteps", [None, 0, -1, 1_000_001, *NOT_INTEGERS]),
        *cases("taskId", BAD_NAMES, {"durationSteps": 1}),
        *cases("interruptible", ["true", 1], {"durationSteps": 1}),
        *cases("steps", [1], {"durationSteps": 1}),
    ],
    ("step", "POST", "/step"): [
        *cases("steps", [0, -1, 10**12 + 1, *NOT_INTEGERS]),
        *cases("until", ["STEPS", "STALLED", "", 1]),
        *cases("step", [1]),
    ],
    ("shutdown", "POST", "/shutdown"): cases("now", [True]),
    ("shutdownNow", "POST", "/shutdown-now"): cases("force", [True]),
    ("configure", "PATCH", ""): [
        *BAD_SETTINGS,
        *cases("corePoolSize", [3]),
        *cases("model", ["JDK"]),
        *cases("terminatedHookSteps", [1]),
        *cases("threads", [["b"]]),
    ],
}


@pytest.mark.parametrize("name, method, path", BAD_COMMANDS)
def test_a_bad_command_is_refused_on_its_route_and_in_a_batch(demo, name, method, path):
    with unchanged(demo):
        for body, field in BAD_COMMANDS[name, method, path]:
            assert field in demo.request(method, path, body).problem(422, "INVALID", field)
            batch = demo.post("/commands", {"commands": [step(), op(name) | body]})
            batch.problem(422, "INVALID", f"commands[1].{field}")


def test_op_belongs_only_in_a_batch(demo):
    with unchanged(demo):
        demo.post("/step", op("shutdown")).problem(422, "INVALID", "op")


@pytest.mark.parametrize(
    "config, change, field",
    [
        ({"queueCapacity": 0}, {"queueCapacity": 5}, "queueCapacity"),
        ({"queueCapacity": 5}, {"queueCapacity": 0}, "queueCapacity"),
        ({"queueCapacity": 0}, {"rejectionPolicy": "DISCARD_OLDEST"}, "rejectionPolicy"),
        ({"keepAliveSteps": 0}, {"allowCoreThreadTimeOut": True}, "allowCoreThreadTimeOut"),
        ({"allowCoreThreadTimeOut": True}, {"keepAliveSteps": 0}, "keepAliveSteps"),
        ({"corePoolSize": 4}, {"maximumPoolSize": 3}, "maximumPoolSize"),
    ],
)
def test_a_change_is_checked_on_the_values_that_result(create, config, change, field):
    executor = create(**JDK, **config)
    with unchanged(executor):
        executor.patch("", change).problem(422, "INVALID", field)


@pytest.mark.parametrize("name", ["a.b", "a%20b", "a%00", "t1%2F", "x" * 101], ids=short)
def test_a_bad_name_in_a_path_names_its_field(demo, name):
    with unchanged(demo):
        demo.delete(f"/threads/{name}").problem(422, "INVALID", "threadName")
        demo.delete(f"/tasks/{name}").problem(422, "INVALID", "taskId")
        demo.get(f"/tasks/{name}").problem(422, "INVALID", "taskId")


NOT_COUNTS = ["-1", "", "x", "1.5", "1x", "0x1", "9" * 30]


@pytest.mark.parametrize(
    "path, name, values",
    [
        ("/state", "queueLimit", NOT_COUNTS),
        ("/state", "atVersion", [5, *NOT_COUNTS]),
        ("/state", "atStep", [2, *NOT_COUNTS]),
        ("/state", "pretty", ["maybe"]),
        ("/commands", "atVersion", [5, *NOT_COUNTS]),
        ("/commands", "atStep", [2, *NOT_COUNTS]),
        ("/commands", "after", [5, *NOT_COUNTS]),
        ("/events", "after", NOT_COUNTS),
        ("/events", "limit", [0, 10_001, *NOT_COUNTS]),
        ("/events", "waitMillis", [60_001, *NOT_COUNTS]),
        ("/termination", "waitMillis", [60_001, *NOT_COUNTS]),
        ("/tasks", "after", ["never-submitted", "a b"]),
        ("/tasks", "limit", [0, 10_001, *NOT_COUNTS]),
        ("/tasks", "status", ["STARTED", "THREAD_ADDED", "DONE"]),
    ],
)
def test_a_bad_query_parameter_is_named(demo, path, name, values):
    for value in values:
        assert name in demo.get(path, **{name: value}).problem(422, "INVALID", name)


@pytest.mark.parametrize("name, value", [("limit", 0), ("limit", 1001), ("prefix", "a*")])
def test_a_bad_parameter_of_the_list_is_named(api, name, value):
    api.get("/executors", **{name: value}).problem(422, "INVALID", name)


def test_a_repeated_query_parameter_is_not_guessed_at(demo):
    demo.get("/events?after=1&after=2").problem(422, "INVALID", "after")


@pytest.mark.parametrize("path", ["/state", "/commands"])
def test_a_moment_is_a_version_or_a_step_but_not_both(demo, path):
    reply = demo.get(path, atVersion=1, atStep=0)
    assert (reply.status, reply.json["code"]) == (422, "INVALID")
    assert "atVersion" in reply.json["detail"] and "atStep" in reply.json["detail"]


def test_a_wrong_enum_value_is_told_the_right_ones(demo):
    reply = demo.patch("", {"rejectionPolicy": "BLOCK"})
    detail = reply.problem(422, "INVALID", "rejectionPolicy")
    assert all(name in detail for name in ("ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST"))
