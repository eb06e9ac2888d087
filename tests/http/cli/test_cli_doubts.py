"""A doubt about a recording reaches every answer that rests on it."""

import json
import re

import pytest
from command_line import FORMATS, SCENARIO_QUESTIONS, SHOP, answer, refusal, steppool
from harness.contract import ROOT

TOMCAT_LOGS = ROOT / "tests/http/study/tomcat"
HEALTHY_SHOP = SHOP.replace("size: 2", "size: 8")


def warned(code, text="Look out.", scenario=HEALTHY_SHOP):
    return f"warnings:\n  {code}: {json.dumps(text)}\n{scenario}"


def ask(*arguments, stdin=""):
    """The reply, and whether the command said UNSURE."""
    result = steppool(*arguments, "--format", "json", stdin=stdin)
    is_unsure = result.stderr.startswith("steppool: UNSURE: ")
    assert result.returncode == is_unsure, result.stderr
    return json.loads(result.stdout), is_unsure


def undermining(reply):
    return [each["code"] for each in reply["warnings"] if each.get("underminesAnswer")]


@pytest.mark.parametrize("question", SCENARIO_QUESTIONS)
@pytest.mark.parametrize(
    "code, undermined",
    [
        ("TRACE_SATURATED", "run tune remedies"),
        ("ONE_SCRAPE", "run tune remedies"),
        ("LIMITS_UNKNOWN", "capacity"),
        ("DOUBTFUL_TRACE", "run capacity tune remedies"),
        ("RECORDED_WAITING", ""),
    ],
)
def test_every_question_repeats_a_warning_and_leads_with_a_grave_one(
    api, question, code, undermined
):
    reply, is_unsure = ask(question, "-", stdin=warned(code))
    assert reply == api.post(f"/scenarios/{question}", warned(code)).ok()
    [detail] = [each["detail"] for each in reply["warnings"] if each["code"] == code]
    assert detail.startswith("From the draft: Look out.")
    assert is_unsure == (question in undermined.split())
    assert undermining(reply) == [code] * is_unsure
    assert (", because the draft" in reply["summary"].split(". ")[0]) == is_unsure
    assert not (is_unsure and "Deploy " in reply["summary"])


def test_every_code_that_a_draft_can_give_is_repeated():
    listed = re.search(
        r"DraftWarningCode:.*?enum: \[(.*?)]", (ROOT / "openapi.yaml").read_text(), re.S
    )
    codes = re.findall(r"\w+", listed[1])
    given = "warnings=" + json.dumps(dict.fromkeys(codes, "Look out."))
    reply, _ = ask("run", "-", "--set", given, stdin=HEALTHY_SHOP)
    assert len(codes) > 10 and set(codes) <= {each["code"] for each in reply["warnings"]}


@pytest.mark.parametrize("flags", [["--set", "loadFactor=1.5"], ["--vary", "loadFactor=1,1.5"]])
def test_unknown_limits_undermine_any_answer_above_the_recorded_load(flags):
    assert ask("run", "-", *flags, stdin=warned("LIMITS_UNKNOWN"))[1]


def test_a_miss_stands_unless_the_trace_may_be_misread():
    assert answer("run", "-", stdin=warned("ONE_SCRAPE", scenario=SHOP)).startswith("FAIL: ")
    assert answer("run", "-", stdin=warned("DOUBTFUL_TRACE", scenario=SHOP)).startswith("UNSURE: ")


def test_a_repeated_warning_does_not_hide_a_run_s_own():
    flags = ["--vary", "seconds=1,2"]
    printed = answer("run", "-", *flags, stdin=warned("SHORT_TRACE"))
    assert printed.count("SHORT_TRACE") == 2


def test_the_draft_of_a_full_pool_is_unsure_until_its_warnings_are_deleted():
    log = TOMCAT_LOGS / "eight-threads-rush.log.gz"
    draft = steppool("draft", log, "--duration-unit", "us", "--stamp", "START").stdout
    flags = ["--set", "replications=1"]
    printed = answer("tune", "-", *flags, stdin=draft, status=1)
    assert printed.startswith("UNSURE: The real service may need far more than this")
    deleted, count = re.subn(r"^  [A-Z_]+: >-\n(    .*\n)+", "", draft, flags=re.M)
    assert count == 2 and "\nwarnings:" in deleted
    assert answer("run", "-", *flags, stdin=deleted, status=0).startswith("PASS: ")
    answer("run", "-", *flags, "--set", "warnings.TRACE_SATURATED=null", stdin=draft, status=0)


def test_a_warning_s_text_stays_text():
    scenario = warned("RESTARTED", "\x1b[2J<img src=x> %s {{stamp}}\n# PASS")
    printed = answer("run", "-", stdin=scenario)
    assert "\x1b" not in printed and "%s {{stamp}}" in printed and "\n# PASS" not in printed
    assert not re.search(r"(?<!\\)<img", answer("run", "-", "--format=markdown", stdin=scenario))


@pytest.mark.parametrize(
    "scenario, said",
    [
        (warned("ONE_SCRAP"), "warnings.ONE_SCRAP"),
        (warned("ONE_SCRAPE", 5), "warnings.ONE_SCRAPE"),
        (warned("ONE_SCRAPE", "x" * 8001), "the limit is 8000"),
        ("warnings: [ONE_SCRAPE]\n" + SHOP, "warnings must be"),
    ],
    ids=["code", "number", "long", "list"],
)
def test_bad_warnings_are_refused(scenario, said):
    assert said in refusal("run", "-", stdin=scenario)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("command", [["size"], ["simulate", "--core-pool-size", 2]], ids=str)
def test_a_wrong_stamp_leads_the_verdict(form, command):
    flags = ["--duration-unit", "us", "--stamp", "END", "--p99-wait-millis", 50, "--format", form]
    result = steppool(*command, TOMCAT_LOGS / "eight-threads-rush.log.gz", *flags)
    said = " ".join((result.stderr or result.stdout).replace("*", "").split())
    assert result.returncode == 1 and "Deploy 10" not in said
    assert re.match(r"(steppool: )?UNSURE: Do not rely on this yet, because [^.]* stamp", said)


@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_a_wrong_unit_leads_the_verdict(unit):
    flags = ["--duration-unit", unit, "--stamp", "START", "--p99-wait-millis", 50]
    reply, is_unsure = ask("size", TOMCAT_LOGS / "healthy.log.gz", *flags)
    assert is_unsure and re.match(r"Do not rely on this yet, because [^.]* unit", reply["summary"])


@pytest.mark.parametrize(
    "old, new, path, line",
    [
        ("Millis: 400", "Millis: ", "objective.p99ResponseMillis", 18),
        (" {p99ResponseMillis: 400}", "", "objective", 18),
        (
            "    task: order\n",
            "    task: order\n    timeoutMillis:\n",
            "sources.web.timeoutMillis",
            17,
        ),
        ("waitMillis: 50", "", "tasks.order.steps[0].steps[0]", 13),
        ("{size: 2}", "{size: 2, timeoutMillis}", "resources.db.timeoutMillis", 6),
    ],
)
def test_an_empty_value_is_refused(api, old, new, path, line):
    detail = api.post("/scenarios/run", SHOP.replace(old, new)).problem(422, "INVALID", path)
    assert detail.startswith(f"At line {line}, {path} has no value.")


@pytest.mark.parametrize("null", ["null", "~"])
def test_an_explicit_null_is_absent(null):
    scenario = SHOP.replace("{size: 2}", f"{{size: 2, timeoutMillis: {null}}}")
    assert answer("run", "-", stdin=scenario) == answer("run", "-", stdin=SHOP)
