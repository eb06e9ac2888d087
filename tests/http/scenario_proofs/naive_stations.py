"""The clock, pools, resources and CPUs of the naive model. Times are in whole microseconds."""

import itertools
import math
from collections import Counter, deque
from fractions import Fraction

# Timers that are due together fire in this order, and then in the order in which they were set.
BEFORE_ALL, WAIT_END, COMPUTE_END, TIME_OUT, ARRIVAL = range(5)


def micros(millis):
    return None if millis is None else round(millis * 1000)


class Clock:
    """A process is a generator. It yields to block, and goes on after someone wakes it.

    Within one instant, a task that starts, ends or gets a permit goes after those that are ready
    already. A caller whose attempt is over goes before them.
    """

    def __init__(self, warmup, end):
        self.warmup, self.end, self.now = warmup, end, 0
        self.timers, self.ready, self.stations = [], deque(), []
        self.numbers = itertools.count()

    def after(self, delay, group, action):
        self.timers.append((self.now + delay, group, next(self.numbers), action))
        return self.timers[-1]

    def cancel(self, timer):
        if timer in self.timers:
            self.timers.remove(timer)

    def end_warmup(self):
        for station in self.stations:
            station.end_warmup()

    def wake(self, task):
        self.ready.append(task.process)

    def wake_first(self, task):
        self.ready.appendleft(task.process)

    def let_others_go_first(self, task):
        self.wake(task)
        yield

    def run(self):
        self.after(self.warmup, BEFORE_ALL, self.end_warmup)
        self.after(self.end, BEFORE_ALL, lambda: None)
        while self.ready or self.timers:
            if self.ready:
                next(self.ready.popleft(), None)
                continue
            timer = min(self.timers)
            self.timers.remove(timer)
            measured = max(0, min(timer[0], self.end) - max(self.now, self.warmup))
            for station in self.stations:
                station.busy_time += station.in_use() * measured
            self.now = timer[0]
            timer[-1]()


class Station:
    def __init__(self, clock, path, capacity):
        self.clock, self.path, self.capacity = clock, path, capacity
        self.holders, self.queue, self.waits = [], [], []
        self.counts, self.busy_time = Counter(), 0
        clock.stations.append(self)

    def in_use(self):
        assert len(self.holders) <= self.capacity
        return len(self.holders)

    def count(self, what, task):
        self.counts[what] += task.request.is_measured

    def note_size(self, what, size):
        if self.clock.now >= self.clock.warmup:
            self.counts[what] = max(self.counts[what], size)

    def end_warmup(self):
        self.note_size("largestQueueSize", len(self.queue))

    def enqueue(self, task):
        self.queue.append(task)
        self.note_size("largestQueueSize", len(self.queue))

    def grant(self, task):
        self.holders.append(task)
        task.spent[self.path] += self.clock.now - task.asked_at
        if task.request.is_measured:
            self.waits.append(self.clock.now - task.asked_at)


class Resource(Station):
    def __init__(self, clock, name, settings):
        super().__init__(clock, f"resources.{name}", settings["size"])
        self.timeout = micros(settings.get("timeoutMillis"))

    def acquire(self, task):
        """Returns whether the task got a permit."""
        task.asked_at, task.has_permit, task.timer = self.clock.now, False, None
        if len(self.holders) < self.capacity:
            self.give(task)
        elif self.timeout != 0:
            self.enqueue(task)
            if self.timeout is not None:
                task.timer = self.clock.after(self.timeout, TIME_OUT, lambda: self.give_up(task))
            yield
        self.count("acquired" if task.has_permit else "timedOut", task)
        return task.has_permit

    def give(self, task):
        task.has_permit = True
        self.grant(task)

    def give_up(self, task):
        self.queue.remove(task)
        self.clock.wake(task)

    def release(self, task):
        self.holders.remove(task)
        if self.queue:
            waiter = self.queue.pop(0)
            self.clock.cancel(waiter.timer)
            self.give(waiter)
            self.clock.wake(waiter)


