import resource

import pytest

pytest_plugins = ["harness.fixtures"]


def pytest_configure():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


@pytest.fixture(params=["memory", "sqlite"])
def store_flags(request, tmp_path):
    return ("--data", tmp_path / "pools.db") if request.param == "sqlite" else ()


@pytest.fixture
def report(request, capsys):
    """report(text) shows a measured figure even when the test passes."""

    def show(text):
        with capsys.disabled():
            print(f"\n{request.node.name}: {text}", end=" ")

    return show
