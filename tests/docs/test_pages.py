"""The manual says what the server does.

A `console` block holds commands, each after `$ ` and followed by its exact output. A page's blocks
run in order, in one shell, against one fresh server. They see the project's files and `steppool`,
and what they write goes to a temporary folder.
"""

import os
import re
import subprocess

import pytest
from harness.contract import ROOT
from harness.server import BINARY, Server, run_binary

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCUMENTED_ADDRESS = "localhost:8080"
SEPARATOR = "\x1e"

# A command goes on over lines that end in a backslash or a pipe, and while a quote is open.
COMMAND = re.compile(r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|\|\n|[^\n'"\\])*""", re.DOTALL)


def examples_in(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        assert block.startswith("$ "), f"{page.name}: a console block must begin with a command"
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command = COMMAND.match(example)[0]
            yield command, example[len(command) :].strip()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples_in(page))], ids=lambda page: page.name
)
def test_examples_print_what_the_page_shows(page, tmp_path):
    examples = list(examples_in(page))
    for entry in ROOT.iterdir():
        (tmp_path / entry.name).symlink_to(entry)
    env = os.environ | {"PATH": os.path.dirname(BINARY) + os.pathsep + os.environ["PATH"]}
    with Server() as server:
        script = "".join(f"{command}\nprintf '{SEPARATOR}'\n" for command, _ in examples)
        script = script.replace(DOCUMENTED_ADDRESS, f"{server.host}:{server.port}")
        shell = subprocess.run(
            ["bash", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
        )
    assert shell.stderr == ""
    *outputs, _ = shell.stdout.split(SEPARATOR)
    for (command, shown), printed in zip(examples, outputs, strict=True):
        assert printed.strip() == shown, command


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_flag_is_documented():
    flags = re.findall(r"^  (--[\w-]+)", run_binary("--help").stdout, re.MULTILINE)
    manual = (ROOT / "docs/operations.md").read_text()
    assert flags
    assert [flag for flag in flags if flag not in manual] == []
