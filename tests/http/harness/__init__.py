"""Runs the real binary and talks to it. Every reply is checked against openapi.yaml.

Tests in other folders get the fixtures with `pytest_plugins = ["harness.fixtures"]`.
"""

from harness.client import Client, Executor, Reply
from harness.server import Server, run_binary
from harness.stream import EventStream, Message
from harness.waiting import SHORT_LIMIT_SECONDS, wait_until

__all__ = [
    "Client",
    "EventStream",
    "Executor",
    "Message",
    "Reply",
    "SHORT_LIMIT_SECONDS",
    "Server",
    "run_binary",
    "wait_until",
]
