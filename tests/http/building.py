"""Short ways to write commands and expected values."""

import contextlib

DEMO = {"corePoolSize": 1, "maximumPoolSize": 2, "queueCapacity": 5}
DEFAULT_CONFIG = {
    "model": "MANUAL",
    "corePoolSize": 1,
    "maximumPoolSize": 1,
    "keepAliveSteps": 60,
    "queueCapacity": 100_000,
    "rejectionPolicy": "ABORT",
    "allowCoreThreadTimeOut": False,
    "terminatedHookSteps": 0,
}
COUNTERS = (
    "poolSize activeCount queueSize largestPoolSize largestQueueSize submitted completed "
    "interrupted rejected discarded dropped callerRan cancelled drained"
).split()


def op(name, **fields):
    return {"op": name} | fields


def submit(task_id, steps=1, **fields):
    return op("submitTask", taskId=task_id, durationSteps=steps, **fields)


def step(steps=1):
    return op("step", steps=steps)


def event(seq, at_step, event_type, thread=None, task=None, run_state=None):
    optional = {"threadName": thread, "taskId": task, "runState": run_state}
    given = {name: value for name, value in optional.items() if value}
    return {"seq": seq, "step": at_step, "type": event_type} | given


def stats(**non_zero):
    return dict.fromkeys(COUNTERS, 0) | non_zero


def without(document, *names):
    return {name: value for name, value in document.items() if name not in names}


def warning_codes(document):
    return [warning["code"] for warning in document["warnings"]]


@contextlib.contextmanager
def unchanged(executor):
    """Asserts that nothing that can be read of the executor changes inside the block."""

    def look():
        replies = [executor.get(path) for path in ("/state", "/commands", "/events", "/tasks")]
        return [(reply.ok(), reply.etag) for reply in replies]

    before = look()
    yield
    assert look() == before
