"""A sample of each kind of recording is read right, or refused as what it is."""

import gzip
import io
import json
import random
import tarfile
from datetime import datetime, timedelta

import pytest
from harness.contract import ROOT
from harness.forms import FORMS

SAMPLES = ROOT / "tests/api/trace/samples"
REFUSED = {
    "browser.har": "one browser's recording",
    "gatling-binary.log": "Gatling's binary log",
    "grafana-panel.csv": "samples of a metric, one every 5 s",
    "jmeter.xml": "output_format=csv",
    "k6-summary.json": "k6's summary",
    "locust_stats_history.csv": "Locust's statistics",
    "micrometer.txt": "POST /scenarios/draft, or steppool draft",
    "prometheus-range.csv": "samples of a metric, one every 15 s",
    "rates.csv": "samples of a metric, one every 60 s",
}
QUESTION = {
    "pool": {"corePoolSize": 2},
    "workload": {"tasks": [{"atMillis": 0, "durationMillis": 5}]},
}


def size(api, trace, **options):
    return api.post("/sizing", trace, p99WaitMillis=50, **options)


def doubts(reply):
    return " ".join(w["detail"] for w in reply["warnings"] if w["code"] == "DOUBTFUL_TRACE")


def sample(name):
    return (SAMPLES / name).read_bytes()


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_read_plain_or_packed(api, name):
    kind, endpoint, options = FORMS[name]
    reply = size(api, sample(f"forms/{name}"), **options).ok()
    workload = reply["workload"]
    assert (workload["tasks"], workload["totalDurationMillis"]) == (5, 1200)
    assert (workload["source"]["format"], workload["endpoints"][0]["name"]) == (kind, endpoint)
    assert size(api, gzip.compress(sample(f"forms/{name}")), **options).ok() == reply
    codes = {warning["code"] for warning in reply["warnings"]}
    assert ("MAY_BE_SAMPLED" in codes) == (kind in ("OTLP", "JAEGER", "ZIPKIN"))


@pytest.mark.parametrize(
    "name, tasks, millis",
    [
        ("day-first.csv", 2, 1280.75),
        ("month-name.csv", 2, 1280.75),
        ("jmeter-subsamples.jtl", 5, 350),
    ],
)
def test_a_table_is_read_with_no_options(api, name, tasks, millis):
    workload = size(api, sample(f"forms/{name}")).ok()["workload"]
    assert (workload["tasks"], workload["totalDurationMillis"]) == (tasks, millis)


@pytest.mark.parametrize("name", REFUSED)
def test_what_has_no_requests_is_refused_by_name(api, name):
    assert REFUSED[name] in size(api, sample(f"refused/{name}")).problem(422, "INVALID")


def test_no_option_reads_a_summary_in_silence(api):
    locust = sample("refused/locust_stats_history.csv")
    columns = {"startColumn": 1, "durationColumn": 21, "durationUnit": "ms"}
    assert "Locust" in size(api, locust, **columns).problem(422, "INVALID")
    for name in "prometheus-range.csv", "grafana-panel.csv", "rates.csv":
        reply = size(api, sample(f"refused/{name}"), **{**columns, "durationColumn": 2}).ok()
        assert "evenly spaced" in doubts(reply)


def test_evenly_spaced_tasks_are_no_summary(api):
    rows = "".join(f"2024-03-01 10:{minute:02}:00,50\n" for minute in range(30))
    assert doubts(size(api, "start,duration_ms\n" + rows).ok()) == ""
    assert "evenly spaced" in doubts(size(api, "timestamp,duration_ms\n" + rows).ok())
    assert "summary" in size(api, "Time,Latency (ms)\n" + rows).problem(422, "INVALID")


@pytest.mark.parametrize("step, kept, shuffled", [(15, 0.6, False), (60, 1, True), (0.5, 1, False)])
def test_a_summary_may_have_holes_any_order_or_short_steps(api, step, kept, shuffled):
    draws = random.Random(1)
    times = [datetime(2024, 3, 1) + timedelta(seconds=step * n) for n in range(100)]
    rows = [f"{time},150\n" for time in times if draws.random() < kept]
    if shuffled:
        draws.shuffle(rows)
    detail = size(api, "Time,Latency (ms)\n" + "".join(rows)).problem(422, "INVALID")
    assert f"one every {step} s" in detail
    reply = size(api, "timestamp,duration_ms\n" + "".join(rows)).ok()
    assert ("evenly spaced" in doubts(reply)) == (step > 1)


