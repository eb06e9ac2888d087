"""Checks replies against openapi.yaml, and remembers which operations have succeeded."""

import functools
import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[3]
METHODS = ("get", "put", "post", "patch", "delete")
LONG_ARRAY = 40
RECURSIVE = "#/components/schemas/ScenarioSteps"
MESSAGE_SCHEMAS = {"message": "Event", "version": "Summary", "deleted": "DeletedMessage"}

SOURCE = yaml.load((ROOT / "openapi.yaml").read_text(), yaml.CSafeLoader)


def inlined(node):
    """Replaces each $ref by its target, which makes validation several times faster."""
    if isinstance(node, list):
        return [inlined(item) for item in node]
    if not isinstance(node, dict):
        return node
    own = {key: inlined(value) for key, value in node.items() if key != "$ref"}
    if node.get("$ref") == RECURSIVE:
        return node
    return referenced(node["$ref"]) | own if "$ref" in node else own


@functools.cache
def referenced(pointer):
    return inlined(functools.reduce(dict.__getitem__, pointer.split("/")[1:], SOURCE))


DOCUMENT = inlined(SOURCE)
SCHEMAS = DOCUMENT["components"]["schemas"]
OPERATIONS = [
    item[method]
    | {
        "method": method.upper(),
        "path": path,
        "pattern": re.compile(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(path))),
        "parameters": item.get("parameters", []) + item[method].get("parameters", []),
    }
    for path, item in DOCUMENT["paths"].items()
    for method in METHODS
    if method in item
]

succeeded = set()


def one_of(validator, branches, instance, schema):
    """Follows a discriminator, as a generated client does, instead of trying every branch."""
    if "discriminator" not in schema or not isinstance(instance, dict):
        standard = jsonschema.Draft202012Validator.VALIDATORS["oneOf"]
        yield from standard(validator, branches, instance, schema)
        return
    tag = instance.get(schema["discriminator"]["propertyName"])
    if target := schema["discriminator"]["mapping"].get(tag):
        yield from validator.descend(instance, SCHEMAS[target.rpartition("/")[2]])
    else:
        yield jsonschema.ValidationError(f"{tag!r} is not in the discriminator's mapping")


def follow(validator, pointer, instance, _):
    yield from validator.descend(instance, referenced(pointer))


Validator = jsonschema.validators.extend(
    jsonschema.Draft202012Validator, {"oneOf": one_of, "$ref": follow}
)


def shape(item):
    if isinstance(item, dict):
        tags = item.get("type"), item.get("op"), item.get("state"), item.get("status")
        return (*item, *map(type, item.values()), *tags)
    return type(item)


def thinned(value):
    """Cuts each long array to the first and last item of every shape, to keep validation quick."""
    if isinstance(value, dict):
        return {key: thinned(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) > LONG_ARRAY:
        shaped = list(zip(map(shape, value), value))
        value = [*dict(reversed(shaped)).values(), *dict(shaped).values()]
    return [thinned(item) for item in value]


def check_value(schema, value, where):
    error = jsonschema.exceptions.best_match(Validator(schema).iter_errors(thinned(value)))
    if error:
        path = "/".join(map(str, error.absolute_path))
        raise AssertionError(f"{where} breaks openapi.yaml at /{path}: {error.message[:1000]}")


def find_operation(method, path):
    method = "GET" if method == "HEAD" else method
    matches = (o for o in OPERATIONS if o["method"] == method and o["pattern"].fullmatch(path))
    return next(matches, None)


def documented_response(operation, status):
    if operation:
        return operation["responses"].get(str(status), operation["responses"].get("default"))
    if status >= 400:
        return {"content": {"application/problem+json": {"schema": SCHEMAS["Problem"]}}}
    return None


def check_headers(response, headers, where):
    for name, header in response.get("headers", {}).items():
        if name.lower() in headers:
            check_value(header["schema"], headers[name.lower()], f"{name} of {where}")
        else:
            assert not header.get("required"), f"{where} lacks the header {name}"


def check_body(content, media_type, status, body, where):
    if media_type.endswith("json"):
        assert body.endswith(b"\n"), f"{where} does not end with a newline"
        document = json.loads(body)
        check_value(content["schema"], document, where)
        assert status < 400 or document["status"] == status, f"{where} states another status"


def check_reply(method, target, status, headers, body):
    """Raises AssertionError unless openapi.yaml allows this reply to this request."""
    where = f"the {status} of {method} {target[:200]} ({body[:300]!r})"
    if method == "OPTIONS" and status < 300:
        assert not body, f"{where} has a body"
        return
    path, _, query = target.partition("?")
    headers = {name.lower(): value for name, value in headers.items()}
    operation = find_operation(method, path)
    response = documented_response(operation, status)
    assert response, f"{where} is not in openapi.yaml"
    check_headers(response, headers, where)

    if "content" in response:
        media_type = headers.get("content-type", "").partition(";")[0]
        offered = response["content"] | response.get("x-content-by-accept", {})
        contents = {key.partition(";")[0]: value for key, value in offered.items()}
        assert media_type in contents, f"{where} has the undocumented type {media_type!r}"
        if method != "HEAD":
            check_body(contents[media_type], media_type, status, body, where)
    else:
        assert not body, f"{where} has a body"

    if status < 300:
        documented = {p["name"] for p in operation["parameters"] if p["in"] == "query"}
        unknown = {name for name, _ in parse_qsl(query)} - documented - {"access_token", "pretty"}
        is_public = operation.get("security") == []
        assert is_public or not unknown, f"{where} took the undocumented parameters {unknown}"
        succeeded.add(operation["operationId"])


def check_message(event, data):
    """The same for one server-sent event."""
    assert event in MESSAGE_SCHEMAS, f"the message {event!r} is not in openapi.yaml"
    check_value(SCHEMAS[MESSAGE_SCHEMAS[event]], data, f"the message {event!r}")


def operations_never_called():
    return sorted({operation["operationId"] for operation in OPERATIONS} - succeeded)
