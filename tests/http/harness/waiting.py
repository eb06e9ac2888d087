"""Waiting for conditions. The limit only guards against hangs, so it is generous."""

import time

PATIENCE_SECONDS = 60

# For a server's time limit that a test waits out. A busy machine can pause a test for a second or
# two, and that must not make it a late client.
SHORT_LIMIT_SECONDS = 4


def wait_until(condition):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition did not hold in {PATIENCE_SECONDS} s"
        time.sleep(0.01)
    return value
