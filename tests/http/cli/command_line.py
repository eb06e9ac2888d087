"""What the tests of the command line share."""

import subprocess

from harness.contract import ROOT
from harness.server import BINARY, environment

JTL = ROOT / "tests/api/trace/samples/results.jtl"
EXAMPLES = sorted((ROOT / "docs/scenarios").glob("*.yaml"))
SCENARIO_QUESTIONS = ["run", "capacity", "tune", "remedies"]
FORMATS = ["text", "markdown", "csv", "json"]
PATIENCE_SECONDS = 300

# Requests need 2.5 connections at once, so two are too few and four are plenty.
SHOP = """\
seconds: 10
replications: 2
pools:
  http: {corePoolSize: 20}
resources:
  db: {size: 2}
tasks:
  order:
    pool: http
    steps:
      - hold: db
        steps:
          - waitMillis: 50
sources:
  web:
    task: order
    arrivals: {distribution: POISSON, ratePerSecond: 50}
objective: {p99ResponseMillis: 400}
"""


def steppool(*arguments, stdin="", env=None, through=(), **options):
    """Runs the binary to its end. `through` is a program to run it under."""
    return subprocess.run(
        [*through, BINARY, *map(str, arguments)],
        input=stdin,
        env=environment(env),
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )


def answer(*arguments, stdin=SHOP, status=(0, 1), **options):
    """The output of a command that must answer, and say nothing else."""
    result = steppool(*arguments, stdin=stdin, **options)
    assert result.stderr == ""
    assert result.returncode in (status if isinstance(status, tuple) else [status])
    return result.stdout


def refusal(*arguments, stdin=SHOP, **options):
    """The one line of a command that must refuse its input."""
    result = steppool(*arguments, stdin=stdin, **options)
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert line.startswith("steppool: ")
    return line.removeprefix("steppool: ")


def section(text, heading):
    """The lines under a heading of the text form."""
    [block] = [block for block in text.split("\n\n") if block.startswith(heading)]
    return block.splitlines()[1:]
