// An integration test against steppool, with a typed client. The types come from:
//
//   npx openapi-typescript openapi.yaml --output build/examples/steppool.d.ts
//
// Run it with: make test-examples
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import createClient from "openapi-fetch";
import type { components, paths } from "../../build/examples/steppool.js";

const server = spawn(process.env.SERVER_BINARY ?? "steppool", ["--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
after(() => server.kill());
const [readyLine] = await once(createInterface(server.stdout), "line");
const api = createClient<paths>({ baseUrl: readyLine.replace("listening on ", "") });

async function createPool(body: components["schemas"]["CreationRequest"]) {
  const { data, error } = await api.POST("/executors", { body });
  assert.ok(data, error?.detail);
  return { path: { id: data.id } };
}

test("a watcher hears of a task that the pool drops", async () => {
  const params = await createPool({
    model: "JDK",
    corePoolSize: 1,
    queueCapacity: 1,
    rejectionPolicy: "DISCARD_OLDEST",
    commands: [
      { op: "submitTask", taskId: "running", durationSteps: 10 },
      { op: "submitTask", taskId: "old", durationSteps: 10 },
    ],
  });
  const { data: summary } = await api.GET("/executors/{id}", { params });
  const watcher = api.GET("/executors/{id}/events", {
    params: { ...params, query: { after: summary?.lastSeq, waitMillis: 60_000 } },
  });

  await api.POST("/executors/{id}/tasks", { params, body: { taskId: "new", durationSteps: 10 } });

  const { data: page } = await watcher;
  assert.ok(page);
  const dropped = page.events.flatMap((event) => (event.type === "DROPPED" ? [event.taskId] : []));
  assert.deepEqual(dropped, ["old"]);
});

test("the past can be read after the pool has ended", async () => {
  const params = await createPool({
    corePoolSize: 1,
    threads: ["a"],
    commands: [
      { op: "submitTask", taskId: "report", durationSteps: 100 },
      { op: "shutdown" },
      { op: "step", until: "TERMINATED" },
    ],
  });

  const { data: then } = await api.GET("/executors/{id}/state", {
    params: { ...params, query: { atStep: 40 } },
  });

  assert.equal(then?.runState, "SHUTDOWN");
  assert.deepEqual(then.threads, [
    { threadName: "a", state: "RUNNING", taskId: "report", remainingSteps: 60 },
  ]);
});

test("a task holds its thread until the test fails it, and a rejection says why", async () => {
  const params = await createPool({ model: "JDK", corePoolSize: 1, queueCapacity: 0 });
  const submit = (taskId: string) =>
    api.POST("/executors/{id}/tasks", { params, body: { taskId, open: true } });

  assert.equal((await submit("upload")).data?.outcome, "STARTED");
  assert.equal((await submit("late")).data?.rejection?.reason, "POOL_AND_QUEUE_FULL");

  await api.POST("/executors/{id}/tasks/{taskId}/complete", {
    params: { path: { ...params.path, taskId: "upload" } },
    body: { failed: true },
  });
  const { data } = await api.POST("/executors/{id}/step", { params });
  assert.deepEqual(data?.result, ["FAILED:worker-1:upload"]);
});

test("a task that waits for its own pool deadlocks it", async () => {
  const params = await createPool({ model: "JDK", corePoolSize: 1 });

  const { data } = await api.POST("/executors/{id}/commands", {
    params,
    body: {
      commands: [
        { op: "submitTask", taskId: "page", durationSteps: 1, waitsFor: ["part"] },
        { op: "submitTask", taskId: "part", durationSteps: 1 },
        { op: "step", until: "IDLE" },
      ],
    },
  });

  const last = data?.results.at(-1);
  assert.ok(last?.op === "step");
  assert.equal(last.deadlock?.waits[0].awaitedTaskId, "part");
});

// A task of 35 ms every 10 ms, which keeps up to four threads busy.
const rows = Array.from({ length: 1000 }, (_, number) => `${number * 10},35`);
const trace = ["start_ms,duration_ms", ...rows].join("\n");

test("a trace is sized, and tried on a list of sizes", async () => {
  const sizing = await api.POST("/sizing", {
    params: { query: { p99WaitMillis: 10 } },
    body: trace,
  });
  assert.equal(sizing.data?.threads, 4);

  const { data } = await api.POST("/simulations", {
    params: { query: { corePoolSize: [3, 4], p99WaitMillis: 10 } },
    body: trace,
  });
  assert.deepEqual(
    data?.runs.map((run) => run.meetsObjective),
    [false, true],
  );
});

test("a long trace is sent as it is, and the answer comes as CSV", async () => {
  const { data } = await api.POST("/simulations", {
    params: { query: { corePoolSize: [3, 4] } },
    body: trace,
    bodySerializer: (text) => text, // needed past 16 MiB
    headers: { Accept: "text/csv" },
    parseAs: "text",
  });

  assert.equal(data?.trim().split("\n").length, 3);
});

// The same traffic, where each task holds one of three connections.
const scenario: components["schemas"]["Scenario"] = {
  seconds: 10,
  pools: { http: { corePoolSize: 20 } },
  resources: { db: { size: 3 } },
  tasks: { order: { pool: "http", steps: [{ hold: "db", steps: [{ waitMillis: 35 }] }] } },
  sources: { web: { task: "order", arrivals: { distribution: "EVEN", ratePerSecond: 100 } } },
  objective: { p99ResponseMillis: 50 },
};

test("a scenario shows its bottleneck, and how much traffic it can take", async () => {
  const { data } = await api.POST("/scenarios/run", { body: scenario });
  assert.equal(data?.runs[0].meetsObjective, false);
  assert.equal(data.runs[0].bottleneck, "resources.db");

  const capacity = await api.POST("/scenarios/capacity", {
    params: { query: { set: ["resources.db.size=7", "replications=1"] } },
    body: scenario,
  });
  assert.equal(Math.round(capacity.data?.loadFactor ?? 0), 2);
});

test("a scenario is tuned, and given remedies", async () => {
  const tuned = await api.POST("/scenarios/tune", {
    body: { ...scenario, tune: [{ path: "resources.db.size", min: 1, max: 20 }] },
  });
  assert.deepEqual(tuned.data?.settings, { "resources.db.size": 4 });

  const { data } = await api.POST("/scenarios/remedies", { body: scenario });
  assert.deepEqual(Object.keys(data?.remedies[0].settings ?? {}), ["resources.db.size"]);
});

test("a scenario is drafted from a trace, and its text is edited", async () => {
  const draft = await api.POST("/scenarios/draft", {
    params: { query: { threads: 20 } },
    body: trace,
  });
  assert.ok(draft.data, draft.error?.detail);
  assert.equal(draft.data.scenario.pools?.http.maximumPoolSize, 20);

  const { data } = await api.POST("/scenarios/edit", {
    params: { query: { set: ["pools.http.maximumPoolSize=30"] } },
    body: draft.data.yaml,
  });
  assert.match(data?.yaml ?? "", /maximumPoolSize: 30\b/);
});

test("the server tells its health and its metrics", async () => {
  assert.equal((await api.GET("/healthz")).data?.status, "ok");

  const { data } = await api.GET("/metrics", { parseAs: "text" });
  assert.match(data ?? "", /^steppool_executors \d+$/m);
});

test("a mistake is caught by the compiler, and again by the server", async () => {
  const reply = await api.POST("/executors", {
    // @ts-expect-error BLOCK is not a rejection policy.
    body: { corePoolSize: 1, rejectionPolicy: "BLOCK" },
  });

  assert.equal(reply.error?.code, "INVALID");
  assert.equal(reply.error.field, "rejectionPolicy");
});
