"""Traces, from upload to reply. tests/api/trace has the many ways to spell one."""

import csv
import gzip
import io
import subprocess
import zipfile

import pytest
from harness.contract import ROOT

SAMPLES = ROOT / "tests/api/trace/samples"
JMETER = (SAMPLES / "results.jtl").read_bytes()
NGINX = (SAMPLES / "nginx.log").read_bytes()


def simulate(api, trace, **options):
    return api.post("/simulations", trace, corePoolSize=12, **options)


def warning_codes(reply):
    return {warning["code"] for warning in reply["warnings"]}


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("xl/worksheets/sheet1.xml", content)
    return archive.getvalue()


def test_a_trace_runs_as_its_tasks_do_when_listed(api):
    rows = list(csv.DictReader(io.StringIO(JMETER.decode())))
    first = min(int(row["timeStamp"]) for row in rows)
    tasks = [
        {"atMillis": int(row["timeStamp"]) - first, "durationMillis": int(row["elapsed"])}
        for row in rows
    ]
    body = {"pool": {"corePoolSize": 12}, "workload": {"tasks": tasks}}
    listed = api.post("/simulations", body).ok()
    traced = simulate(api, JMETER).ok()
    assert traced["runs"] == listed["runs"]
    assert traced["runs"][0]["waitMillis"]["max"] > 0
    assert traced["workload"].pop("source") == {
        "format": "JMETER",
        "startColumn": "timeStamp",
        "endColumn": None,
        "durationColumn": "elapsed",
        "timeUnit": "ms",
        "durationUnit": "ms",
        "rows": len(rows),
        "filteredRows": 0,
        "skippedRows": 0,
        "failedRows": sum(row["success"] == "false" for row in rows),
    }
    endpoints = traced["workload"].pop("endpoints")
    assert sum(endpoint["tasks"] for endpoint in endpoints) == len(rows)
    assert traced["workload"] == listed["workload"]
    assert {"DURATIONS_INCLUDE_WAIT", "FAILED_ROWS"} <= warning_codes(traced)


@pytest.mark.parametrize(
    "name, options, kind, tasks",
    [
        ("k6.csv", {}, "K6", 30),
        ("hey.csv", {}, "HEY", 40),
        ("azure.csv", {}, "AZURE_FUNCTIONS", 20),
        ("tomcat.log", {"durationUnit": "us", "stamp": "END"}, "ACCESS_LOG", 41),
    ],
)
def test_each_format_can_be_sized(api, name, options, kind, tasks):
    reply = api.post("/sizing", (SAMPLES / name).read_bytes(), p99WaitMillis=0, **options).ok()
    assert (reply["workload"]["source"]["format"], reply["workload"]["tasks"]) == (kind, tasks)
    assert reply["threads"] == reply["workload"]["peakConcurrency"]


def test_a_long_chunked_upload_with_repeated_headers_reads_whole(api):
    copies = 12
    joined = (b"\xef\xbb\xbf" + JMETER.replace(b"\n", b"\r\n")) * copies
    chunks = (joined[at : at + 70_001] for at in range(0, len(joined), 70_001))
    once = simulate(api, JMETER).ok()["workload"]
    many = simulate(api, chunks).ok()["workload"]
    for figure in "tasks", "totalDurationMillis", "peakConcurrency":
        assert many[figure] == copies * once[figure]


def test_following_each_problems_field_reads_an_access_log(api):
    assert "nginx" in simulate(api, NGINX).problem(422, "INVALID", "durationUnit")
    simulate(api, NGINX, durationUnit="s").problem(422, "INVALID", "stamp")
    reply = simulate(api, NGINX, durationUnit="s", stamp="END").ok()
    assert reply["workload"]["totalDurationMillis"] == 7769


def test_an_access_logs_refusal_offers_each_server_as_a_choice(api):
    choices = simulate(api, NGINX).json["choices"]
    (nginx,) = [choice for choice in choices if "nginx" in choice["label"]]
    options = {option["name"]: option["value"] for option in nginx["options"]}
    assert simulate(api, NGINX, **options).ok()["workload"]["totalDurationMillis"] == 7769


