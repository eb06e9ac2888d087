"""What a page on an allowed origin is told."""

import pytest

ORIGINS = ["http://localhost:5173", "https://boards.example"]


def listed(reply, header):
    return {name.strip().lower() for name in reply.headers.get(header, "").split(",")}


@pytest.fixture
def client(start_server):
    flags = [part for origin in ORIGINS for part in ("--cors-origin", origin)]
    return start_server(*flags).client()


def assert_readable_by(origin, reply):
    assert reply.headers.get_all("Access-Control-Allow-Origin") == [origin]
    assert listed(reply, "Access-Control-Expose-Headers") >= {"etag", "location", "retry-after"}
    assert "origin" in listed(reply, "Vary")


def test_a_preflight_allows_the_method_and_the_headers_of_the_api(client):
    for method, path in [("PATCH", "/executors/x"), ("DELETE", "/executors/x/tasks/t")]:
        asking = {"Origin": ORIGINS[0], "Access-Control-Request-Method": method}
        reply = client.options(path, headers=asking)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (204, ORIGINS[0])
        assert method.lower() in listed(reply, "Access-Control-Allow-Methods")
        assert listed(reply, "Access-Control-Allow-Headers") == {
            "authorization",
            "content-type",
            "if-match",
            "if-none-match",
            "last-event-id",
        }


@pytest.mark.parametrize("origin", ORIGINS)
def test_every_kind_of_reply_is_readable_by_an_allowed_origin(client, origin):
    client.headers["Origin"] = origin
    created = client.put("/executors/x", {"corePoolSize": 1})
    replies = [
        created,
        client.get("/executors/x", headers={"If-None-Match": created.etag}),
        client.get("/executors/x/termination", waitMillis=1),
        client.post("/executors/x/step", "{"),
        client.get("/nothing"),
        client.put("/healthz"),
        client.another().post("/executors", b"", {"Content-Length": str(2**30)}),
    ]
    assert [reply.status for reply in replies] == [201, 304, 200, 400, 404, 405, 413]
    with client.stream("/executors/x/events") as stream:
        for reply in (*replies, stream):
            assert_readable_by(origin, reply)


def test_a_request_with_no_origin_is_granted_nothing(client):
    assert client.get("/executors").headers["Access-Control-Allow-Origin"] is None
