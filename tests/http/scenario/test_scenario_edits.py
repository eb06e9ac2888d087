"""Settings written into a scenario's text, which keeps its comments."""

import json

import pytest
import yaml
from scenarios import EXAMPLES, ask, cure_of, run_of, target

STORM = EXAMPLES["retry-storm"]


@pytest.mark.parametrize(
    "settings, old, new",
    [
        ({"resources.db.size": 25}, "size: 10,", "size: 25,"),
        ({"sources.web.retries": None}, "retries: 2", "retries: null"),
        ({"pools.http.queueOrder": "LIFO"}, "Size: 200}", "Size: 200, queueOrder: LIFO}"),
        ({"sources.web.jitter": 0.5}, "backoffMillis: 100", "backoffMillis: 100\n    jitter: 0.5"),
        ({"incidents[0].factor": 2}, "factor: 8", "factor: 2"),
        ({"seed": 7}, "recoverySeconds: 10}", "recoverySeconds: 10}\nseed: 7"),
        ({"cpus": {"b": {"cores": 1}}}, "app: {cores: 4}", "{b: {cores: 1}}"),
        (
            {"sources.web.objective.failedFraction": 0},
            "backoffMillis: 100",
            "backoffMillis: 100\n    objective: {failedFraction: 0}",
        ),
    ],
)
@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff# Größe 😀\n", "\r\n")])
def test_only_the_setting_changes(api, settings, old, new, start, line_end):
    def saved(text):
        return (start + text).replace("\n", line_end)

    reply = ask(api, "edit", saved(STORM), settings)
    assert reply["yaml"] == saved(STORM.replace(old, new))
    assert reply["scenario"] == yaml.safe_load(reply["yaml"])


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_edited_text_runs_as_set_does(api, name):
    cure = cure_of(EXAMPLES[name])
    edited = ask(api, "edit", EXAMPLES[name], cure)["yaml"]
    with_set = run_of(api, EXAMPLES[name], cure + ["seconds=5"])
    assert run_of(api, edited, ["seconds=5"]) == with_set


def test_a_comment_stays_on_its_line_and_a_null_is_filled(api):
    text = STORM.replace("backoffMillis: 100", "jitter: ~\n    backoffMillis: 100 # measured")
    settings = {"sources.web.jitter": 1, "sources.web.retryBudget": 0.1}
    edited = ask(api, "edit", text, settings)["yaml"]
    assert "jitter: 1\n    backoffMillis: 100 # measured\n    retryBudget: 0.1\n" in edited


@pytest.mark.parametrize("warnings", ["warnings:\n", "warnings:\n  ONE_SCRAPE: >-\n    a\n    b\n"])
def test_a_draft_s_warnings_outlast_an_edit(api, warnings):
    assert ask(api, "edit", warnings + STORM, {"seed": 7})["yaml"].startswith(warnings)
    for settings in [{"warnings": {"RESTARTED": "c"}}] + [{"warnings.RESTARTED": "c"}] * (
        "ONE" in warnings
    ):
        reply = ask(api, "edit", warnings + STORM, settings)
        assert yaml.safe_load(reply["yaml"])["warnings"]["RESTARTED"] == "c"


def test_json_stays_json(api):
    reply = ask(api, "edit", yaml.safe_load(STORM), {"pools.http.queueOrder": "LIFO"})
    assert json.loads(reply["yaml"]) == reply["scenario"]


def test_a_shared_value_is_not_changed_behind_the_back_of_its_alias(api):
    text = STORM.replace("  db: {", "  db: &db {").replace("tasks:", "  cache: *db\ntasks:")
    reply = api.post(target("edit", {"resources.db.size": 3}), text)
    assert "alias" in reply.problem(422, "INVALID", "set")


def test_a_setting_that_is_not_legal_is_refused(api):
    reply = api.post(target("edit", {"resources.db.size": 0}), STORM)
    assert "from 1" in reply.problem(422, "INVALID", "resources.db.size")
