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
  assert.ok(page && "events" in page);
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

test("a mistake is caught by the compiler, and again by the server", async () => {
  const reply = await api.POST("/executors", {
    // @ts-expect-error BLOCK is not a rejection policy.
    body: { corePoolSize: 1, rejectionPolicy: "BLOCK" },
  });

  assert.equal(reply.error?.code, "INVALID");
  assert.equal(reply.error.field, "rejectionPolicy");
});
