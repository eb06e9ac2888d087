"""Small random scenarios that the naive model can run, crowded so that much goes wrong."""

import random

POLICIES = ["ABORT", "ABORT", "DISCARD", "DISCARD_OLDEST", "CALLER_RUNS", "CALLER_RUNS"]


class Writer:
    """Half of the scenarios keep their times on a coarse grid, so that many events tie."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.seconds = self.pick([0.5, 2, 4, 6])
        self.grain_micros = self.pick([1, 50_000])
        self.cpus = self.names("cpu", 0, 2)
        self.pools = self.names("pool", 0, 3)
        self.resources = self.names("resource", 0, 2)
        self.tasks = self.names("task", 1, 4)

    def names(self, kind, fewest, most):
        return [f"{kind}{i}" for i in range(self.random.randint(fewest, most))]

    def some(self, share, **fields):
        return {name: value for name, value in fields.items() if self.random.random() < share}

    def millis(self, most, least=0):
        grains = self.random.randint(least, round(most * 1000) // self.grain_micros)
        return grains * self.grain_micros / 1000

    def length(self, most):
        values = [self.millis(most) for _ in range(self.random.randint(1, 5))]
        return self.pick([values[0], {"distribution": "SEQUENCE", "millis": values}])

    def pool(self):
        model, core = self.pick(["JDK", "TOMCAT"]), self.random.randint(0, 3)
        room = self.pick([-1, 1, 2, 4, 0 if model == "JDK" else 3])
        pool = {
            "model": model,
            "corePoolSize": core,
            "maximumPoolSize": max(1, core + self.random.randint(0, 3)),
            "queueCapacity": room,
            "rejectionPolicy": self.pick([p for p in POLICIES if room or p != "DISCARD_OLDEST"]),
        }
        pool |= self.some(0.5, keepAliveMillis=self.millis(400))
        pool |= self.some(0.5, queueOrder=self.pick(["FIFO", "LIFO", "PRIORITY"]))
        pool |= self.some(0.3, maxQueueMillis=self.millis(400))
        if pool.get("keepAliveMillis"):
            pool |= self.some(0.3, allowCoreThreadTimeOut=True)
        return pool

    def resource(self):
        timeout = self.pick([0, self.millis(200), self.millis(600)])
        return {"size": self.random.randint(1, 3)} | self.some(0.5, timeoutMillis=timeout)

    def caller(self):
        return self.some(
            0.5,
            timeoutMillis=self.millis(900, least=1),
            retries=self.random.randint(0, 3),
            backoffMillis=self.millis(150),
        ) | self.some(0.25, backoffFactor=self.pick([1, 3]), retryBudget=self.pick([0, 0.25, 1]))

    def step(self, callees, depth):
        kinds = ["wait"] + ["compute"] * bool(self.cpus) + ["call", "submit"] * bool(callees)
        kind = self.pick(kinds + ["hold"] * bool(self.resources and depth < 2))
        if kind == "wait":
            step = {"waitMillis": self.length(300)}
        elif kind == "compute":
            step = {"computeMillis": self.length(150), "cpu": self.pick(self.cpus)}
        elif kind == "hold":
            step = {"hold": self.pick(self.resources), "steps": self.steps(callees, depth + 1)}
        elif kind == "call":
            step = {"call": self.pick(callees)} | self.caller()
            step |= self.some(0.3, copies=self.random.randint(1, 3))
        else:
            step = {"submit": self.pick(callees)}
        return step | self.some(0.1, times=2, chance=self.pick([0, 1]))

    def steps(self, callees, depth=0):
        return [self.step(callees, depth) for _ in range(self.random.randint(1, 2))]

    def task(self, index):
        task = {"steps": self.steps(self.tasks[index + 1 :])}
        task |= self.some(0.6, priority=self.random.randint(-1, 2))
        return task | (self.some(0.85, pool=self.pick(self.pools)) if self.pools else {})

    def source(self):
        source = {"task": self.pick(self.tasks[:2])} | self.caller()
        if self.random.random() < 0.3:
            thinks = [self.millis(350) + self.seconds * 200 for _ in range(3)]
            think = {"distribution": "SEQUENCE", "millis": thinks}
            return source | {"users": self.random.randint(1, 4), "thinkMillis": think}
        times = [self.millis(self.seconds * 1100) for _ in range(self.random.randint(0, 15))]
        times.append(self.seconds * 500)  # so that there is one to measure
        return source | {"arrivals": {"distribution": "LISTED", "atMillis": sorted(times)}}

    def incident(self):
        targets = [f"tasks.{name}" for name in self.tasks]
        return {
            "atSeconds": self.millis(self.seconds * 500) / 1000,
            "seconds": self.millis(self.seconds * 300, least=1) / 1000,
            "slow": self.pick(targets + [f"resources.{name}" for name in self.resources]),
            "factor": self.pick([0.4, 2, 8]),
        }

    def document(self):
        return {
            "seconds": self.seconds,
            "replications": 1,
            "cpus": {name: {"cores": self.pick([0.5, 1, 1.5, 2])} for name in self.cpus},
            "pools": {name: self.pool() for name in self.pools},
            "resources": {name: self.resource() for name in self.resources},
            "tasks": {name: self.task(index) for index, name in enumerate(self.tasks)},
            "sources": {name: self.source() for name in self.names("source", 1, 3)},
            "incidents": [self.incident() for _ in range(self.pick([0, 0, 1, 2]))],
        } | self.some(0.2, warmupSeconds=self.seconds / 5, durationFactor=self.pick([0.4, 2]))


def random_scenario(seed):
    return Writer(seed).document()
