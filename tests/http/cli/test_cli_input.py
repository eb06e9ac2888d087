"""Bad input gets status 2, one clear line, and nothing on standard output."""

import pytest
from command_line import FORMATS, JTL, SCENARIO_QUESTIONS, SHOP, answer, refusal, steppool


@pytest.mark.parametrize(
    "arguments, said",
    [
        ("run", "run needs FILE"),
        ("run - -", "too many arguments"),
        ("run no-such.yaml", "no-such.yaml: Cannot read it: No such file"),
        ("run .", ".: Cannot read it: Is a directory"),
        ("run - --fromat json", "no flag --fromat. Did you mean --format?"),
        ("run - --port 80", "run has no flag --port"),
        ("run - -x", "run has no flag -x"),
        ("run - --format", "--format needs a value"),
        ("run - --set --verbose", "--set needs a value"),
        ("run - --format xml", "--format must be one of text, markdown, csv, json"),
        ("run - --format csv --format json", "--format is given twice"),
        ("run - --verbose=very", "--verbose must be true or false"),
        ("run - --series 5", "--series needs --format json"),
        ("run - --format json --series 0", "--series must be a whole number"),
        ("run - --max-memory lots", "--max-memory must be a size"),
        ("run - --set seed", "--set must be PATH=VALUE"),
        ("run - --set resources.db.size=0", "It comes from --set."),
        ("run - --set resources.bd.size=3", "Did you mean"),
        ("run - --vary seed", "--vary must be PATH=A,B"),
        ("run - --vary seed=1],x:[2", "--vary must be PATH=A,B"),
        ("run - --vary seed=1,,2", "--vary must be PATH=A,B"),
        ("run - --vary seed=1,2 --vary seed=3", "--vary names seed twice"),
        ("run - --vary resources.db.size=1,0", "It comes from --vary."),
        ("run -" + " --set seed=1" * 32, "more than 31 flags"),
        ("tune - --tune resources.db.size", "--tune must be PATH=MIN..MAX"),
        ("tune - --tune resources.db.size=5", "--tune must be PATH=MIN..MAX"),
        ("tune - --tune resources.db.size=..5", "--tune must be PATH=MIN..MAX"),
        ("tune - --tune resources.db.size=1..2.5", "--tune must be PATH=MIN..MAX"),
        ("tune - --tune resources.db.size=9..1", "It comes from --tune."),
        ("tune - --tune resources.bd.size=1..9", "It comes from --tune."),
        ("capcity -", "no command capcity. Did you mean capacity?"),
        ("help nothing", "no command nothing"),
        ("size JTL", "Give --p99-wait-millis"),
        ("size JTL --p99-wait-millis soon", "--p99-wait-millis must be a number"),
        ("size JTL --p99WaitMillis 5", "Did you mean --p99-wait-millis?"),
        ("size JTL --p99-wait-millis 5 --duration-unit h", "--duration-unit must be one of"),
        ("simulate JTL", "--core-pool-size"),
        ("run JTL", "use steppool draft"),
    ],
    ids=lambda value: value[:50],
)
def test_refusals_name_the_cause(arguments, said):
    assert said in refusal(*(JTL if word == "JTL" else word for word in arguments.split()))


def test_the_most_flags_leave_room_for_the_commands_own():
    answer("run", "-", *["--set", "seed=1"] * 30, "--vary", "loadFactor=1,2")


@pytest.mark.parametrize("form", FORMATS)
def test_an_error_names_the_file_and_the_line(tmp_path, form):
    (tmp_path / "shop.yaml").write_text(SHOP.replace("size: 2", "sise: 2"))
    said = refusal("run", "shop.yaml", "--format", form, cwd=tmp_path)
    assert said.startswith("shop.yaml:6: resources.db.sise ")


@pytest.mark.parametrize("question", SCENARIO_QUESTIONS[1:])
def test_a_question_with_no_objective_says_which_to_give(question):
    said = refusal(question, "-", stdin=SHOP[: SHOP.index("objective")])
    assert "objective is missing" in said and "p99ResponseMillis" in said


@pytest.mark.parametrize("command", ["run", "size", "simulate"])
@pytest.mark.parametrize("text", ["", "\n", "{", "@shop.yaml", "a,b\n1\n"])
def test_no_message_speaks_of_http(command, text):
    said = refusal(command, "-", stdin=text)
    assert said.startswith("standard input")
    assert [word for word in ("curl", "body", "query", "URL") if word in said] == []


def test_a_json_documents_fields_are_not_called_flags():
    tasks = '{"workload": {"tasks": [{"atMillis": 0, "durationMillis": 5}]}}'
    said = refusal("size", "-", stdin=tasks)
    assert "p99WaitMillis" in said and "--" not in said


def test_an_error_is_text_whatever_it_quotes():
    assert refusal("run", "a\x1b[2J\nb\u202e\x9b\udcff").startswith("a?[2J?b???: ")
    assert "?[31m" in refusal("run", "-", stdin=SHOP + '"\\e[31m": 1')


def test_work_beyond_the_memory_limit_is_refused():
    said = refusal("run", "-", "--set", "loadFactor=500", "--max-memory", "1M")
    assert "--max-memory" in said and "executors" not in said


def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        result = steppool("run", "-", "--set", "resources.db.size=6", stdin=SHOP, stdout=full)
    assert result.returncode == 2 and "No space left" in result.stderr
