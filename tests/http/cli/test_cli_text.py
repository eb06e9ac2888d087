"""The forms for people: text, Markdown, the progress bar, help and the man page."""

import gzip
import json
import os
import pty
import re
import shlex
import subprocess
import unicodedata

import pytest
from command_line import EXAMPLES, JTL, SCENARIO_QUESTIONS, SHOP, answer, section, steppool
from harness.contract import DOCUMENT
from harness.server import BINARY

ROUTES = {name: f"/scenarios/{name}" for name in SCENARIO_QUESTIONS}
ROUTES |= {"size": "/sizing", "simulate": "/simulations", "draft": "/scenarios/draft"}
MARKUP = ["<img src=x>", "a|b", "`x` **y**", "[a](http://b.example)", "@all #1", "=1+1"]


def columns(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def assert_fits(text):
    assert [
        line for line in text.splitlines() if columns(line) > 100 or line != line.rstrip()
    ] == []


def assert_leads_with_summary(*arguments, **options):
    text = answer(*arguments, **options)
    summary = json.loads(answer(*arguments, "--format", "json", **options))["summary"]
    assert " ".join(re.sub("^(PASS|FAIL|UNSURE): ", "", text).split()).startswith(summary)
    assert_fits(text)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_leads_with_its_verdict_and_fits(example):
    assert_leads_with_summary("run", "-", "--set", "replications=1", stdin=example.read_text())


@pytest.mark.parametrize("question", SCENARIO_QUESTIONS[1:])
def test_each_question_leads_with_its_verdict_and_fits(question):
    assert_leads_with_summary(question, "-", "--verbose")


def test_a_wide_sweep_fits():
    flags = "--core-pool-size 1,20 --maximum-pool-size 30 --model JDK,TOMCAT --queue-capacity 5,9"
    more = "--rejection-policy ABORT,CALLER_RUNS --load-factor 1,1.5 --p99-wait-millis 5 --verbose"
    assert_leads_with_summary("simulate", JTL, *flags.split(), *more.split())


@pytest.mark.parametrize("question", SCENARIO_QUESTIONS)
def test_the_longest_names_fit(question):
    scenario = re.sub(r"\b(web|db|http)\b", lambda name: name[0].ljust(100, "x"), SHOP)
    text = answer(question, "-", stdin=scenario)
    assert_fits(re.sub(r"^ +--set .*", "", text, flags=re.MULTILINE))  # code is never broken


def test_the_tables_hold_the_replys_figures():
    [run] = json.loads(answer("run", "-", "--format", "json"))["runs"]
    text = answer("run", "-")
    [miss] = run["misses"]
    got = f"{-int(-miss['got'] // 1):,}"
    assert section(text, "Missed")[1].split() == ["web", miss["limit"], "400", "ms", got, "ms"]
    db = section(text, "Pools")[2].split()
    assert db[:3] == ["resources.db", "2", "permits"]
    assert db[-2:] == [str(run["resources"]["db"]["largestQueueSize"]), "bottleneck"]


def test_the_timeline_shows_when_requests_fail():
    incident = "incidents: [{atSeconds: 20, seconds: 10, slow: tasks.order, factor: 4}]"
    flags = "--set seconds=60 --set sources.web.timeoutMillis=100 --set resources.db.size=99"
    text = answer(
        "run", "-", *flags.split(), "--set=pools.http.corePoolSize=99", stdin=SHOP + incident
    )
    assert section(text, "Over time")[0].split("|")[1] == "_" * 20 + "#" * 10 + "_" * 30


def test_every_warning_of_a_sweep_is_shown_with_flags():
    flags = ["simulate", JTL, "--core-pool-size", "20,2", "--maximum-pool-size", 20]
    reply = json.loads(answer(*flags, "--format", "json"))
    text = " ".join(answer(*flags).split())
    codes = {warning["code"] for part in [reply, *reply["runs"]] for warning in part["warnings"]}
    assert set(re.findall(r"- ([A-Z_]+): ", text)) == codes
    assert "MAX_UNREACHABLE: (run 2) " in text and "raise --core-pool-size" in text


@pytest.mark.parametrize("question", ["tune", "remedies"])
def test_the_suggested_command_passes(tmp_path, question):
    (tmp_path / "it's a shop.yaml").write_text(SHOP)
    text = answer(question, "it's a shop.yaml", "--set", "loadFactor=1.5", cwd=tmp_path)
    _, *suggested = shlex.split("\n".join(section(text, "To see")).replace("\\\n", ""))
    assert "loadFactor=1.5" in suggested
    assert answer(*suggested, cwd=tmp_path, status=0).startswith("PASS: ")


def size_endpoints(names, *flags):
    rows = [f'{n * 10},{5 + n % 7},"{names[n % len(names)]}"\n' for n in range(600)]
    trace = "startMillis,durationMillis,endpoint\n" + "".join(rows)
    return answer("size", "-", "--p99-wait-millis", 5, "--verbose", *flags, stdin=trace)


def test_names_stay_text_in_a_terminal():
    text = size_endpoints(["a\x1b[2Jb", "c\x9b1m\u202ed", "\u6ce8\u6587" * 40, "caf\u00e9"])
    assert {c for c in text if unicodedata.category(c) in ("Cc", "Cf")} == {"\n"}
    assert "caf\u00e9" in text and "\u6ce8\u6587" in text
    assert_fits(text)


def test_names_stay_text_in_markdown():
    markdown = size_endpoints(MARKUP, "--format", "markdown")
    html = subprocess.run(
        ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
        input=markdown,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    table = html[html.index("Endpoints") : html.index("<details>")]
    cells = re.findall(r"<tr>\n<td>(?:<code>)?(.*?)(?:</code>)?</td>", table)
    assert sorted(cells) == sorted(
        name.replace("<", "&lt;").replace(">", "&gt;") for name in MARKUP
    )


def test_a_name_is_no_formula_in_csv():
    scenario = SHOP.replace("web:", "-A1:")
    rows = answer(
        "run", "-", "--format", "csv", "--vary", "pools.http.queueOrder=FIFO", stdin=scenario
    )
    assert "-A1" in rows
    assert re.findall(r'(?:^|,)"?[-=+@]\D', rows, re.MULTILINE) == []


def read_until_closed(terminal):
    data = b""
    try:
        while piece := os.read(terminal, 4096):
            data += piece
    except OSError:  # how Linux says that the other end has closed
        pass
    return data.decode()


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_unless_it_declines(no_colour):
    ours, theirs = pty.openpty()
    settings = {"TERM": "xterm", "NO_COLOR": no_colour}
    steppool("run", "-", stdin=SHOP, stdout=theirs, env=settings)
    os.close(theirs)
    shown = read_until_closed(ours)
    os.close(ours)
    assert shown.startswith("FAIL: " if no_colour else "\x1b[1;31mFAIL: ")
    assert ("\x1b" in shown) == (not no_colour) and "\u2588" in shown


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "long.yaml").write_text(SHOP.replace("size: 2", "size: 6"))
    ours, theirs = pty.openpty()
    command = [BINARY, "run", "long.yaml", "--set", "seconds=3600", "--set", "replications=1000"]
    with subprocess.Popen(
        command, cwd=tmp_path, env={"TERM": "xterm"}, stdout=subprocess.PIPE, stderr=theirs
    ) as process:
        os.close(theirs)
        shown = os.read(ours, 4096).decode()
        process.terminate()
        assert process.stdout.read() == b""
    os.close(ours)
    assert re.match(r"\rSimulating \[[# ]+\] +\d+%", shown)


def commands():
    return re.findall(r"^  (\w+) ", "\n".join(section(answer("--help"), "Commands")), re.MULTILINE)


def flags_of(command):
    return set(re.findall(r"^  (--[\w-]+)", answer(command, "--help"), re.MULTILINE))


def test_every_command_has_help_with_an_example():
    assert set(ROUTES) <= set(commands())
    assert_fits(answer("--help"))
    for command in commands():
        text = answer(command, "--help", status=0)
        assert text == answer("help", command) == answer(command, "no-such-file", "-h")
        assert f"steppool {command} " in "".join(section(text, "Example"))
        assert_fits(text)


@pytest.mark.parametrize("command", [*SCENARIO_QUESTIONS, "size", "simulate"])
def test_the_examples_in_help_work(tmp_path, command):
    for name in ("shop.yaml", "outage.yaml"):
        (tmp_path / name).write_text(SHOP)
    (tmp_path / "results.jtl").symlink_to(JTL)
    (tmp_path / "access.log.gz").write_bytes(gzip.compress(JTL.with_name("nginx.log").read_bytes()))
    for example in section(answer(command, "--help"), "Example"):
        assert answer(*shlex.split(example)[1:], cwd=tmp_path)


@pytest.mark.parametrize("command", ROUTES)
def test_every_query_parameter_is_a_flag(command):
    names = [each["name"] for each in DOCUMENT["paths"][ROUTES[command]]["post"]["parameters"]]
    spelled = {"--" + re.sub("[A-Z]", lambda c: "-" + c[0].lower(), name) for name in names}
    own = {"--format", "--verbose", "--max-memory", "--tune", "--vary"}
    assert flags_of(command) - own == spelled


def test_the_man_page_has_every_command_and_flag():
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou"],
        input=answer("help", "--roff"),
        capture_output=True,
        text=True,
    )
    assert (page.returncode, page.stderr) == (0, "")
    assert "--port" in page.stdout
    for command in commands():
        assert f"\nsteppool {command} " in page.stdout
        assert flags_of(command) <= set(re.findall(r"--[\w-]+", page.stdout))
