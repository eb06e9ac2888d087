"""An HTTP client that holds every reply to openapi.yaml."""

import contextlib
import http.client
import json
from functools import cached_property, partialmethod
from urllib.parse import urlencode, urlsplit

from harness import contract
from harness.stream import EventStream
from harness.waiting import PATIENCE_SECONDS


class Reply:
    def __init__(self, status, headers, body):
        self.status, self.headers, self.body = status, headers, body
        self.etag = headers["ETag"]

    def __repr__(self):
        return f"<{self.status} {self.body[:500]!r}>"

    @property
    def text(self):
        return self.body.decode()

    @cached_property
    def json(self):
        return json.loads(self.body)

    def ok(self, status=200):
        """Asserts the status, and returns the JSON body if there is one."""
        assert self.status == status, self
        return self.json if self.body else None

    def problem(self, status, code, field=None):
        """Asserts this error, with no `field` unless one is given, and returns its detail."""
        assert self.status == status, self
        assert (self.json["code"], self.json.get("field")) == (code, field), self
        return self.json["detail"]


class Verbs:
    """get(path, headers=…, limit=3), post(path, body), … for a class with request()."""

    def _verb(self, method, path="", body=None, headers=None, **query):
        return self.request(method, path, body, headers, **query)

    get = partialmethod(_verb, "GET")
    head = partialmethod(_verb, "HEAD")
    post = partialmethod(_verb, "POST")
    put = partialmethod(_verb, "PUT")
    patch = partialmethod(_verb, "PATCH")
    delete = partialmethod(_verb, "DELETE")
    options = partialmethod(_verb, "OPTIONS")


class Client(Verbs):
    """One keep-alive connection, for one thread. `headers` go with every request."""

    def __init__(self, url, token=None, headers=None):
        self.url = url
        self.headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_SECONDS)
        self._siblings = []
        self._sent = None

    def another(self):
        """A second connection with the same headers, which is closed with this one."""
        self._siblings.append(Client(self.url, headers=self.headers))
        return self._siblings[-1]

    def request(self, method, path, body=None, headers=None, **query):
        return self.send(method, path, body, headers, **query).receive()

    def send(self, method, path, body=None, headers=None, **query):
        """The first half of request(), for long polls.

        A dict or list is sent as JSON, str and bytes as they are, and an iterator in chunks.
        """
        if isinstance(body, (dict, list)):
            body = json.dumps(body)
        if isinstance(body, str):
            body = body.encode()
        target = f"{path}?{urlencode(query)}" if query else path
        self._sent = method, target
        # A server may refuse a body, and close, before all of it is sent.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self.connection.request(method, target, body, self.headers | (headers or {}))
        return self

    def receive(self):
        """The second half of request()."""
        response = self.connection.getresponse()
        return self._checked(response, response.read())

    def _checked(self, response, body):
        contract.check_reply(*self._sent, response.status, response.headers, body)
        return Reply(response.status, response.headers, body)

    def stream(self, path, headers=None, **query):
        """Opens server-sent events on a connection of their own."""
        client = self.another()
        client.send("GET", path, None, {"Accept": "text/event-stream"} | (headers or {}), **query)
        response = client.connection.getresponse()
        is_stream = response.headers.get_content_type() == "text/event-stream"
        reply = client._checked(response, b"" if is_stream else response.read())
        assert is_stream, reply
        return EventStream(client.connection, response)

    def create(self, executor_id, **body):
        """Creates an executor under this id. corePoolSize is 1 unless given."""
        executor = Executor(self, executor_id)
        executor.put("", {"corePoolSize": 1} | body).ok(201)
        return executor

    def close(self):
        self.connection.close()
        for sibling in self._siblings:
            sibling.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Executor(Verbs):
    """The routes under /executors/{id}. The named methods assert a 200 and return its JSON."""

    def __init__(self, client, executor_id):
        self.client, self.id, self.path = client, executor_id, f"/executors/{executor_id}"

    def request(self, method, path, body=None, headers=None, **query):
        return self.client.request(method, self.path + path, body, headers, **query)

    def begin_get(self, path, **query):
        """Sends a GET on another connection, whose receive() gives the reply."""
        return self.client.another().send("GET", self.path + path, **query)

    def stream(self, headers=None, **query):
        return self.client.stream(self.path + "/events", headers, **query)

    def summary(self):
        return self.get().ok()

    def state(self, **query):
        return self.get("/state", **query).ok()

    def export(self, **query):
        return self.get("/commands", **query).ok()

    def events(self, **query):
        return self.get("/events", **query).ok()["events"]

    def add_thread(self, name):
        return self.post("/threads", {"threadName": name}).ok()

    def submit(self, task_id=None, steps=1, **fields):
        named = {"taskId": task_id} if task_id else {}
        return self.post("/tasks", named | {"durationSteps": steps} | fields).ok()

    def step(self, steps=None, **fields):
        return self.post("/step", ({} if steps is None else {"steps": steps}) | fields).ok()

    def batch(self, *commands):
        return self.post("/commands", {"commands": commands}).ok()
