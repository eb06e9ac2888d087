"""Waiting for conditions. The limit only guards against hangs, so it is generous."""

import time

PATIENCE_SECONDS = 60


def wait_until(condition, seconds=PATIENCE_SECONDS):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"the condition did not hold within {seconds} s"
        time.sleep(0.01)
    return value
