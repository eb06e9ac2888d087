"""steppool draft, and how it reads several files as one."""

import gzip
import json

import pytest
from command_line import JTL, answer, refusal, steppool

NOT_EXPOSED = '{"timestamp":1,"status":404,"error":"Not Found","path":"/actuator/prometheus"}'


def scrape(uptime):
    """Of 50 requests a second. Each takes 100 ms, and holds one of ten connections for 60 ms."""
    return f"""\
hikaricp_connections_max{{pool="main"}} 10
hikaricp_connections_usage_seconds_sum{{pool="main"}} {3 * uptime}
http_server_requests_seconds_count{{uri="/a"}} {50 * uptime}
http_server_requests_seconds_sum{{uri="/a"}} {5 * uptime}
process_uptime_seconds {uptime}
"""


@pytest.fixture
def draft_of(tmp_path):
    def run(through, *contents, flags=()):
        names = ["before.txt", "after.txt"]
        for name, content in zip(names, contents):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return through("draft", *names, *flags, cwd=tmp_path)

    return run


@pytest.mark.numerical
def test_two_scrapes_lead_to_the_limit(draft_of):
    result = draft_of(steppool, scrape(100).strip(), scrape(400))
    assert result.returncode == 0
    assert result.stderr.startswith("Drafted from two scrapes 5 minutes apart")
    assert "Warning:" in result.stderr and "--cpu-share" in result.stderr
    assert "  LIMITS_UNKNOWN: >-" in result.stdout and "--cpu-share" in result.stdout
    assert answer("capacity", "-", stdin=result.stdout, status=1).startswith("UNSURE: ")

    cpu = "system_cpu_count 4\nprocess_cpu_time_ns_total {}e9\n"
    usual = draft_of(steppool, scrape(100) + cpu.format(10), scrape(400) + cpu.format(40)).stdout
    reply = json.loads(answer("capacity", "-", "--format", "json", stdin=usual, status=0))
    assert reply["summary"].startswith("The service can take")
    assert reply["bottleneck"] == "resources.db"
    assert reply["requestsPerSecond"] == pytest.approx(10 / 0.06, rel=0.1)


def test_json_is_the_reply_of_the_route(api):
    reply = api.post("/scenarios/draft", JTL.read_bytes(), connections=5).ok()
    assert json.loads(answer("draft", JTL, "--connections", 5, "--format", "json")) == reply


def test_gzip_files_are_read_as_one(draft_of):
    lines = JTL.read_bytes().splitlines(keepends=True)
    parts = [gzip.compress(b"".join(part)) for part in (lines[:100], lines[100:])]
    whole = answer("draft", JTL, "--format", "json")
    assert draft_of(answer, *parts, flags=["--format", "json"]) == whole


@pytest.mark.parametrize(
    "before, after, said",
    [
        (scrape(100) + "oops", scrape(400), 'before.txt:6: "oops" is not a metric'),
        (scrape(100), "oops\n" + scrape(400), 'after.txt:1: "oops"'),
        (scrape(100).strip(), scrape(400) + "oops", 'after.txt:6: "oops"'),
        ("", scrape(400), "before.txt: The file is empty"),
        (NOT_EXPOSED, NOT_EXPOSED, "before.txt:1: this is an error from Spring Boot"),
        (scrape(100), scrape(100), "before.txt, after.txt, read as one: By process_uptime"),
        (scrape(100), gzip.compress(b"a"), "before.txt, after.txt, read as one: Only some"),
    ],
    ids=["first", "second", "no line end", "empty", "404", "both", "gzip and plain"],
)
def test_a_refusal_names_the_file_and_its_line(draft_of, before, after, said):
    assert draft_of(refusal, before, after).startswith(said)