class Cpu(Station):
    """Keeps the work that each task has left, as an exact fraction."""

    def __init__(self, clock, name, settings):
        super().__init__(clock, f"cpus.{name}", Fraction(settings["cores"]))
        self.left, self.updated_at, self.timer = {}, 0, None

    def in_use(self):
        return min(len(self.left), self.capacity)

    def speed(self):
        return min(1, self.capacity / len(self.left))

    def catch_up(self):
        for task in self.left:
            self.left[task] -= (self.clock.now - self.updated_at) * self.speed()
        self.updated_at = self.clock.now

    def set_timer(self):
        self.clock.cancel(self.timer)
        if self.left:
            delay = max(0, math.ceil(min(self.left.values()) / self.speed()))
            self.timer = self.clock.after(delay, COMPUTE_END, self.end_first)

    def end_first(self):
        self.catch_up()
        task = min(self.left, key=self.left.get)
        del self.left[task]
        self.clock.wake(task)
        self.set_timer()

    def compute(self, task, length):
        start = self.clock.now
        self.catch_up()
        self.left[task] = Fraction(length)
        self.set_timer()
        yield
        task.spent[self.path] += self.clock.now - start - length


def expire(task):
    task.end("expired")
    yield


class Pool(Station):
    """The JDK's or Tomcat's executor. `idle` has the time-out of each idle thread, oldest first."""

    def __init__(self, clock, name, settings):
        self.core = settings["corePoolSize"]
        self.max = settings.get("maximumPoolSize", self.core)
        self.room = settings.get("queueCapacity", -1)
        self.keep_alive = micros(settings.get("keepAliveMillis", 60_000))
        self.max_queue_time = micros(settings.get("maxQueueMillis"))
        self.policy = settings.get("rejectionPolicy", "ABORT")
        self.order = settings.get("queueOrder", "FIFO")
        self.core_times_out = settings.get("allowCoreThreadTimeOut", False)
        self.is_tomcat = settings.get("model") == "TOMCAT"
        reaches_max = self.is_tomcat or self.room != -1
        super().__init__(clock, f"pools.{name}", self.max if reaches_max else max(self.core, 1))
        self.size, self.in_flight, self.idle = 0, 0, []
        for _ in range(self.core if self.is_tomcat else 0):
            self.add_thread()
            self.rest(clock.now)

    def end_warmup(self):
        super().end_warmup()
        self.time_out_idle(self.clock.now - 1)
        self.note_size("largestPoolSize", self.size)

    def add_thread(self):
        self.size += 1
        self.note_size("largestPoolSize", self.size)

    def rest(self, now, has_timed_out=False):
        is_timed = self.core_times_out or self.size > self.core
        if is_timed and (has_timed_out or self.keep_alive == 0):
            self.size -= 1
        else:
            self.idle.append(now + self.keep_alive if is_timed else math.inf)

    def time_out_idle(self, until):
        while (due := min(self.idle, default=math.inf)) <= until:
            self.idle.remove(due)
            self.rest(due, has_timed_out=True)

    def start(self, task):
        self.grant(task)
        self.clock.wake(task)

    def submit(self, task):
        """Returns None if the pool took the task, or else the policy that applied."""
        self.time_out_idle(self.clock.now)
        assert self.size == len(self.holders) + len(self.idle)
        self.count("submitted", task)
        task.asked_at = self.clock.now
        self.in_flight += 1
        is_short = self.is_tomcat and self.size < min(self.max, self.in_flight)
        if self.size < self.core or self.size == 0 or is_short:
            self.add_thread()
        elif self.idle:
            self.idle.pop(-1 if self.room == 0 else 0)
        elif self.room == -1 or len(self.queue) < self.room:
            return self.enqueue(task)
        elif self.size < self.max:
            self.add_thread()
        else:
            return self.apply_policy(task)
        return self.start(task)

    def apply_policy(self, task):
        if self.policy == "DISCARD_OLDEST":
            self.count("dropped", self.take_head())
            self.in_flight += 1
            return self.enqueue(task)
        names = {"ABORT": "rejected", "DISCARD": "discarded", "CALLER_RUNS": "callerRan"}
        self.count(names[self.policy], task)
        self.in_flight -= self.policy == "ABORT"
        return self.policy

    def take_head(self):
        first_of_highest = max(self.queue, key=lambda task: task.priority)
        head = {"FIFO": self.queue[0], "LIFO": self.queue[-1], "PRIORITY": first_of_highest}
        self.queue.remove(head[self.order])
        return head[self.order]

    def finish(self, task):
        """Frees the task's thread, which takes the next one."""
        now = self.clock.now
        self.time_out_idle(now - 1)
        self.count("completed", task)
        self.holders.remove(task)
        self.in_flight -= 1
        while self.queue:
            head = self.take_head()
            if self.max_queue_time is None or now - head.asked_at <= self.max_queue_time:
                self.start(head)
                break
            self.count("expired", head)
            self.in_flight -= 1
            head.process = expire(head)
            self.clock.wake(head)
        else:
            self.rest(now)
        self.time_out_idle(now)
