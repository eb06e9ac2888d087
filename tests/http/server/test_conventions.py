"""What holds for every route: how bodies are read, and how replies look."""

import json

import pytest
from building import DEFAULT_CONFIG, unchanged
from probe import STREAM

from harness import contract

BODY_LIMIT = 16 * 1024 * 1024


@pytest.mark.parametrize(
    "content_type",
    ["application/json", "application/x-www-form-urlencoded", "text/plain; charset=latin1", None],
)
def test_a_body_is_json_whatever_its_content_type(demo, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    assert demo.post("/step", '{"steps":5}', headers).ok()["step"] == 6


@pytest.mark.parametrize("body", ["null", None, "", "{}", '{"steps":null,"until":null}'])
def test_no_body_and_nulls_mean_the_defaults(demo, body):
    assert demo.post("/step", body).ok()["step"] == 2


@pytest.mark.parametrize(
    "body",
    ['\ufeff{"steps":30}', '{"steps":30.0}', '{"steps":3e1}', '\r\n {\r\n\t"steps" : 30 }\r\n'],
)
def test_a_body_as_people_save_it_reads_as_the_clean_one(demo, body):
    assert demo.post("/step", body).ok()["step"] == 31


@pytest.mark.parametrize(
    "value, wanted",
    [
        ('"2"', 'must be a whole number; got "2".'),
        ("1e30", "must be a whole number no further from 0 than 2^53 - 1; got 1e+30."),
    ],
)
def test_a_wrong_number_is_told_what_would_be_right(api, value, wanted):
    reply = api.post("/executors", '{"corePoolSize":%s}' % value)
    assert reply.problem(422, "INVALID", "corePoolSize").endswith(wanted)


def test_a_missing_route_is_answered_prettily_too(api):
    assert api.get("/nowhere?pretty").text.startswith('{\n  "')


def test_a_chunked_body_is_read_whole(demo):
    assert demo.post("/step", iter([b'{"st', b'eps":', b"7}"])).ok()["step"] == 8


def test_enum_values_match_in_any_letter_case(create):
    executor = create(model="jdk", rejectionPolicy="Caller_Runs")
    config = executor.summary()["config"]
    assert (config["model"], config["rejectionPolicy"]) == ("JDK", "CALLER_RUNS")
    assert executor.step(until="idle")["stopReason"] == "IDLE"
    assert executor.batch({"op": "SHUTDOWNnow"})["results"] == [{"op": "shutdownNow", "result": []}]
    assert executor.get("/tasks", status="queued").ok()["tasks"] == []


def test_null_is_absent_at_creation(create):
    nulls = dict.fromkeys([*DEFAULT_CONFIG, "threads", "commands"])
    assert create(**nulls | {"corePoolSize": 1}).summary()["config"] == DEFAULT_CONFIG


def test_names_are_case_sensitive_and_up_to_100_long(api, prefix):
    longest = (prefix + "Az09_-" * 20)[:100]
    executor = api.create(longest, maximumPoolSize=3, threads=["a", "A", "x" * 100])
    api.get("/executors/" + longest.lower()).problem(404, "NOT_FOUND")
    results = [executor.submit(task)["result"] for task in ("t", "T", "y" * 100)]
    assert results == ["STARTED:A", "STARTED:a", "STARTED:" + "x" * 100]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b'{"steps":1,}',
        b"{'steps':1}",
        b"steps=1",
        b'{"steps":1}{"steps":1}',
        b'{"steps":1\x00}',
        b'{"steps":1}\x00',
        b'{"steps":NaN}',
        b'{"steps":1,"steps":2}',
        b'{"until":"\xff\xfe"}',
        '{"steps":1}'.encode("utf-16"),
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
def test_what_is_not_json_is_a_400(demo, body):
    with unchanged(demo):
        demo.post("/step", body).problem(400, "MALFORMED")


def test_a_syntax_error_names_its_line_and_column(demo):
    detail = demo.post("/step", '{\n  "steps": 1,\n  ?\n}').problem(400, "MALFORMED")
    assert "line 3" in detail and "column 3" in detail


@pytest.mark.parametrize("body", ["[]", "3", '"step"', "true"])
def test_a_body_that_is_not_an_object_is_a_422(demo, body):
    with unchanged(demo):
        assert "object" in demo.post("/step", body).problem(422, "INVALID")


@pytest.mark.parametrize("name", ['a"b\\', "<script>", "é☃", "line\nbreak", "%s%n"])
def test_an_unknown_field_is_quoted_back_intact(demo, name):
    demo.post("/step", {name: 1}).problem(422, "INVALID", name)


def test_a_very_long_unknown_field_still_gives_valid_json(demo):
    assert demo.post("/step", {"☃" * 5000: 1}).json["code"] == "INVALID"


def test_a_body_of_exactly_the_limit_is_taken(demo):
    assert demo.post("/step", b'{"steps":2}'.ljust(BODY_LIMIT)).ok()["step"] == 3


def test_a_declared_length_over_the_limit_is_refused_before_the_body_is_sent(demo):
    with unchanged(demo):
        headers = {"Content-Length": str(BODY_LIMIT + 1)}
        reply = demo.client.another().post(demo.path + "/step", b"", headers)
        assert "16" in reply.problem(413, "TOO_LARGE")


def test_a_chunked_body_over_the_limit_is_refused(demo):
    chunks = iter([b"{}".ljust(BODY_LIMIT), b" "])
    with unchanged(demo):
        demo.client.another().post(demo.path + "/step", chunks).problem(413, "TOO_LARGE")


@pytest.mark.parametrize("query", ["pretty", "pretty=true"])
def test_pretty_only_indents(demo, query):
    plain, pretty = demo.get("/state"), demo.get("/state?" + query)
    assert plain.text == json.dumps(plain.ok(), separators=(",", ":")) + "\n"
    assert pretty.text == json.dumps(plain.ok(), indent=2) + "\n"


def test_pretty_can_be_turned_off(demo):
    assert demo.get("/state", pretty="false").body == demo.get("/state").body


def test_pretty_indents_errors_too(demo):
    reply = demo.get("/tasks/none?pretty")
    assert reply.text == json.dumps(reply.json, indent=2) + "\n"


@pytest.mark.parametrize(
    "path", ["", "/state", "/commands", "/events", "/tasks", "/tasks/t1", "/tasks/no", "/metrics"]
)
def test_head_is_get_without_the_body(demo, path):
    head, get = demo.head(path), demo.get(path)
    assert (head.status, head.body, head.etag) == (get.status, b"", get.etag)
    assert head.headers["Content-Type"] == get.headers["Content-Type"]
    assert head.headers["Content-Length"] == str(len(get.body))


def test_head_on_a_stream_leaves_the_connection_usable(demo):
    reply = demo.head("/events", headers=STREAM)
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/event-stream")
    assert demo.summary()["version"] == 4


def test_one_connection_serves_successes_and_errors(demo):
    connection = demo.client.connection.sock
    demo.step()
    demo.get("/nothing").problem(404, "NOT_FOUND")
    demo.post("/step", "{").problem(400, "MALFORMED")
    demo.put("/step", {}).problem(405, "METHOD_NOT_ALLOWED")
    assert connection and demo.client.connection.sock is connection


def test_an_error_has_the_status_phrase_as_its_title(demo):
    assert demo.post("/step", "{").json["title"] == "Bad Request"
    assert demo.get("/tasks/none").json["title"] == "Not Found"
    assert demo.put("", {"corePoolSize": 1}).json["title"] == "Conflict"


@pytest.mark.parametrize("suffix", ["/nothing", "/state/more", "%00", "%2Fstate", "/tasks/t1/x"])
def test_an_unknown_path_is_a_404(demo, suffix):
    demo.get(suffix).problem(404, "NOT_FOUND")


def fill(path, executor_id):
    return path.format(id=executor_id, threadName="a", taskId="t2", folder="home", name="chart.js")


@pytest.mark.parametrize("path", contract.DOCUMENT["paths"])
def test_another_method_is_a_405_that_lists_the_right_ones(demo, path):
    allowed = {o["method"] for o in contract.OPERATIONS if o["path"] == path}
    for method in {"GET", "POST", "PUT", "PATCH", "DELETE"} - allowed:
        reply = demo.client.request(method, fill(path, demo.id))
        reply.problem(405, "METHOD_NOT_ALLOWED")
        listed = set(reply.headers["Allow"].split(", ")) - {"OPTIONS"}
        assert listed == allowed | ({"HEAD"} if "GET" in allowed else set())


EXECUTOR_OPERATIONS = [
    pytest.param(operation, id=operation["operationId"])
    for operation in contract.OPERATIONS
    if operation["path"].startswith("/executors/{id}")
]


def example_body(operation):
    content = operation.get("requestBody", {}).get("content", {})
    return content.get("application/json", {}).get("example")


@pytest.mark.parametrize("operation", EXECUTOR_OPERATIONS)
def test_an_unknown_query_parameter_is_a_422(demo, operation):
    path = fill(operation["path"], demo.id)
    with unchanged(demo):
        reply = demo.client.request(operation["method"], path, example_body(operation), colour=1)
        reply.problem(422, "INVALID", "colour")


@pytest.mark.parametrize("operation", EXECUTOR_OPERATIONS)
def test_an_executor_that_is_not_there_is_a_404(api, prefix, operation):
    method, body = operation["method"], example_body(operation)
    for impossible_id in ("a.b", "a%20b", "x" * 101):
        reply = api.request(method, fill(operation["path"], impossible_id), body)
        reply.problem(*((422, "INVALID", "id") if method == "PUT" else (404, "NOT_FOUND")))
    if method != "PUT":
        reply = api.request(method, fill(operation["path"], prefix), body)
        assert prefix in reply.problem(404, "NOT_FOUND")