def test_a_summary_may_have_a_row_for_each_series_at_each_time(api):
    def rows(series_at):
        return "".join(f"2024-03-01 10:{n:02}:00,/a,50\n" * series_at(n) for n in range(60))

    series = rows(lambda minute: 3)
    assert "one every 60 s" in size(api, "Time,uri,duration_ms\n" + series).problem(422, "INVALID")
    assert "evenly spaced" in doubts(size(api, "timestamp,uri,duration_ms\n" + series).ok())
    tasks = rows(lambda minute: random.Random(minute).randint(2, 4))
    assert doubts(size(api, "Time,uri,duration_ms\n" + tasks).ok()) == ""


def test_tasks_stamped_in_whole_minutes_are_no_summary(api):
    minutes = sorted(random.Random(1).choices(range(60), k=40))
    rows = "".join(f"2024-03-01 10:{minute:02}:00,50\n" for minute in minutes)
    assert doubts(size(api, "Time,Latency (ms)\n" + rows).ok()) == ""


def test_spans_in_a_table_warn_until_one_kind_is_chosen(api):
    spans = "span_id,kind,start_ms,duration_ms\na,SERVER,0,90\nb,CLIENT,5,80\n"
    assert "seem to be spans" in doubts(size(api, spans).ok())
    assert doubts(size(api, spans, where="kind:SERVER").ok()) == ""
    assert doubts(size(api, spans.replace("kind", "level")).ok()) == ""


def test_a_row_that_stands_for_several_warns(api):
    reply = size(api, "start_ms,duration_ms,itemCount\n0,90,20\n").ok()
    assert "MAY_BE_SAMPLED" in {warning["code"] for warning in reply["warnings"]}


@pytest.mark.parametrize("name", ["results.jtl", "forms/jmeter-subsamples.jtl"])
def test_jmeters_results_need_no_header(api, name):
    rows = sample(name).split(b"\n", 1)[1]
    assert size(api, rows).ok()["workload"] == size(api, sample(name)).ok()["workload"]
    size(api, b"x" + rows).problem(422, "INVALID", "startColumn")


def tarred(content):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", format=tarfile.USTAR_FORMAT) as file:
        member = tarfile.TarInfo("a.log")
        member.size = len(content)
        file.addfile(member, io.BytesIO(content))
    return archive.getvalue()


OTHER_FILES = {
    "an image": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "a PDF": b"%PDF-1.7\n%\xe2\xe3\n",
    "a binary file": b"\x01" + random.Random(1).randbytes(3000),
    "a web page": b"<!DOCTYPE html>\n<html>\n",
    "is XML. Send": b'<?xml version="1.0"?>\n<project>\n',
    "a tar archive": tarred(sample("forms/haproxy.log")),
    "Prometheus scrape": b'http_seconds_count{uri="/a"} 9\nhttp_seconds_sum{uri="/a"} 1.5\n',
    "ab's summary": b"This is ApacheBench, Version 2.3\nTime per request: 5 [ms]\n",
    "JSON after other text": b'2024-03-01T10:00:00Z stdout F {"ts":1,"duration_ms":5}\n' * 2,
    "jq -c '.hits.hits[]'": b'{"took":3,"hits":{"hits":[{"_source":{"a":1}}]}}',
    "cut short": gzip.compress(sample("results.jtl"))[:-20],
    "damaged": gzip.compress(sample("results.jtl")) + b"more",
}


@pytest.mark.parametrize("cause", OTHER_FILES)
def test_another_file_is_named_in_plain_text(api, cause):
    detail = size(api, OTHER_FILES[cause]).problem(422, "INVALID")
    assert cause in detail and detail.isascii() and detail.isprintable()


def test_joined_gzip_files_read_as_one(api):
    packed = gzip.compress(sample("results.jtl"))
    assert size(api, packed * 3).ok()["workload"]["tasks"] == 3 * 3031


