"""The shipped HAProxy configuration, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess

from harness import Client, wait_until
from harness.contract import ROOT

PROGRAM = shutil.which("haproxy") or "/usr/sbin/haproxy"


@contextlib.contextmanager
def proxy_before(ports):
    """Yields the URL of a proxy before three nodes."""
    # The nodes have numeric addresses, so the name server is never asked.
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(
        type=socket.SOCK_DGRAM
    ) as name_server:
        name_server.bind(("127.0.0.1", 0))
        settings = {f"PROXY_NODE{n}": f"127.0.0.1:{port}" for n, port in enumerate(ports, 1)}
        assert len(settings) == 3
        settings["PROXY_LISTEN"] = f"fd@{listener.fileno()}"
        settings["PROXY_NAMESERVER"] = f"127.0.0.1:{name_server.getsockname()[1]}"
        settings["PROXY_MAX_CONNECTIONS"] = "400"
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        process = subprocess.Popen(
            [PROGRAM, "-db", "-f", ROOT / "docker/haproxy.cfg"],
            env=os.environ | settings,
            pass_fds=[listener.fileno()],
        )
        listener.close()
        try:
            with Client(url) as client:
                wait_until(lambda: client.get("/healthz").status == 200)
            yield url
        finally:
            process.kill()
            process.wait()
