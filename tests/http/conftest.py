"""Loads the fixtures, and fails a full run that leaves an operation of openapi.yaml uncalled."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness.client")
pytest_plugins = ["harness.fixtures"]


def is_full_run(config):
    option = config.option
    narrowed = option.keyword or option.markexpr or option.deselect or option.ignore
    names_folder = Path(__file__).resolve().parent in (Path(arg).resolve() for arg in config.args)
    return names_folder and not narrowed and not option.collectonly


def pytest_sessionfinish(session, exitstatus):
    from harness import contract

    missed = contract.operations_never_called()
    if missed and exitstatus == pytest.ExitCode.OK and is_full_run(session.config):
        print(f"\nNo test called these operations with success: {', '.join(missed)}")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
