"""A reader of server-sent events."""

import json
from typing import NamedTuple, Optional

from harness import contract


class Message(NamedTuple):
    event: str  # "message" when it has no name, as in a browser
    id: Optional[str]  # the last id seen, which a browser would resume from
    data: dict


class EventStream:
    """Iterates over messages until the server ends the stream. Comments are only counted."""

    def __init__(self, connection, response):
        self.connection, self.response, self.headers = connection, response, response.headers
        self.last_id = None
        self.comments = 0

    def __iter__(self):
        return self

    def __next__(self):
        fields = {}
        while line := self.response.readline():
            name, _, value = line.decode().removesuffix("\n").partition(":")
            if line.startswith(b":"):
                self.comments += 1
            elif name:
                assert name in ("event", "id", "data", "retry") and name not in fields, line
                fields[name] = value.removeprefix(" ")
            else:
                self.last_id = fields.get("id", self.last_id)
                if "data" in fields:
                    return self._message(fields)
                fields = {}
        assert not fields, f"the stream ended inside a message: {fields}"
        raise StopIteration

    def _message(self, fields):
        message = Message(fields.get("event", "message"), self.last_id, json.loads(fields["data"]))
        contract.check_message(message.event, message.data)
        return message

    def through(self, event):
        """The messages up to and including the next one of this name."""
        messages = []
        for message in self:
            messages.append(message)
            if message.event == event:
                return messages
        raise AssertionError(f"the stream ended with no {event!r}, after {messages}")

    def close(self):
        self.response.close()
        self.connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
