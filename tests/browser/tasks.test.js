// Finding tasks, the reasons for their fates, and tasks that are open or wait for others.
import assert from "node:assert/strict";
import { test } from "node:test";
import { JDK, openExecutor, step, submit } from "./executor-page.js";
import {
  assertUsable,
  eventually,
  field,
  fillIn,
  hasText,
  hasTexts,
  press,
  progress,
  region,
} from "./harness.js";

const FULL_AT_TWO = { model: "JDK", corePoolSize: 1, queueCapacity: 1 };
const listed = (page) => field(page, "Task list").locator("tbody th");
const isRefused = (page) => page.locator(".last-action.refused .icon-warning").isVisible();

test("one task of 5,000 is found by its id or its status, and tells its story", async (t) => {
  const commands = Array.from({ length: 5000 }, (_, index) => submit(`job-${index + 1}`, 3));
  const body = { ...JDK, queueCapacity: 4997, commands: [...commands, step(4)] };
  const { page, clock } = await openExecutor(t, body);
  await fillIn(page, { "Find a task": "4321" });
  await hasTexts(listed(page), ["job-4321"]);
  await fillIn(page, { "Find a task": "" });
  await field(page, "Status").selectOption("REJECTED");
  await hasTexts(listed(page), ["job-5000"]);
  await press(listed(page), "job-5000");
  await hasText(region(page, "Task"), /job-5000: rejected.*the queue was full/);
  await assertUsable(page);

  await press(region(page, "Threads"), "job-3");
  await hasText(region(page, "Task"), /waited 3 steps, started on worker-1 at step 3/);
  await press(region(page, "Task"), "step 3");
  await hasText(clock, "step 3 of 4");
  await page.waitForURL(/step=3&task=job-3$/);
  await page.reload();
  await hasText(region(page, "Task"), /^job-3: running/);
});

test("a task that the pool turns away gets a warning sign and the reason", async (t) => {
  const { page, outcome, verdict, server } = await openExecutor(t, FULL_AT_TWO);
  await fillIn(page, { "How many": 9 });
  await press(page, "Submit task");
  await hasText(outcome, /^1 started, 1 queued and 7 rejected\. Every thread was busy/);
  assert.ok(await isRefused(page));
  await hasText(verdict, "The pool is full.");

  await server.call("PATCH", "/executors/demo", { rejectionPolicy: "DISCARD_OLDEST" });
  await press(page, "Submit task");
  await hasText(outcome, /9 dropped.* was dropped to make room for /);
  assert.ok(await isRefused(page));

  await press(page, "Shut down");
  await eventually(() => isRefused(page), false);
  await fillIn(page, { "How many": 1 });
  await press(page, "Submit task");
  await hasText(outcome, /discarded\. The executor had been shut down/);
  assert.ok(await isRefused(page));
});

test("an interrupted task shows the work that it did, and the last step says so", async (t) => {
  const commands = [submit("t1", 100), step(9), { op: "shutdownNow" }];
  const { page, outcome } = await openExecutor(t, { ...JDK, commands });
  await eventually(() => progress(page), [0.09]);
  await hasText(page.locator(".thread"), /t1interrupted/);
  await press(page, "Step");
  await hasText(outcome, /t1 interrupted on worker-1.* and the pool terminated\.$/);
});

test("an open task holds its thread until it is ended, and another waits for it", async (t) => {
  const { page, outcome, verdict } = await openExecutor(t, JDK);
  const tiles = page.locator(".thread");
  await fillIn(page, { "Task id": "call" });
  await field(page, "Runs until ended").check();
  await press(page, "Submit task");
  await hasText(tiles, /callopen/);
  await field(page, "Runs until ended").uncheck();
  await fillIn(page, { "Task id": "page", "Waits for": "call, later" });
  await press(page, "Submit task");
  await hasText(tiles.last(), /pagewaitingwaits for call, later$/);
  await hasText(verdict, "No task will end by itself.");
  await assertUsable(page);

  await press(page, "Fail call");
  await hasText(outcome, "It ends in the next step.");
  await press(page, "Step");
  await hasText(tiles.last(), /waits for later$/);
  await hasTexts(page.locator(".other-ends .happened"), ["Failed1"]);
});

test("a deadlock's circle is shown in order, also in the past, with a way out", async (t) => {
  const commands = [..."abc"].map((id, index) => submit(id, 1, { waitsFor: ["bca"[index]] }));
  const { page, outcome, verdict } = await openExecutor(t, { ...JDK, corePoolSize: 3, commands });
  const circle = [
    "a holds worker-1 and waits for b",
    "b holds worker-2 and waits for c",
    "c holds worker-3 and waits for a",
  ];
  const waits = region(page, "Deadlock").getByRole("listitem");
  await hasText(verdict, "The pool is deadlocked.");
  await hasTexts(waits, circle);
  await assertUsable(page);
  await press(page, "Step");
  await hasText(outcome, /The pool is deadlocked\.$/);

  await press(page, "Get out now: fail a");
  await hasTexts(waits, []);
  await press(page, "Play");
  await hasText(verdict, "The pool is idle.");
  await field(page, "Step on show").fill("0");
  await hasTexts(waits, circle);
});
