"""An integration test against steppool, with Python's standard library alone.

Run it with: SERVER_BINARY=build/steppool python3 tests/examples/pool_test.py
"""

import json
import os
import subprocess
import unittest
import urllib.request


def submit_with_backpressure(call, pool, duration_steps):
    """The code under test: when the pool rejects a task, it waits for room and tries again."""
    while True:
        reply = call("POST", f"{pool}/tasks", {"durationSteps": duration_steps})
        if reply["result"] != "REJECTED":
            return reply["taskId"]
        call("POST", f"{pool}/step", {"until": "EVENT"})


class PoolTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        binary = os.environ.get("SERVER_BINARY", "steppool")
        server = subprocess.Popen([binary, "--port", "0"], stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.url = server.stdout.readline().removeprefix("listening on ").strip()

    def call(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, method=method)
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def create_pool(self, **config):
        return "/executors/" + self.call("POST", "/executors", {"model": "JDK", **config})["id"]

    def test_backpressure_loses_no_task(self):
        pool = self.create_pool(corePoolSize=2, queueCapacity=1)

        tasks = [submit_with_backpressure(self.call, pool, 10) for _ in range(5)]
        self.call("POST", f"{pool}/step", {"until": "IDLE"})

        records = [self.call("GET", f"{pool}/tasks/{task}") for task in tasks]
        self.assertEqual([record["status"] for record in records], ["COMPLETED"] * 5)
        self.assertEqual([record["endedAt"] for record in records], [10, 10, 20, 20, 30])
        self.assertEqual(self.call("GET", pool)["stats"]["rejected"], 1)

    def test_shutdown_now_hands_back_the_queue(self):
        tasks = [{"op": "submitTask", "taskId": name, "durationSteps": 10} for name in "abc"]
        pool = self.create_pool(corePoolSize=1, commands=tasks)

        self.assertEqual(self.call("POST", f"{pool}/shutdown-now")["result"], ["b", "c"])

        stepped = self.call("POST", f"{pool}/step", {"until": "TERMINATED"})
        self.assertEqual(stepped["result"], ["INTERRUPTED:worker-1:a", "REMOVED:worker-1"])


if __name__ == "__main__":
    unittest.main()