def test_every_option_reaches_the_reader(api):
    table = "a;01.02.2024 10:00:00;1,5\nb;01.02.2024 10:00:01;9\na;02.02.2024 10:00:00;2\na;?;1\n"
    workload = simulate(
        api,
        table,
        startColumn=2,
        durationColumn=3,
        durationUnit="s",
        timeFormat="%d.%m.%Y %H:%M:%S",
        where="1:a",
        skipBadRows="true",
    ).ok()["workload"]
    assert (workload["spanMillis"], workload["totalDurationMillis"]) == (86_400_000, 3500)
    assert [workload["source"][key] for key in ("rows", "filteredRows", "skippedRows")] == [4, 1, 1]


def test_sizing_warns_of_missing_and_doubled_load(api):
    run = "start_ms,duration_ms\n1,5\n2,timeout\n90,5\n"
    reply = api.post("/sizing", run * 2, p99WaitMillis=5, skipBadRows="true").ok()
    assert {"SKIPPED_ROWS", "DOUBTFUL_TRACE"} <= warning_codes(reply)


def test_whole_second_stamps_do_not_fake_bursts(api):
    trace = "start_s,duration_ms\n" + "".join(f"{i // 100},20\n" for i in range(3000))
    as_written = api.post("/sizing", trace, p99WaitMillis=5, spread="false").ok()
    scattered = api.post("/sizing", trace, p99WaitMillis=5).ok()
    assert as_written["threads"] >= 99
    assert scattered["threads"] < 10
    assert "COARSE_TIMESTAMPS" in warning_codes(scattered) - warning_codes(as_written)
    assert api.post("/sizing", trace, p99WaitMillis=5, seed=1).ok() == scattered
    assert api.post("/sizing", trace, p99WaitMillis=5, seed=2).ok() != scattered


def test_stamps_rounded_to_ten_seconds_size_as_whole_seconds_do(api):
    def threads(step):
        rows = "".join(f"{i // 100 // step * step},20\n" for i in range(12_000))
        return api.post("/sizing", "start_s,duration_ms\n" + rows, p99WaitMillis=5).ok()["threads"]

    assert abs(threads(10) - threads(1)) <= 1


@pytest.mark.parametrize(
    "cause, body",
    [
        ("gzip inside", gzip.compress(gzip.compress(JMETER, mtime=0), mtime=0)),
        ("xlsx", zipped("<worksheet/>")),
        ("UTF-16", JMETER.decode().encode("utf-16")),
        ("UTF-16", JMETER.decode().encode("utf-16-be")),
        ("XML", b'<?xml version="1.0" encoding="UTF-8"?>\n<testResults version="1.2">\n'),
    ],
    ids=["gzip", "xlsx", "utf-16", "utf-16-unmarked", "xml"],
)
def test_other_kinds_of_file_are_named(api, cause, body):
    assert cause in simulate(api, body).problem(422, "INVALID")


def test_curl_data_is_told_to_be_binary(api):
    headers = [part for name, value in api.headers.items() for part in ("-H", f"{name}: {value}")]
    command = ["curl", "-s", *headers, "-d", f"@{SAMPLES}/results.jtl"]
    printed = subprocess.check_output([*command, f"{api.url}/sizing?p99WaitMillis=50"], text=True)
    assert '"status":422' in printed and "--data-binary" in printed


def test_a_bad_cell_is_quoted_as_text(api):
    trace = b'start_ms,duration_ms\n0,1\n\n1,"<b>""\xff\x1b"\n'
    detail = simulate(api, trace).problem(422, "INVALID", "skipBadRows")
    assert detail.startswith('Line 4, column 2 (duration_ms): "<b>"\ufffd\x1b"')


def test_the_servers_zone_and_locale_change_nothing(start_server):
    server = start_server(env={"TZ": "EST5EDT,M3.2.0,M11.1.0", "LC_ALL": "de_DE.UTF-8"})
    across_a_clock_change = "start,duration\n10 Mar 2024 01:30,1.5s\n10 Mar 2024 03:30,1s\n"
    with server.client() as api:
        reply = simulate(api, across_a_clock_change, timeFormat="%d %b %Y %H:%M").ok()
    assert reply["workload"]["spanMillis"] == 2 * 3_600_000
    assert reply["workload"]["totalDurationMillis"] == 2500
