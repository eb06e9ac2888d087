"""The commands give the routes' answers, and an exit status that CI can use."""

import csv
import gzip
import json
import os
import re

import pytest
from command_line import FORMATS, JTL, SCENARIO_QUESTIONS, SHOP, answer, steppool

CSV = {"Accept": "text/csv"}
IMPOSSIBLE = ["--set", "objective.p99ResponseMillis=10"]
STEADY = json.dumps(
    {
        "workload": {
            "count": 2000,
            "arrivals": {"distribution": "EVEN", "ratePerSecond": 100},
            "durations": {"distribution": "CONSTANT", "meanMillis": 45},
        },
        "objective": {"p99WaitMillis": 1},
    }
)


@pytest.mark.parametrize("question", SCENARIO_QUESTIONS)
def test_json_and_csv_are_the_routes_bytes(api, question):
    path = f"/scenarios/{question}?set=seed=7"
    flags = [question, "-", "--set", "seed=7"]
    reply = api.post(f"{path}&series=5", SHOP)
    assert answer(*flags, "--series", 5, "--format", "json") == reply.text.rstrip("\n") + "\n"
    assert answer(*flags, "--format=csv") == api.post(path, SHOP, CSV).text.replace("\r\n", "\n")


@pytest.mark.parametrize(
    "command, path, flags, query",
    [
        ("size", "/sizing", "--load-factor 2", "loadFactor=2"),
        ("size", "/sizing", "--spread=false --skip-bad-rows", "spread=false&skipBadRows=true"),
        ("simulate", "/simulations", "--core-pool-size 4,20", "corePoolSize=4,20"),
        (
            "simulate",
            "/simulations",
            "--core-pool-size=9 --queue-capacity -1 --where label:Search",
            "corePoolSize=9&queueCapacity=-1&where=label:Search",
        ),
    ],
)
def test_flags_are_the_querys_names(api, command, path, flags, query):
    reply = api.post(f"{path}?p99WaitMillis=50&{query}", JTL.read_bytes())
    printed = answer(command, JTL, "--p99-wait-millis", 50, *flags.split(), "--format", "json")
    assert printed == reply.text.rstrip("\n") + "\n"


def test_a_json_document_is_a_question_too(api):
    printed = json.loads(answer("size", "-", "--format", "json", stdin=STEADY))
    assert printed == api.post("/sizing", STEADY).ok()
    assert printed["threads"] == 5


def test_a_size_in_csv_is_one_row():
    flags = ["size", JTL, "--p99-wait-millis", 50, "--format"]
    reply = json.loads(answer(*flags, "json"))
    [row] = csv.DictReader(answer(*flags, "csv").splitlines())
    assert int(row["threadsToDeploy"]) == reply["threadsToDeploy"]
    assert float(row["waitMillis.p99"]) == reply["run"]["waitMillis"]["p99"]
    assert row["warnings"].split() == [warning["code"] for warning in reply["warnings"]]


def test_a_file_its_gzip_and_standard_input_agree(tmp_path):
    # Over 1 MiB, so that it is read in several pieces.
    text = "startMillis,durationMillis\n" + "".join(f"{n}0,{n % 97}\n" for n in range(120000))
    (tmp_path / "-a.csv").write_text(text)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    flags = ["simulate", "--core-pool-size", 9, "--format", "csv"]
    piped = answer(*flags, "-", stdin=text)
    assert next(csv.DictReader(piped.splitlines()))["submitted"] == "120000"
    assert answer(*flags, "--", "-a.csv", cwd=tmp_path) == piped
    assert answer(*flags, "a.csv.gz", cwd=tmp_path) == piped


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    "status, arguments",
    [
        (1, ["run", "-"]),
        (0, ["run", "-", "--set", "resources.db.size=6"]),
        (0, ["run", "-", "--set", "objective=null"]),
        (0, ["run", "-", "--vary", "resources.db.size=6,7"]),
        (1, ["run", "-", "--vary", "resources.db.size=6,2"]),
        (0, ["capacity", "-"]),
        (1, ["capacity", "-", *IMPOSSIBLE]),
        (0, ["tune", "-", "--tune", "resources.db.size=1..10"]),
        (1, ["tune", "-", "--tune", "resources.db.size=1..2"]),
        (0, ["remedies", "-"]),
        (0, ["remedies", "-", "--set", "resources.db.size=6"]),
        (1, ["remedies", "-", *IMPOSSIBLE]),
        (0, ["size", JTL, "--p99-wait-millis", 50]),
        (1, ["size", JTL, "--p99-response-millis", 5]),
        (0, ["simulate", JTL, "--core-pool-size", 4]),
        (0, ["simulate", JTL, "--core-pool-size", 30, "--p99-wait-millis", 50]),
        (1, ["simulate", JTL, "--core-pool-size", "30,4", "--p99-wait-millis", 50]),
    ],
    ids=lambda value: " ".join(map(str, value[:1] + value[2:])) if type(value) is list else None,
)
def test_exit_status(form, status, arguments):
    printed = answer(*arguments, "--format", form, status=status)
    if form in ("text", "markdown"):
        assert printed.lstrip("*").startswith("FAIL: ") == (status == 1)


def test_tune_and_vary_stand_for_the_files_own():
    def reply(*flags, more=""):
        return answer(*flags, "-", "--format", "json", stdin=SHOP + more)

    ranges = "[{path: resources.db.size, min: 2, max: 9}, {path: pools.http.corePoolSize, max: 8}]"
    flags = ["--tune", "resources.db.size=2..9", "--tune=pools.http.corePoolSize=1..8"]
    assert reply("tune", *flags, more="tune: []") == reply("tune", more=f"tune: {ranges}")
    flags = ["--vary", "resources.db.size=2,3", "--vary", "pools.http.queueOrder=FIFO, LIFO"]
    values = "vary: {resources.db.size: [2, 3], pools.http.queueOrder: [FIFO, LIFO]}"
    assert reply("run", *flags) == reply("run", more=values)


@pytest.mark.parametrize(
    "arguments",
    [["remedies", "-"], ["size", JTL, "--p99-wait-millis", 50]],
    ids=["scenario", "trace"],
)
def test_no_socket_is_opened_and_no_core_is_yielded(tmp_path, arguments):
    log = tmp_path / "calls"
    tracer = ["strace", "-f", "-qq", "-o", log, "-e", "trace=%network,sched_yield,write"]
    no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}  # it cannot work under a tracer
    answer(*arguments, through=tracer, env=no_leak_check, status=0)
    calls = set(re.findall(r"^\d+ +(\w+)\(", log.read_text(), re.MULTILINE))
    if os.environ.get("SANITIZER"):
        calls.discard("sched_yield")  # a sanitizer's own locks yield
    assert calls == {"write"}


def test_server_settings_are_not_read(tmp_path):
    flags = re.findall(r"^  --([\w-]+)", steppool("--help").stdout, re.MULTILINE)
    names = [flag.upper().replace("-", "_") for flag in flags] + ["TOKEN", "FORMAT", "SET"]
    settings = {f"STEPPOOL_{name}": "nonsense" for name in names}
    assert "STEPPOOL_MAX_MEMORY" in settings
    assert answer("run", "-", env=settings, cwd=tmp_path) == answer("run", "-")
    assert list(tmp_path.iterdir()) == []
