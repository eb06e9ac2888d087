"""The command line, the environment and the log."""

import re
import socket

import pytest

from harness import run_binary, wait_until
from probe import MIB, Probe, message

LOG_LINE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z (info|error) [ -~]+")
ACCESS_LINE = re.compile(r"\S+ info 127\.0\.0\.1:\d+ (\S+) (\S+) (\d{3}) (\d+)B \d+\.\d{3}ms")

BAD_VALUES = {
    "port": ["http", "-1", "65536", "80.5", "0x50", "1e3"],
    "max-executors": ["0", "10k"],
    "max-memory": ["512", "lots", "2X", "-1G", "99999999T", "2GG"],
    "max-connections": ["0"],
    "max-waiters": ["-1"],
    "timeout": ["0", "30s"],
    "idle-ttl": ["1h", "nan"],
    "http-threads": ["65"],
    "no-auth": ["maybe"],
    "access-log": ["2"],
    "cors-origin": [
        *("*", "/", "localhost:3000", "http://a.example/app", "https://*.example", "http://:3000"),
        *("http://a.example:" + port for port in ("", "$PORT", "03000", "65536", "80;")),
        *('"http://a.example"', "'http://a.example'", "http://::1", "http://[::1]3000"),
    ],
}
TEXT_FLAGS = ["host", "data", "token-file", "read-token-file"]


def variable(flag):
    return "STEPPOOL_" + flag.upper().replace("-", "_")


def complaint(*flags, env=None):
    result = run_binary(*flags, env={"STEPPOOL_PORT": "0"} | (env or {}))
    assert (result.returncode, result.stdout) == (2, ""), result
    return result.stderr


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        return True
    except OSError:
        return False


def test_help_lists_the_flags_that_are_tested_here():
    result = run_binary("--help", env={"STEPPOOL_PORT": "nonsense"})
    assert (result.returncode, result.stderr) == (0, "")
    listed = set(re.findall(r"^  --([\w-]+)", result.stdout, re.M))
    assert listed == {*BAD_VALUES, *TEXT_FLAGS, "help", "version"}
    assert run_binary("-h").stdout == result.stdout


def test_version_is_the_one_that_healthz_reports(start_server):
    version = start_server(env={"STEPPOOL_VERSION": "1"}).client().get("/healthz").ok()["version"]
    assert run_binary("--version").stdout == f"steppool {version}\n"


@pytest.mark.parametrize("flag", BAD_VALUES)
def test_a_bad_value_is_named_with_its_source(flag):
    for value in BAD_VALUES[flag]:
        said = complaint(f"--{flag}={value}")
        assert f"--{flag} must be" in said and f"got '{value}'" in said
    assert f"{variable(flag)} must be" in complaint(env={variable(flag): BAD_VALUES[flag][0]})


@pytest.mark.parametrize("flag", TEXT_FLAGS)
def test_a_text_flag_needs_a_value(flag):
    assert f"--{flag} needs a value" in complaint(f"--{flag}", "--access-log")
    assert f"--{flag} cannot be empty" in complaint(f"--{flag}", "")


@pytest.mark.parametrize(
    "argument", ["--por", "-p", "serve", "--", "--token=secret", "postgresql://me:secret@/db"]
)
def test_an_unknown_argument_is_refused_without_quoting_secrets(argument):
    said = complaint(argument)
    assert "unknown argument" in said and "secret" not in said


@pytest.mark.parametrize("text, mib", [("64M", 64), ("1.5g", 1536), ("3GiB", 3072), ("2097152", 2)])
def test_sizes(start_server, text, mib):
    assert Probe(start_server("--max-memory", text)).gauges()["memory_limit_bytes"] == mib * MIB


def test_a_size_that_is_too_large_is_told_the_range():
    assert "from 1M to 64T" in complaint("--max-memory", "65T")


def test_origins_may_have_a_port_an_ipv6_address_or_any_scheme(start_server):
    origins = ["http://a.example:65535", "http://[::1]", "http://[::1]:3000", "app://page"]
    client = start_server("--cors-origin", ",".join(origins)).client()
    for origin in origins:
        client.get("/healthz", headers={"Origin": origin}).ok()


