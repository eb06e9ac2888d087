"""Tokens, and the checks that keep web pages out."""

import pytest

from harness import Server, run_binary
from probe import STREAM, Wire, message

FULL, READ = "full-4f9a1c", "read-77be02"
TOKENS = {"STEPPOOL_TOKEN": FULL, "STEPPOOL_READ_TOKEN": READ}
FRIEND, STRANGER = "http://app.example:3000", "http://stranger.example"
PREFLIGHT = {"Access-Control-Request-Method": "PATCH"}

pytestmark = pytest.mark.private_server


@pytest.fixture(scope="module")
def guarded():
    with Server("--access-log", "--cors-origin", FRIEND, env=TOKENS) as server:
        server.client(token=FULL).create("pool")
        yield server
    assert FULL not in server.log and READ not in server.log


@pytest.fixture(scope="module")
def local():
    with Server() as server:
        yield server


@pytest.mark.parametrize(
    "header",
    [None, "", "Bearer", "Bearer ", FULL, f"Basic {FULL}", f"Bearer {FULL}x", f"Bearer {FULL[:-1]}"]
    + [f"Bearer {FULL.upper()}", "Bearer " + "x" * 5000],
    ids=lambda header: str(header)[:20],
)
def test_anything_but_a_token_is_refused(guarded, header):
    reply = guarded.client().get("/executors", headers=header and {"Authorization": header})
    reply.problem(401, "UNAUTHORIZED")
    assert reply.headers["WWW-Authenticate"].startswith("Bearer")
    assert FULL[:-1] not in reply.text


@pytest.mark.parametrize("header", [f"bearer {FULL}", f"Bearer   {FULL}", f"Bearer {FULL} \t"])
def test_the_scheme_has_any_case_and_spaces_around_the_token_do_not_count(guarded, header):
    guarded.client().get("/executors", headers={"Authorization": header}).ok()


@pytest.mark.parametrize("path", ["/metrics", "/executors/pool", "/executors/none", "/nowhere"])
def test_a_stranger_does_not_learn_what_exists(guarded, path):
    guarded.client().get(path).problem(401, "UNAUTHORIZED")


@pytest.mark.parametrize("path", ["/healthz", "/openapi.yaml", "/assets/chart.js"])
def test_public_paths_need_no_token(guarded, path):
    assert guarded.client().get(path).status == 200


def test_a_caller_can_ask_what_its_token_allows(guarded, local):
    clients = [guarded.client(token=FULL), guarded.client(token=READ), local.client()]
    assert [client.get("/access").ok()["access"] for client in clients] == ["FULL", "READ", "FULL"]
    guarded.client().get("/access").problem(401, "UNAUTHORIZED")


def test_the_read_token_reads_and_changes_nothing(guarded):
    reader = guarded.client(token=READ)
    before = reader.get("/executors").ok()
    reader.head("/executors/pool").ok()
    reader.post("/executors/pool/step").problem(403, "FORBIDDEN")
    reader.patch("/executors/pool", {"keepAliveSteps": 1}).problem(403, "FORBIDDEN")
    reader.put("/executors/other", {"corePoolSize": 1}).problem(403, "FORBIDDEN")
    reader.delete("/executors", prefix="p").problem(403, "FORBIDDEN")
    assert reader.get("/executors").ok() == before


def test_a_read_token_alone_makes_the_server_read_only(start_server):
    server = start_server(env={"STEPPOOL_READ_TOKEN": READ})
    server.client(token=READ).get("/executors").ok()
    server.client().post("/executors", {"corePoolSize": 1}).problem(401, "UNAUTHORIZED")


def test_only_events_take_a_token_in_the_query_and_only_the_read_token(guarded):
    client = guarded.client()
    with client.stream("/executors/pool/events", access_token=READ) as stream:
        assert next(stream).event == "version"
    refused = client.get("/executors/pool/events", headers=STREAM, access_token=FULL)
    assert "read token only" in refused.problem(401, "UNAUTHORIZED")
    client.get("/executors/pool/events", access_token="").problem(401, "UNAUTHORIZED")
    client.get("/executors/pool/state", access_token=READ).problem(401, "UNAUTHORIZED")
    assert "GET /executors/pool/events 200" in guarded.log


def test_a_token_in_the_query_is_read_as_pasted(start_server):
    client = start_server(env={"STEPPOOL_READ_TOKEN": "a+b/c="}).client()
    for token in ("a+b/c=", "a%2Bb%2Fc%3D"):
        client.get(f"/executors/none/events?access_token={token}").problem(404, "NOT_FOUND")
    after_a_fault = client.get("/executors/none/events?pretty=x&access_token=a+b/c=")
    after_a_fault.problem(422, "INVALID", "pretty")


def test_a_stranger_is_refused_before_sending_a_large_body(guarded):
    wire = Wire(guarded).send(message("POST", "/executors", headers={"Content-Length": 1 << 20}))
    wire.reply().problem(401, "UNAUTHORIZED")
    wire.close()


