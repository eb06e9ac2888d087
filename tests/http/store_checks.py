"""What the tests of both stores share: varied executors to store, and concurrent writers."""

import http.client
import json
import threading
from pathlib import Path

from building import op, step, submit
from harness import Client, Executor, wait_until
from harness.contract import SCHEMAS

KEPT_FORMATS = Path(__file__).resolve().parents[1] / "server/store/formats"
MODELS = ("MANUAL", "JDK", "TOMCAT")


def fill(client):
    """Makes executors of every model, which between them record every kind of command."""
    fill_as_kept(client)
    nested = client.create("nested", model="JDK", corePoolSize=2)
    nested.batch(op("submitTask", taskId="a", open=True), submit("b", waitsFor=["a", "d"]))
    nested.batch(submit("c", waitsFor=["d"]), submit("d"))
    nested.batch(op("completeTask", taskId="a", failed=True))
    assert nested.step(until="IDLE")["stopReason"] == "DEADLOCK"


def fill_as_kept(client):
    """What the file of each format holds."""
    for model in MODELS:
        config = {"model": model, "corePoolSize": 2, "maximumPoolSize": 3, "queueCapacity": 3}
        pool = client.create(model.lower(), **config, keepAliveSteps=2, terminatedHookSteps=1)
        if model == "MANUAL":
            pool.batch(*(op("addThread", threadName=name) for name in "abc"))
            assert pool.delete("/threads/c").ok()["result"]
        elif model == "JDK":
            assert pool.post("/prestart").ok()["result"]
        for number in range(7):
            pool.submit(f"t{number}", 2 + number, interruptible=number % 2 == 0)
        assert pool.delete(f"/tasks/{pool.state()['queue'][0]}").ok()["result"]
        pool.step(until="EVENT")
        pool.patch("", {"rejectionPolicy": "DISCARD_OLDEST"}).ok()
        for _ in range(3):
            pool.submit(steps=4)
        pool.step(3)
        assert pool.post("/shutdown").ok()["result"]
        assert pool.post("/shutdown-now").ok()["result"]
        pool.step()
    client.create("empty")
    client.create("long", model="JDK", commands=[submit("t", 5000), *[step()] * 1100]).step()
    client.create("deleted", threads=["a"]).delete().ok(204)


def look(client):
    """Everything that can be read of every executor, but for the ETags."""
    seen = {"list": client.get("/executors").ok()}
    for summary in seen["list"]["executors"]:
        pool = Executor(client, summary["id"])
        last_commands = pool.export(after=max(0, summary["version"] - 30))
        seen[pool.id] = [pool.state(), pool.export(atVersion=0), last_commands, pool.events()]
    return seen


def etags(client):
    ids = [summary["id"] for summary in client.get("/executors").ok()["executors"]]
    return {name: Executor(client, name).get().etag for name in ids}


def restricted_to(kept, now):
    """`now` without the fields that releases after `kept` have added."""
    if isinstance(kept, dict) and isinstance(now, dict):
        return {name: restricted_to(kept[name], now[name]) for name in kept if name in now}
    if isinstance(kept, list) and isinstance(now, list) and len(kept) == len(now):
        return list(map(restricted_to, kept, now))
    return now


def assert_holds_kept_data(client, file_name):
    """Each kept file is what fill_as_kept() made in some release, and the JSON what it said."""
    kept = json.loads((KEPT_FORMATS / "replies.json").read_text())
    assert restricted_to(kept["replies"], look(client)) == kept["replies"]
    assert etags(client) == kept["etags"][file_name]
    assert Executor(client, "long").step()["version"] == 1103


def assert_holds_release(client, kind):
    """The data of release 1.0.0 reads as it did there, gains its reasons, and can fail a task."""
    kept = json.loads((KEPT_FORMATS / "release-1.0.0.json").read_text())
    for path, said in kept["replies"].items():
        reply = client.get(path)
        assert restricted_to(said, reply.ok()) == said, path
        assert reply.headers["ETag"] == kept["etags"][kind][path], path

    manual = Executor(client, "manual")
    met = [task["rejection"] for task in manual.get("/tasks").ok()["tasks"] if "rejection" in task]
    assert {(each["reason"], each["rejectionPolicy"]) for each in met} == {
        *(("QUEUE_FULL", policy) for policy in SCHEMAS["RejectionPolicy"]["enum"]),
        ("SHUT_DOWN", "DISCARD_OLDEST"),
    }
    running = manual.state()["threads"][0]["taskId"]
    assert manual.post(f"/tasks/{running}/complete", {"failed": True}).ok()["result"]
    assert manual.step()["result"][0] == f"FAILED:a:{running}"


class Writers:
    """Threads that submit tasks with fresh ids, and note how each request ended."""

    MAX_REQUESTS = 6000  # for each thread, so that no queue fills up

    def __init__(self, client, prefix="load", executors=3):
        self.ids = [f"{prefix}{number}" for number in range(executors)]
        self.acknowledged, self.doubtful, self.surprises = [], [], []
        self._threads, self._started = [], 0
        self._stopping = threading.Event()
        for name in self.ids:
            client.create(name)

    def start(self, urls):
        """Runs, for the length of a `with` block, one thread for each URL and executor."""
        self._stopping.clear()
        self._started += 1
        jobs = [(url, name) for url in urls for name in self.ids]
        self._threads = [
            threading.Thread(target=self._write, args=(*job, f"r{self._started}-w{number}"))
            for number, job in enumerate(jobs)
        ]
        for thread in self._threads:
            thread.start()
        return self

    def _write(self, url, name, label):
        with Client(url) as client:
            for number in range(self.MAX_REQUESTS):
                is_taken = self._submit(client.connection, name, f"{label}-{number}")
                if self._stopping.wait(0 if is_taken else 0.02):
                    return

    def _submit(self, connection, name, task):
        body = json.dumps({"taskId": task, "durationSteps": 1})
        try:
            connection.request("POST", f"/executors/{name}/tasks", body)
            response = connection.getresponse()
            status, reply = response.status, json.loads(response.read())
        except (OSError, http.client.HTTPException):
            connection.close()
            status, reply = None, {"code": "OUTCOME_UNKNOWN"}
        if status == 200:
            self.acknowledged.append((name, reply["version"], task))
        elif reply["code"] == "OUTCOME_UNKNOWN":
            self.doubtful.append(task)
        elif status != 503:
            self.surprises.append(reply)
        return status == 200

    def await_more(self, count=100):
        target = len(self.acknowledged) + count
        wait_until(lambda: len(self.acknowledged) >= target)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def check(self, client):
        """Each acknowledged task is there once, at its version, and no refused one is."""
        assert not self.surprises
        stored = [
            (name, version, task)
            for name in self.ids
            for version, task in enumerate(Executor(client, name).state()["queue"], 1)
        ]
        assert set(self.acknowledged) <= set(stored)
        assert len({task for _, _, task in stored}) == len(stored)
        assert {task for _, _, task in set(stored) - set(self.acknowledged)} <= set(self.doubtful)
