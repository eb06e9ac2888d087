"""Builds the real Dockerfile and runs the image, with no Docker engine and no registry.

The base is made by debootstrap. A chroot shares this machine's network, so the server is told to
listen on loopback.
"""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from harness.client import Client
from harness.contract import ROOT
from main_job import check_main_job_is_kept, run_main_job

ISOLATION = ["--isolation", "chroot"]
TOKEN = "image-test-token"


class Image:
    def __init__(self, folder):
        storage = ["--root", folder / "storage", "--runroot", folder / "run"]
        self.buildah = ["buildah", "--storage-driver", "vfs", *storage]
        self.build_base(folder / "base")
        options = [*ISOLATION, "--pull-never", "--format", "docker", "--build-arg", "BASE=base"]
        self.call("build", *options, "-f", ROOT / "docker/Dockerfile", "-t", "steppool", ROOT)
        self.config = json.loads(self.call("inspect", "steppool"))["Docker"]["config"]
        self.container = self.call("from", "--pull-never", "steppool")

    def call(self, *arguments):
        return subprocess.check_output([*self.buildah, *arguments], text=True).strip()

    def build_base(self, tree):
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", tree], check=True)
        container = self.call("from", "scratch")
        self.call("copy", container, tree, "/")
        self.call("commit", "--format", "docker", "--rm", container, "base")

    def command(self, command, *options, **variables):
        settings = [f"--env={name}={value}" for name, value in variables.items()]
        return [*self.buildah, "run", *ISOLATION, *options, *settings, self.container, *command]

    def is_healthy(self, port):
        kind, check = self.config["Healthcheck"]["Test"]
        assert kind == "CMD-SHELL"
        return subprocess.run(self.command(["sh", "-c", check], STEPPOOL_PORT=port)).returncode == 0

    @contextlib.contextmanager
    def serving(self, volume):
        command = self.command(
            self.config["Entrypoint"],
            f"--volume={volume}:/data",
            STEPPOOL_HOST="127.0.0.1",
            STEPPOOL_PORT=0,
            STEPPOOL_TOKEN=TOKEN,
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            url = re.fullmatch(r"listening on (\S+)\n", process.stdout.readline())[1]
            pid = innermost_child(process.pid)
            try:
                yield url, pid
            finally:
                os.kill(pid, signal.SIGTERM)
        assert process.returncode == 0


def innermost_child(pid):
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    return innermost_child(int(children[0])) if children else pid


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    yield Image(folder)
    subprocess.run(["rm", "-rf", "--one-file-system", folder], check=True)


def test_image_serves_as_a_plain_user_and_keeps_its_volume(image, tmp_path):
    owner = image.call(*image.command(["stat", "-c", "%u", "/data"])[len(image.buildah) :])
    os.chown(tmp_path, int(owner), -1)  # as Docker does for a new volume
    with image.serving(tmp_path) as (url, pid), Client(url, token=TOKEN) as client:
        assert Path(f"/proc/{pid}").stat().st_uid == int(owner) != 0
        run_main_job(client)
        port = url.rsplit(":", 1)[1]
        assert image.is_healthy(port)
    assert not image.is_healthy(port)
    with image.serving(tmp_path) as (url, _), Client(url, token=TOKEN) as client:
        check_main_job_is_kept(client)


def test_image_refuses_to_serve_without_a_token(image):
    command = image.command(image.config["Entrypoint"], STEPPOOL_PORT=0)
    refused = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert refused.returncode != 0
    assert "needs a token" in refused.stderr


def test_image_holds_no_compiler_or_source(image):
    listing = subprocess.check_output(image.command(["ls", "/", "/usr/bin"]), text=True).split()
    assert "curl" in listing
    assert not {"gcc", "make", "src"} & set(listing)
