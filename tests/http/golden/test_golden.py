"""Replies equal the recorded ones, so that no result changes by accident.

`make golden` records them again. A file has one field on each line, so a new field adds lines and
a changed result changes lines. A long value that is repeated points to where it first stands.
"""

import difflib
import json
import os
from pathlib import Path

import pytest
from golden_requests import GROUPS

REPLIES = Path(__file__).with_name("replies")
LONG_VALUE = 100
MAX_REPORT_LINES = 60


def is_flat(value):
    """Whether a value goes on one line."""
    if isinstance(value, dict):
        return not any(isinstance(item, (dict, list)) for item in value.values())
    if isinstance(value, list):
        return not any(isinstance(item, dict) for item in value)
    return True


def fields(value, path):
    """Yields (path, text) for each part of a JSON value, in the reply's order."""
    if path and is_flat(value):
        yield path, json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from fields(item, f"{path}.{name}" if path else name)
    else:
        for index, item in enumerate(value):
            yield from fields(item, f"{path}[{index}]")


def reply_fields(reply):
    yield "HTTP", f"{reply.status} {reply.headers.get_content_type()}"
    if reply.headers.get_content_type().endswith("json"):
        yield from fields(reply.json, "")
    else:
        for number, line in enumerate(reply.text.splitlines(), 1):
            yield f"line {number}", line


def ask(api, prefix, group):
    """Each request's name, with the lines of its reply."""
    replies, first_seen = {}, {}
    for name, request in group():
        assert name not in replies, f"two requests are named {name!r}"
        target = request.path.format(prefix=prefix)
        reply = api.request(request.method, target, request.body, request.headers, **request.query)
        replies[name] = []
        for path, text in reply_fields(reply):
            text = text.replace(prefix, "")
            replies[name].append(f"{path}: {first_seen.get(text, text)}")
            if len(text) > LONG_VALUE:
                first_seen.setdefault(text, f"as {path} of <{name}>")
    return replies


def write_replies(file, replies):
    blocks = ("\n".join([f"# {name}", *lines, ""]) for name, lines in replies.items())
    file.write_text("\n".join(blocks), "utf-8")


def read_replies(file):
    blocks = (block.splitlines() for block in file.read_text("utf-8").split("\n\n"))
    return {heading.removeprefix("# "): lines for heading, *lines in blocks}


def report(file, recorded, actual):
    names = [name for name in recorded | actual if recorded.get(name) != actual.get(name)]
    lines = []
    for name in names:
        diff = difflib.unified_diff(recorded.get(name, []), actual.get(name, []), n=0)
        lines += [f"# {name}", *(line for line in list(diff)[2:] if not line.startswith("@@"))]
    heading = f"{len(names)} of {len(actual)} replies (+) differ from those in {file} (-):"
    advice = "If the change is meant, run `make golden` and read the diff."
    return "\n".join([heading, *lines[:MAX_REPORT_LINES], advice])


@pytest.mark.parametrize("group", GROUPS)
def test_replies_equal_the_recorded_ones(api, prefix, group):
    file = REPLIES / f"{group.__name__}.txt"
    actual = ask(api, prefix, group)
    if os.environ.get("RECORD_GOLDEN"):
        write_replies(file, actual)
    recorded = read_replies(file)
    if actual != recorded:
        pytest.fail(report(file, recorded, actual), pytrace=False)