def test_gzip_that_grows_too_much_is_refused(api):
    packed = gzip.compress(b"start_ms,duration_ms,note\n") + 40 * gzip.compress(
        b"0,1," + b"a" * 10**6 + b"\n"
    )
    assert "250 times" in size(api, packed).problem(413, "TOO_LARGE")


def test_json_lines_may_be_larger_than_a_question(api):
    line = {"pool": "web", "workload": {"name": "a" * 900}, "start_ms": 5, "duration_ms": 1}
    lines = (json.dumps(line) + "\n") * 20_000
    assert len(lines) > 16 << 20
    assert api.post("/simulations", lines, corePoolSize=2).ok()["workload"]["tasks"] == 20_000


def test_a_question_is_never_read_as_a_trace(api):
    assert "source" not in api.post("/simulations", json.dumps(QUESTION, indent=1)).ok()["workload"]
    api.post("/simulations", QUESTION, seed=2).problem(422, "INVALID", "seed")
    api.post("/simulations", json.dumps(QUESTION) * 2).problem(400, "MALFORMED")
    api.post("/simulations", QUESTION["workload"]).problem(422, "INVALID", "tasks")
    packed = gzip.compress(json.dumps(QUESTION).encode())
    assert "is a question" in size(api, packed).problem(422, "INVALID")


@pytest.mark.parametrize("name", ["caddy.jsonl", "jaeger.json"])
def test_a_trace_is_never_read_as_a_question(api, name):
    assert "trace" in api.post("/sizing", sample(f"forms/{name}")).problem(422, "INVALID")


def access_log(stamp, fraction=False, micros_a_unit=1):
    """Two minutes at 30 requests a second, of 20 ms to 2 s, in the order of their ends."""
    draws = random.Random(1)
    starts = [draws.uniform(0, 120) for _ in range(3600)]
    requests = sorted((at + min(2, draws.lognormvariate(-2.5, 1.2)), at) for at in starts)
    lines = []
    for end, start in requests:
        time = datetime(2024, 3, 1) + timedelta(seconds=start if stamp == "START" else end)
        text = time.isoformat(timespec="milliseconds" if fraction else "seconds")
        duration = round((end - start) * 1e6 / micros_a_unit)
        lines.append(f'::1 - - [{text}] "GET / HTTP/1.1" 200 5 {duration}\n')
    return "".join(lines)


@pytest.mark.parametrize("fraction", [False, True])
@pytest.mark.parametrize("stamp, other", [("START", "END"), ("END", "START")])
def test_a_log_contradicts_wrong_options(api, stamp, other, fraction):
    def doubt(log, **options):
        return doubts(api.post("/simulations", log, corePoolSize=9, **options).ok())

    log = access_log(stamp, fraction)
    assert doubt(log, stamp=stamp, durationUnit="us") == ""
    assert "pass durationUnit=us" in doubt(log, stamp=stamp, durationUnit="ms")
    assert f"pass stamp={stamp}" in doubt(log, stamp=other, durationUnit="us")
    in_millis = access_log(stamp, fraction, micros_a_unit=1000)
    assert "far too low" in doubt(in_millis, stamp=stamp, durationUnit="us")


def test_requests_of_nearly_equal_length_contradict_a_wrong_stamp(api):
    draws = random.Random(1)
    starts = [draws.uniform(0, 20) for _ in range(2000)]
    requests = sorted((at + draws.uniform(0.1, 0.12), at) for at in starts)
    for stamp, index in ("END", 0), ("START", 1):
        log = "".join(
            f'::1 - - [2024-03-01T10:00:{times[index]:06.3f}] "GET / HTTP/1.1" 200 5 '
            f"{round((times[0] - times[1]) * 1e6)}\n"
            for times in requests
        )
        reply = size(api, log, stamp="END", durationUnit="us").ok()
        assert ("pass stamp=START" in doubts(reply)) == (stamp == "START")


def test_a_web_trace_is_assumed_to_be_synchronous(api):
    assert "Asynchronous" in " ".join(size(api, sample("forms/iis.log")).ok()["assumptions"])