@pytest.mark.parametrize("saved", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n", "  {} \n\n"])
def test_token_files_read_as_editors_save_them(start_server, tmp_path, saved):
    (tmp_path / "full").write_bytes(saved.format("from-file").encode())
    (tmp_path / "read").write_bytes(saved.format("reads").encode())
    flags = "--token-file", tmp_path / "full", "--read-token-file", tmp_path / "read"
    server = start_server(*flags, env=TOKENS)
    server.client(token="from-file").create("pool")
    server.client(token="reads").get("/executors/pool").ok()
    server.client(token=FULL).get("/executors/pool").problem(401, "UNAUTHORIZED")


@pytest.mark.parametrize(
    "content",
    [b"", b"\n", b"secret word\n", b"secret\nsecret\n", "secret".encode("utf-16"), b"secret" * 167],
    ids=["empty", "blank", "space", "two lines", "UTF-16", "long"],
)
def test_a_file_without_one_token_is_refused_and_not_quoted(tmp_path, content):
    (tmp_path / "token").write_bytes(content)
    result = run_binary("--port", 0, "--token-file", tmp_path / "token")
    assert result.returncode == 1 and "must hold one token" in result.stderr
    assert "secret" not in result.stderr


def test_an_unreadable_token_file_is_refused(tmp_path):
    for path, cause in (tmp_path / "none", "No such file"), (tmp_path, "Is a directory"):
        result = run_binary("--port", 0, "--read-token-file", path)
        assert result.returncode == 1 and f"{path}: {cause}" in result.stderr


def test_the_two_tokens_must_differ():
    result = run_binary("--port", 0, env=dict.fromkeys(TOKENS, FULL))
    assert result.returncode == 1 and "must differ" in result.stderr and FULL not in result.stderr


# Addresses set aside for documentation: no machine has them, so even a broken check opens nothing.
@pytest.mark.parametrize("host", ["203.0.113.77", "2001:db8::1"])
@pytest.mark.parametrize("env", [{}, {"STEPPOOL_TOKEN": ""}, {"STEPPOOL_NO_AUTH": "false"}])
def test_it_will_not_listen_beyond_loopback_unprotected(host, env):
    result = run_binary("--host", host, "--port", 0, env=env)
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs a token" in result.stderr and "--no-auth" in result.stderr


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST:1", "localhost.:80", "app.localhost", "127.9.9.9", "[::1]:80"]
)
def test_loopback_hosts_are_served(local, host):
    local.client().get("/executors", headers={"Host": host}).ok()


@pytest.mark.parametrize(
    "host",
    ["site.example", "localhost.site.example", "127.0.0.1.site.example", "notlocalhost", "0.0.0.0"]
    + ["[::]", "[", ".", "x" * 300 + ".localhost"],
    ids=lambda host: host[:30],
)
def test_a_page_that_points_its_own_name_here_is_refused(local, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert "Host" in local.client().get("/executors", headers=headers).problem(403, "FORBIDDEN")


def test_any_host_is_served_with_a_token_or_no_auth(guarded, start_server):
    proxied = {"Host": "pools.example", "Origin": "https://pools.example"}
    guarded.client(token=FULL).get("/executors", headers=proxied).ok()
    client = start_server("--no-auth").client()
    client.get("/executors", headers=proxied).ok()
    client.get("/executors", headers={"Origin": STRANGER}).problem(403, "FORBIDDEN")


@pytest.mark.parametrize(
    "origin", [STRANGER, "null", "", "http://127.0.0.1:1", "{}.example", "{}/"]
)
def test_a_foreign_origin_changes_nothing(local, origin):
    client = local.client()
    reply = client.post("/executors", {"corePoolSize": 1}, {"Origin": origin.format(local.url)})
    assert "--cors-origin" in reply.problem(403, "FORBIDDEN")
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert client.get("/executors", headers={"Origin": local.url}).ok()["executors"] == []


def test_a_preflight_needs_no_token(guarded):
    reply = guarded.client().options("/executors/pool", headers={"Origin": FRIEND} | PREFLIGHT)
    reply.ok(204)
    assert reply.headers["Access-Control-Allow-Origin"] == FRIEND
    assert "PATCH" in reply.headers["Access-Control-Allow-Methods"]
    allowed = {"Authorization", "Content-Type", "If-Match", "If-None-Match", "Last-Event-ID"}
    assert set(reply.headers["Access-Control-Allow-Headers"].split(", ")) == allowed


def test_other_options_requests_get_no_pass(guarded):
    client = guarded.client()
    client.options("/executors", headers={"Origin": STRANGER} | PREFLIGHT).problem(403, "FORBIDDEN")
    client.options("/executors", headers={"Origin": FRIEND}).problem(401, "UNAUTHORIZED")


def test_a_preflight_with_a_body_is_only_a_preflight(guarded):
    client = guarded.client()
    client.options("/executors", {"corePoolSize": 1}, {"Origin": FRIEND} | PREFLIGHT).ok(204)
    client.get("/healthz").ok()


@pytest.mark.parametrize("token, status", [(FULL, 200), (None, 401)])
def test_an_allowed_origin_can_read_replies_and_errors(guarded, token, status):
    reply = guarded.client(token=token).get("/executors/pool", headers={"Origin": FRIEND})
    assert (reply.status, reply.headers["Vary"]) == (status, "Origin")
    assert reply.headers["Access-Control-Allow-Origin"] == FRIEND
    assert reply.headers["Access-Control-Expose-Headers"] == "ETag, Location, Retry-After"
