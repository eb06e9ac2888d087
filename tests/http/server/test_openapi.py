"""openapi.yaml's own examples, and the check that holds replies to it."""

import json

import pytest
from building import without

from harness import contract

JSON = {"Content-Type": "application/json", "ETag": '"1"'}


def examples(node):
    """Each schema in the document that has an example beside it."""
    if isinstance(node, dict) and {"schema", "example"} <= node.keys():
        yield node
    elif isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from examples(child)


def success(operation):
    return min(operation["responses"].items())


@pytest.mark.parametrize("operation", contract.OPERATIONS, ids=lambda o: o["operationId"])
def test_an_operation_has_examples_that_fit_their_schemas(operation):
    for part in (operation.get("requestBody", {}), success(operation)[1]):
        assert "content" not in part or any(examples(part))
    for node in examples(operation):
        contract.check_value(node["schema"], node["example"], "an example")


def test_a_json_reply_has_no_other_type_in_a_generated_client():
    """A generator would make a union of them, in which no field can be read."""
    for operation in contract.OPERATIONS:
        types = list(success(operation)[1].get("content", {}))
        assert "application/json" not in types or len(types) == 1, operation["operationId"]


# Examples show the `demo` executor, but for these.
OTHER_POOLS = {"putExecutor", "prestartCoreThreads", "getExecutorMetrics"}


@pytest.mark.parametrize(
    "operation",
    [
        pytest.param(operation, id=operation["operationId"])
        for operation in contract.OPERATIONS
        if "{id}" in operation["path"] and operation["operationId"] not in OTHER_POOLS
    ],
)
def test_the_example_request_gets_the_example_reply(demo, operation):
    def example(part):
        return part.get("content", {}).get("application/json", {}).get("example")

    names = {p["name"]: p["example"] for p in operation["parameters"] if p["in"] == "path"}
    path = operation["path"].format(**names | {"id": demo.id})
    status, response = success(operation)
    body = example(operation.get("requestBody", {}))
    reply = demo.client.request(operation["method"], path, body).ok(int(status))
    assert without(reply or {}, "id") == without(example(response) or {}, "id")


def check_step_reply(status=200, headers=JSON, **changes):
    good = {"result": [], "stopReason": "STEPS", "version": 1, "step": 1, "events": []}
    document = {name: value for name, value in (good | changes).items() if value is not None}
    body = json.dumps(document).encode() + b"\n"
    contract.check_reply("POST", "/executors/x/step", status, headers, body)


GOOD_EVENT = {"seq": 1, "step": 0, "type": "QUEUED", "taskId": "t"}


@pytest.mark.parametrize(
    "flaw, complaint",
    [
        ({"surprise": 1}, "surprise"),
        ({"version": None}, "version"),
        ({"stopReason": "BORED"}, "BORED"),
        ({"events": [GOOD_EVENT | {"type": "STARTED"}]}, "threadName"),
        ({"events": [GOOD_EVENT | {"type": "LOST"}]}, "LOST"),
        ({"events": [GOOD_EVENT] * 99 + [GOOD_EVENT | {"seq": "1"}, GOOD_EVENT]}, "integer"),
        ({"headers": without(JSON, "ETag")}, "ETag"),
        ({"headers": JSON | {"Content-Type": "text/plain"}}, "text/plain"),
        ({"status": 202}, "undocumented"),
    ],
)
def test_a_reply_that_strays_from_the_document_is_caught(flaw, complaint):
    with pytest.raises(AssertionError) as caught:
        check_step_reply(**flaw)
    assert complaint in str(caught.value).rpartition("')")[2]
