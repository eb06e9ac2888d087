"""Loads the fixtures, and fails a full run that leaves an operation of openapi.yaml uncalled."""

from pathlib import Path

import pytest
from building import DEMO, step, submit

pytest.register_assert_rewrite("harness.client")
pytest_plugins = ["harness.fixtures"]


@pytest.fixture
def demo(create):
    """At version 4, step 1 and seq 3: thread a has 2 steps of t1 left, and t2 (2 steps) waits."""
    return create(**DEMO, threads=["a"], commands=[submit("t1", 3), submit("t2", 2), step()])


def is_full_run(config):
    option = config.option
    narrowed = option.keyword or option.markexpr or option.deselect or option.ignore
    names_folder = Path(__file__).resolve().parent in (Path(arg).resolve() for arg in config.args)
    return names_folder and not narrowed and not option.collectonly


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """In a parallel run, collects the operations that one worker has called."""
    from harness import contract

    contract.succeeded.update(getattr(node, "workeroutput", {}).get("succeeded", ()))


def pytest_sessionfinish(session, exitstatus):
    from harness import contract

    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["succeeded"] = sorted(contract.succeeded)
        return
    missed = contract.operations_never_called()
    if missed and exitstatus == pytest.ExitCode.OK and is_full_run(session.config):
        print(f"\nNo test called these operations with success: {', '.join(missed)}")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
