"""ETag, If-Match and If-None-Match."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from building import step, unchanged
from probe import http_library_version

READS = ["", "/state", "/commands", "/tasks", "/tasks/t1"]
CHANGES = [
    ("POST", "/threads", {"threadName": "b"}),
    ("DELETE", "/threads/a", None),
    ("POST", "/tasks", {"durationSteps": 1}),
    ("DELETE", "/tasks/t2", None),
    ("POST", "/step", None),
    ("POST", "/shutdown", None),
    ("POST", "/shutdown-now", None),
    ("PATCH", "", {"keepAliveSteps": 1}),
    ("POST", "/commands", {"commands": [step()]}),
]


def test_an_executors_routes_share_one_etag(demo):
    etag = demo.post("/step").etag
    assert [demo.get(path).etag for path in READS] == [etag] * len(READS)
    assert [demo.get(path).etag for path in ("/events", "/termination", "/metrics")] == [None] * 3


def test_an_id_created_again_has_other_etags(api, prefix):
    path, body = f"/executors/{prefix}", {"corePoolSize": 1}
    old = api.put(path, body).etag
    api.delete(path).ok(204)
    new = api.put(path, body).etag
    assert old != new == api.get(path, headers={"If-None-Match": old}).etag
    api.post(path + "/step", headers={"If-Match": old}).problem(412, "VERSION_MISMATCH")


@pytest.mark.parametrize("method, path, body", CHANGES)
def test_a_retried_change_never_runs_twice(demo, method, path, body):
    guard = {"If-Match": demo.get().etag}
    first = demo.request(method, path, body, guard)
    assert first.ok()["version"] == 5
    assert guard["If-Match"] != first.etag == demo.get().etag
    with unchanged(demo):
        demo.request(method, path, body, guard).problem(412, "VERSION_MISMATCH")


def test_if_match_guards_a_delete(demo):
    stale, fresh = demo.get().etag, demo.post("/step").etag
    demo.delete(headers={"If-Match": stale}).problem(412, "VERSION_MISMATCH")
    demo.delete(headers={"If-Match": fresh}).ok(204)


@pytest.mark.parametrize(
    "template, status",
    [("*", 200), ('"other", {}', 200), ('{},"other"', 200), ("W/{}", 200), ('"4"', 412)],
)
def test_if_match_takes_a_list_and_a_tag_that_a_proxy_weakened(demo, template, status):
    guard = {"If-Match": template.format(demo.get().etag)}
    assert demo.post("/step", headers=guard).status == status


def test_a_tag_still_counts_when_a_shell_has_eaten_its_quotes(demo):
    guard = {"If-Match": demo.get().etag.strip('"')}
    assert [demo.post("/step", headers=guard).status for _ in range(2)] == [200, 412]


def test_of_racing_guarded_steps_exactly_one_runs(api, demo):
    guard = {"If-Match": demo.get().etag}
    with ThreadPoolExecutor(8) as clients:
        replies = clients.map(
            lambda _: api.another().post(demo.path + "/step", headers=guard), range(8)
        )
    assert sorted(reply.status for reply in replies) == [200] + [412] * 7
    assert demo.summary()["step"] == 2


@pytest.mark.parametrize("path", READS)
def test_an_unchanged_read_is_a_304(demo, path):
    etag = demo.get(path).etag
    for method in ("GET", "HEAD"):
        reply = demo.request(method, path, headers={"If-None-Match": etag})
        assert (reply.status, reply.etag, reply.body) == (304, etag, b"")
    demo.step()
    assert demo.get(path, headers={"If-None-Match": etag}).status == 200


@pytest.mark.parametrize(
    "template, status", [("*", 304), ('"other", {}', 304), ("W/{}", 304), ('"other"', 200)]
)
def test_if_none_match_takes_a_list_and_compares_weakly(demo, template, status):
    assert demo.get(headers={"If-None-Match": template.format(demo.get().etag)}).status == status


def test_a_cached_etag_hides_no_error(demo):
    cached = {"If-None-Match": demo.get().etag}
    demo.get("/tasks/none", headers=cached).problem(404, "NOT_FOUND")
    demo.get("/tasks", headers=cached, after="none").problem(422, "INVALID", "after")
    demo.get("/state", headers=cached, queueLimit="x").problem(422, "INVALID", "queueLimit")
    demo.get("/state", headers=cached, atVersion=5).problem(422, "INVALID", "atVersion")
    demo.get("/commands", headers=cached, atStep=2).problem(422, "INVALID", "atStep")


@pytest.mark.parametrize("method, path, body", [*CHANGES, ("DELETE", "", None)])
def test_if_none_match_guards_a_change(demo, method, path, body):
    with unchanged(demo):
        for tag in demo.get().etag, "*":
            refused = demo.request(method, path, body, {"If-None-Match": tag})
            assert "If-None-Match" in refused.problem(412, "VERSION_MISMATCH")
    assert demo.request(method, path, body, {"If-None-Match": '"other"'}).status < 300


def test_a_creation_with_if_none_match_still_gets_its_own_error(api, prefix):
    request = f"/executors/{prefix}", {"corePoolSize": 1}, {"If-None-Match": "*"}
    api.put(*request).ok(201)
    api.put(*request).problem(409, "EXECUTOR_EXISTS")


@pytest.mark.parametrize("path", READS)
def test_if_match_guards_a_read_and_comes_before_if_none_match(demo, path):
    stale, fresh = demo.get().etag, demo.post("/step").etag
    demo.get(path, headers={"If-Match": fresh}).ok()
    for others in {}, {"If-None-Match": fresh}:
        demo.get(path, headers={"If-Match": stale} | others).problem(412, "VERSION_MISMATCH")


@pytest.mark.skipif(http_library_version() < (1, 0), reason="older ones always state a length")
def test_a_304_states_no_length_and_keeps_the_connection(demo):
    reply = demo.get(headers={"If-None-Match": "*"})
    assert reply.status == 304
    assert not {"Content-Length", "Transfer-Encoding", "Connection"} & set(reply.headers)