def test_settings_come_from_the_environment(start_server, tmp_path):
    (tmp_path / "token").write_text("full")
    (tmp_path / "read").write_text("read")
    settings = {
        "host": "127.0.0.2",
        "port": "0",
        "data": str(tmp_path / "pools.db"),
        "token-file": str(tmp_path / "token"),
        "read-token-file": str(tmp_path / "read"),
        "cors-origin": "http://a.example, HTTPS://B.example:443/",
        "max-executors": "1",
        "max-memory": "32M",
        "max-waiters": "0",
        "access-log": "yes",
    }
    server = start_server(port=None, env={variable(flag): text for flag, text in settings.items()})
    assert server.host == "127.0.0.2" and server.port != 8080
    client = server.client(token="full")
    pool = client.create("pool")
    client.post("/executors", {"corePoolSize": 1}).problem(507, "OUT_OF_CAPACITY")
    pool.get("/events", waitMillis=1).problem(503, "BUSY")
    assert f"limit_bytes {32 * MIB}\n" in server.client(token="read").get("/metrics").text
    for origin in "http://a.example", "https://b.example":
        assert pool.get(headers={"Origin": origin}).headers["Access-Control-Allow-Origin"] == origin
    assert "PUT /executors/pool 201" in server.log and (tmp_path / "pools.db").exists()


def test_a_flag_beats_its_variable(start_server):
    env = {"STEPPOOL_MAX_MEMORY": "bad", "STEPPOOL_CORS_ORIGIN": "http://a.example"}
    env |= {"STEPPOOL_ACCESS_LOG": "true", "STEPPOOL_DATA": ""}
    origins = "--cors-origin", "http://b.example", "--cors-origin=http://c.example"
    server = start_server("--max-memory=8M", "--access-log=false", *origins, env=env)
    replies = [
        server.client().get("/healthz", None, {"Origin": f"http://{x}.example"}) for x in "abc"
    ]
    assert [reply.status for reply in replies] == [403, 200, 200]
    assert "/healthz" not in server.log and "nothing is kept" in server.log


def test_http_threads_are_as_many_as_asked(start_server):
    one, three = (Probe(start_server("--http-threads", count)) for count in (1, 3))
    assert three.status("Threads") - one.status("Threads") == 2


@pytest.mark.skipif(not has_ipv6_loopback(), reason="this machine has no ::1")
@pytest.mark.parametrize("host", ["::1", "[::1]"])
def test_ipv6_loopback(start_server, host):
    server = start_server("--host", host, "--access-log")
    assert server.url == f"http://[::1]:{server.port}"
    server.client().get("/healthz", headers={"Origin": server.url}).ok()
    assert re.search(r"info \[::1\]:\d+ GET /healthz 200", server.log)


def test_a_port_in_use_is_refused_and_is_free_again_at_once(start_server):
    first = start_server()
    result = run_binary("--port", first.port)
    assert result.returncode == 1 and "in use; choose another with --port" in result.stderr
    first.client().get("/healthz").ok()
    first.stop()
    start_server("--port", first.port).client().get("/healthz").ok()


def test_the_access_log_has_a_line_for_each_request_and_no_query(start_server):
    probe = Probe(start_server("--access-log"))
    created = probe.ask("PUT", "/executors/pool?pretty", {"corePoolSize": 1})
    missing = probe.ask("GET", "/nowhere?access_token=secret")
    assert ACCESS_LINE.findall(probe.server.log)[1:] == [
        ("PUT", "/executors/pool", "201", str(len(created.body))),
        ("GET", "/nowhere", "404", str(len(missing.body))),
    ]


@pytest.mark.parametrize(
    "method, target",
    [
        ("GET", "/a%0Aerror%20forged"),
        ("GET", "/a\x1b[2J\x0b\x7f"),
        ("GET", "/a\xc2\x85\xe2\x80\xa8\xff"),
        ("GET", "/a 200 0B 0.001ms"),
        ("GET", "/%s%n" + "\xff" * 5000),
        ("G\x1bE\xffT", "/"),
    ],
    ids=["escaped", "controls", "Unicode line ends", "spaces", "long", "method"],
)
def test_a_request_cannot_forge_a_line_or_a_field(start_server, method, target):
    probe = Probe(start_server("--access-log"))
    before = probe.server.log
    status, headers = probe.wire(message(method, target)).head()
    if status == 301:  # libmicrohttpd 1.0 answers by itself, with the white space escaped
        status, _ = probe.wire(message(method, headers["Location"])).head()
    [line] = wait_until(lambda: probe.server.log.removeprefix(before)).splitlines()
    assert LOG_LINE.fullmatch(line) and ACCESS_LINE.fullmatch(line)[3] == str(status)


def test_a_file_name_cannot_forge_a_line(tmp_path):
    [line] = run_binary("--port", 0, "--token-file", tmp_path / "a\nb\rc").stderr.splitlines()
    assert LOG_LINE.fullmatch(line) and "a?b?c" in line
