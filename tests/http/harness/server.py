"""The binary under test, as a child process."""

import os
import re
import select
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from harness.client import Client
from harness.contract import ROOT
from harness.waiting import PATIENCE_SECONDS

BINARY = os.environ.get("SERVER_BINARY", str(ROOT / "build/steppool"))


def environment(extra):
    """The caller's environment without its STEPPOOL_ settings, plus `extra`."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("STEPPOOL_")}
    return kept | (extra or {})


def run_binary(*flags, env=None):
    """Runs a command line that is expected to exit by itself, and captures its output."""
    return subprocess.run(
        [BINARY, *map(str, flags)],
        env=environment(env),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


class Server:
    """A server that is ready for requests. Leaving a `with` block stops it.

    `port=None` passes no --port. Other keywords, such as preexec_fn and cwd, go to Popen.
    """

    def __init__(self, *flags, env=None, port=0, binary=BINARY, **popen_options):
        port_flags = [] if port is None or "--port" in flags else ["--port", port]
        self._log_file = tempfile.NamedTemporaryFile("ab", prefix="steppool-", suffix=".log")
        self._clients = []
        self._exit_was_seen = False
        self.process = subprocess.Popen(
            [str(part) for part in (binary, *port_flags, *flags)],
            env=environment(env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log_file,
            text=True,
            **popen_options,
        )
        self.pid = self.process.pid
        self.url = self._read_ready_line()
        self.host, self.port = urlsplit(self.url).hostname, urlsplit(self.url).port

    def _read_ready_line(self):
        readable, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
        line = self.process.stdout.readline() if readable else ""
        ready = re.fullmatch(r"listening on (http://\S+:\d+)\n", line)
        if not ready:
            raise AssertionError(f"no ready line but {line!r}; exit {self.kill()}:\n{self.log}")
        return ready[1]

    @property
    def log(self):
        """All that it has written to standard error so far."""
        return Path(self._log_file.name).read_text(errors="replace")

    def client(self, **options):
        """A new connection, which is closed once the server has exited."""
        self._clients.append(Client(self.url, **options))
        return self._clients[-1]

    def wait(self):
        """Waits for the exit and returns its status, which is negative for a signal."""
        self._exit_was_seen = True
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self.process.stdout.close()
            for client in self._clients:
                client.close()

    def kill(self, signal_number=signal.SIGKILL):
        """Ends it with a signal, and returns the exit status without judging it."""
        self.process.send_signal(signal_number)
        return self.wait()

    def stop(self):
        """Ends it as an operator would. A crash or a sanitizer's report fails here."""
        if not self._exit_was_seen:
            status = self.kill(signal.SIGTERM)
            assert status == 0, f"the server exited with {status}:\n{self.log}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
