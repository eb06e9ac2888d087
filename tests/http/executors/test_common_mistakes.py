"""Mistakes that people make with curl: none is ignored, and each answer says what to change."""

import pytest


@pytest.mark.parametrize(
    "method, path, body, field, advice",
    [
        ("POST", "/step?steps=5", None, "steps", "JSON body"),
        ("POST", "/commands", [{"op": "step"}], None, '{"commands":[...]}'),
        ("POST", "/commands", {"corePoolSize": 1, "commands": []}, "corePoolSize", "PUT"),
        ("PUT", "", {"id": "x", "corePoolSize": 1}, "id", "PUT /executors/demo"),
        ("DELETE", "", {"dryRun": True}, "dryRun", "not a known field"),
        ("GET", "/state", {"queueLimit": 0}, "queueLimit", "not a known field"),
        ("GET", "/state?atStep=", None, "atStep", "whole number"),
    ],
)
def test_a_misplaced_field_is_refused(create, method, path, body, field, advice):
    pool = create()
    assert advice in pool.request(method, path, body).problem(422, "INVALID", field)
    assert pool.summary()["version"] == 0


def test_more_threads_than_the_default_maximum_get_advice(api):
    reply = api.post("/executors", {"corePoolSize": 1, "threads": ["a", "b"]})
    assert "maximumPoolSize is 1. Raise it" in reply.problem(422, "INVALID", "threads[1]")


def test_a_trailing_slash_is_named(api):
    assert "slash" in api.get("/executors/").problem(404, "NOT_FOUND")


def test_if_match_cannot_guard_a_deletion_by_prefix(api, create, prefix):
    pool = create()
    refused = api.delete("/executors", headers={"If-Match": pool.get().etag}, prefix=prefix)
    refused.problem(422, "INVALID", "If-Match")
    pool.get().ok()


def test_blank_filters_count_as_absent(create):
    pool = create()
    pool.submit("t")
    assert pool.get("/tasks", after="", status="").ok() == pool.get("/tasks").ok()
