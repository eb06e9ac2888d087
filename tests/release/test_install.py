"""The last commit builds, installs under a prefix, and runs with its source gone."""

import os
import shutil
import stat
import subprocess

import pytest
from harness.contract import ROOT
from harness.server import Server
from main_job import run_main_job

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")


def run(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    subprocess.run(command, cwd=cwd, env=clean, check=True)


@pytest.fixture
def source(tmp_path):
    """The release archive, unpacked."""
    folder = tmp_path / "source"
    folder.mkdir()
    run("make", "dist", cwd=ROOT)
    archive = max((ROOT / "build").glob("steppool-*.tar.gz"), key=os.path.getmtime)
    run("tar", "-xzf", archive, "--strip-components=1", cwd=folder)
    return folder


def files_in(folder):
    return {
        path.relative_to(folder): (path.stat().st_mode & stat.S_IXUSR, path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_the_archive_and_a_clone_are_the_same(source, tmp_path):
    """So one build proves both."""
    clone = tmp_path / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone, cwd=tmp_path)
    shutil.rmtree(clone / ".git")
    assert files_in(source) == files_in(clone)


def test_installed_copy_runs_the_main_job(source, tmp_path):
    stage = tmp_path / "stage"
    run("make", f"-j{os.cpu_count()}", "install", "PREFIX=/opt/sp", f"DESTDIR={stage}", cwd=source)
    shutil.rmtree(source)

    binary = stage / "opt/sp/bin/steppool"
    man_page = stage / "opt/sp/share/man/man1/steppool.1"
    assert {path for path in stage.rglob("*") if path.is_file()} == {binary, man_page}
    assert man_page.read_text().startswith(".TH STEPPOOL 1 ")
    with Server("--data", "kept.db", binary=binary, cwd=tmp_path) as server:
        run_main_job(server.client())
