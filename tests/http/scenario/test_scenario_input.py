"""A scenario as people write it reads as the clean one does, or gets its line and its cause."""

import json

import pytest
import yaml
from scenarios import EXAMPLES, ask, codes, service, target

STORM = EXAMPLES["retry-storm"]
SHORT = {"seconds": 5, "replications": 1}


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@pytest.mark.parametrize(
    "form",
    [
        lambda text: json.dumps(yaml.safe_load(text)),
        lambda text: json.dumps(yaml.safe_load(text), indent="\t"),
        lambda text: yaml.safe_dump(yaml.safe_load(text), sort_keys=False),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-16"),
        lambda text: "---\n" + text + "...\n",
        lambda text: text.replace("30000", "3e4").replace("LOGNORMAL", "lognormal"),
        lambda text: text.replace("{size: 10,", "{<<: {size: *ten},").replace(
            ": 10,", ": &ten 10,"
        ),
    ],
)
def test_every_form_gives_the_same_answer(api, form):
    assert ask(api, "run", form(STORM), SHORT) == ask(api, "run", STORM, SHORT)


@pytest.mark.parametrize(
    "old, new, field, mentions",
    [
        ("retries: 2", "retrys: 2", "sources.web.retrys", "Did you mean retries?"),
        ("hold: db", "hold: bd", "tasks.order.steps[1].hold", "Did you mean db?"),
        ("task: order", "task: ordre", "sources.web.task", "Did you mean order?"),
        ("pool: http", "pool: htp", "tasks.order.pool", "Did you mean http?"),
        ("computeMillis: 5", "compute: 5", "tasks.order.steps[0].compute", "mean computeMillis?"),
        ("computeMillis: 5", "computeMillis:5", "tasks.order.steps[0]", "space after the colon"),
        ("computeMillis: 5", "computeMillis: -5", "tasks.order.steps[0].computeMillis", "got -5"),
        ("computeMillis: 5", "call: order", "tasks.order.steps[0].call", "closes a circle"),
        ("size: 10", "size: 0", "resources.db.size", "from 1"),
        ("30000", "30s", "resources.db.timeoutMillis", 'got "30s"'),
        ("30000", "30,000", None, "a comma splits a number"),
        ("cores: 4", "cores: 0,5", None, "a comma splits a number"),
        ("size: 10", "size: 010", None, "no leading zeros"),
        ("seconds: 120", "vary: {seconds: [1,000]}", None, "no commas"),
        ("failedFraction: 0.1", "failedFraction: 10%", "objective.failedFraction", "0 to 1"),
        ("slow: resources.db", "slow: db", "incidents[0].slow", "resources.NAME"),
        ("retries: 2", "users: 5", "sources.web.users", "cannot go with arrivals"),
        ("retries: 2", "task: again", None, 'a second key named "task"'),
        ("  order:", '  "<b>":', "tasks.<b>", "not a legal name"),
        ("seconds: 120", "seconds: 2000000", "seconds", "Simulate less time"),
    ],
)
def test_a_mistake_gets_its_path_and_its_line(api, old, new, field, mentions):
    text = STORM.replace(old, new, 1)
    reply = api.post("/scenarios/run", text)
    assert mentions in reply.problem(422, "INVALID", field)
    assert reply.json["line"] == line_of(text, new)


@pytest.mark.parametrize(
    "body, status, mentions",
    [
        (STORM.replace("    pool:", "\tpool:"), 400, "not tabs"),
        (STORM.replace("seconds: 120", "seconds:\u00a0120"), 400, "no-break spaces"),
        (("# café\n" + STORM).encode("latin-1"), 400, "Save it as UTF-8"),
        (b"\x89PNG\r\n\x1a\n", 400, "not text"),
        ("", 422, "holds no scenario"),
        (STORM.replace("\n", ""), 422, "--data-binary"),
        ("start,duration\n1,2\n", 422, "/scenarios/draft"),
        (STORM + "---\n" + STORM, 422, "a second document"),
        ("[" * 10000, 422, "nested deeper"),
        (
            "a0: &a0 1\n" + "".join(f"a{n+1}: &a{n+1} [{f'*a{n},' * 10}]\n" for n in range(12)),
            422,
            "aliases pass the limit",
        ),
    ],
    ids=range(10),
)
def test_what_is_no_scenario_is_refused_as_what_it_is(api, body, status, mentions):
    code = "MALFORMED" if status == 400 else "INVALID"
    assert mentions in api.post("/scenarios/run", body).problem(status, code)


@pytest.mark.parametrize(
    "setting, field, mentions",
    [
        ("resources.db.sise=3", "resources.db.sise", "Did you mean size? It comes from set."),
        ("resources.bd.size=3", "resources.bd.size", "Did you mean db?"),
        ("tasks.order.steps[5].times=2", "tasks.order.steps[5].times", "no index"),
        ("resources.db.size", "set", "PATH=VALUE"),
        ("resources.db.size=[", "set", "not valid YAML"),
    ],
)
def test_a_bad_setting_is_named(api, setting, field, mentions):
    assert mentions in api.post(target("run", [setting]), STORM).problem(422, "INVALID", field)


def chain(**call):
    tasks = {f"t{n}": {"steps": [{"call": f"t{n + 1}"} | call]} for n in range(3)}
    return {
        "seconds": 100,
        "replications": 1000,
        "tasks": tasks | {"t3": {"steps": [{"waitMillis": 5}]}},
        "sources": {"s": {"task": "t0", "users": 1, "thinkMillis": 10**5}},
    }


SPINNING = {
    "seconds": 1000,
    "resources": {"r": {"size": 1, "timeoutMillis": 0}},
    "tasks": {"t": {"steps": [{"hold": "r", "steps": [{"waitMillis": 10**6}]}]}},
    "sources": {"s": {"task": "t", "users": 1000, "thinkMillis": 0}},
}
MANY = {"vary": {"seed": list(range(40)), "loadFactor": list(range(1, 41))}}


@pytest.mark.parametrize(
    "scenario, field, mentions",
    [
        (chain(copies=10000), "tasks.t0", "copies and times multiply"),
        (
            chain(retries=1000, timeoutMillis=1) | {"seconds": 200},
            "tasks.t2.steps[0].retries",
            "retries multiply",
        ),
        (SPINNING, "sources.s.thinkMillis", "fail at once"),
        (service(10, [{"waitMillis": 1}], **MANY), "vary", "1600 combinations"),
    ],
    ids=["copies", "retries", "users", "vary"],
)
def test_work_without_bound_is_refused_with_its_cause(api, scenario, field, mentions):
    reply = api.post("/scenarios/run", scenario)
    assert mentions in reply.problem(422, "INVALID", field) and reply.json["line"] == 1


def test_a_part_that_has_no_effect_is_pointed_out(api):
    scenario = service(100, [{"waitMillis": 5}], resources={"db": {"size": 2}})
    reply = ask(api, "run", scenario)
    assert codes(reply) == ["UNUSED_PART"] and "resources.db" in reply["warnings"][0]["detail"]
