// One executor's page: commands, time travel, and what it draws.
import assert from "node:assert/strict";
import { test } from "node:test";
import { JDK, openExecutor, step, submit } from "./executor-page.js";
import {
  assertUsable,
  chartData,
  eventually,
  field,
  fillIn,
  hasText,
  hasTexts,
  holdBack,
  press,
  progress,
  region,
  runInShell,
} from "./harness.js";

async function bars(page) {
  const { datasets } = await chartData(page, /tasks of each thread/);
  return datasets
    .flat()
    .map(({ x, y, span }) => `${y} ${span.taskId ?? "-"} ${span.kind} ${x.join("-")}`)
    .sort();
}

test("every command has a control", async (t) => {
  const config = { corePoolSize: 2, terminatedHookSteps: 2 };
  const { server, page, threads, queue, outcome } = await openExecutor(t, config);
  const stage = page.locator('.lifecycle [aria-current="step"] b');

  await fillIn(page, { "Task id": "job", "How many": 5, "Duration in steps": 4 });
  await press(page, "Submit task");
  await hasText(outcome, "5 queued.");
  await page.getByText("No thread can take the queue.").waitFor();
  for (const name of ["a", "b"]) {
    await fillIn(page, { "Thread name": name });
    await press(page, "Add thread");
    await page.getByRole("button", { name: `Shut down thread ${name}` }).waitFor();
  }
  await press(page, "Add thread");
  await hasText(outcome, "Refused: a thread has this name already.");
  await press(page, "Shut down thread b");
  await hasTexts(threads, ["a"]);

  await press(page, "Cancel task job-2");
  await page.getByText("Cancel a task").click();
  await fillIn(page, { "Queued task": "job-5" });
  await press(page, "Cancel task");
  await hasTexts(queue, ["job-1", "job-3", "job-4"]);

  await page.getByText("Retune", { exact: true }).click();
  await fillIn(page, { "Maximum threads": 9 });
  await press(page, "Apply");
  await hasText(field(page, "curl line"), /-X PATCH .* -d '\{"maximumPoolSize":9\}'$/);
  await region(page, "Events").getByText("maximum pool size: 2 → 9").waitFor();

  await page.getByText("Run many steps").click();
  await fillIn(page, { "Steps at most": 2 });
  await press(page, "Run");
  await eventually(() => progress(page), [0.25]);
  await assertUsable(page);

  await press(page, "Shut down");
  await hasText(stage, "SHUTDOWN");
  await press(page, "Shut down now");
  await hasText(outcome, "job-3 drained, job-4 drained and the pool entered STOP.");
  await hasText(stage, "STOP");
  await press(page, "Next event");
  await hasText(stage, "TIDYING");
  await press(page, "Next event");
  await hasText(stage, "TERMINATED");
  await hasTexts(page.locator(".other-ends .happened"), ["Interrupted1", "Cancelled2", "Drained2"]);

  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete");
  await page.getByText("No executors yet").waitFor();
  await hasText(field(page, "curl line"), `curl -s -X DELETE ${server.url}/executors/demo`);
  assert.deepEqual((await server.call("GET", "/executors")).executors, []);
});

test("the curl line on show does the same from a shell", async (t) => {
  const { page, threads, outcome } = await openExecutor(t, JDK, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await press(page, "Prestart core threads");
  await hasTexts(threads, ["worker-1", "worker-2"]);
  await press(page, "Submit task");
  await hasText(outcome, "task-1 started on worker-1.");
  await press(page, "Copy curl line");
  const line = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(JSON.parse(runInShell(line)).result, "STARTED:worker-2");
  await hasTexts(page.locator(".thread code"), ["task-1", "task-2"]);
});

test("keys step, rewind and play, but not while one types", async (t) => {
  const body = { ...JDK, commands: [submit("t1", 5), submit("t2", 8)] };
  const { page, clock, outcome } = await openExecutor(t, body);
  for (let times = 0; times < 3; times++) await page.keyboard.press("ArrowRight");
  await hasText(clock, "step 3 of 3");
  await page.keyboard.press("n");
  await hasText(clock, "step 5 of 5");
  await page.keyboard.press("ArrowLeft");
  await hasText(clock, "step 4 of 5");
  await page.keyboard.press("l");
  await hasText(clock, "step 5 of 5");

  await field(page, "Task id").pressSequentially("n l");
  assert.equal(await field(page, "Task id").inputValue(), "n l");
  await field(page, "Task id").blur();
  await page.keyboard.press("Space");
  await hasText(outcome, /Nothing more will happen by itself/);
  await page.getByRole("button", { name: "Play" }).waitFor();
  await hasText(clock, "step 8 of 8");
});

test("the slider keeps only its arrows, and a held space bar plays once", async (t) => {
  const { page, clock } = await openExecutor(t, { ...JDK, commands: [submit("t1", 9), step(900)] });
  await field(page, "Step on show").fill("2");
  await field(page, "Step on show").press("n");
  await hasText(clock, "step 9 of 900");
  await page.keyboard.press("ArrowLeft");
  await hasText(clock, "step 8 of 900");
  await page.keyboard.down("Space");
  await page.keyboard.down("Space");
  await hasText(page.locator(".play"), "Pause");
});

test("at step 0 there is no past to go back to", async (t) => {
  const { page } = await openExecutor(t, JDK);
  await press(page, "Back");
  await hasText(page.locator(".connection"), "Live");
});

test("the next event is the one after the slider, even before that step has loaded", async (t) => {
  const commands = [submit("t1", 2), submit("t2", 8), step(20)];
  const { page, clock } = await openExecutor(t, { ...JDK, commands }, { query: "?step=1" });
  const release = await holdBack(page, "**/state?*");
  await field(page, "Step on show").fill("5");
  await press(page, "Next event");
  release();
  await hasText(clock, "step 8 of 20");
});

test("the curl line's button keeps the focus while play repeats the line", async (t) => {
  const { page, clock } = await openExecutor(t, { ...JDK, commands: [submit("t1", 9999)] });
  await press(page, "Play");
  await field(page, "Copy curl line").focus();
  const before = await clock.textContent();
  await eventually(async () => (await clock.textContent()) === before, false);
  await eventually(() => page.evaluate(() => document.activeElement.title), "Copy curl line");
});

test("a deletion that ends after the user has left does not take them anywhere", async (t) => {
  const { page } = await openExecutor(t, JDK);
  const release = await holdBack(page, "**/executors/demo");
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete");
  await page.getByRole("link", { name: "Sizing", exact: true }).click();
  await Promise.all([page.waitForResponse("**/executors/demo"), release()]);
  await press(page, "Find the size");
  await region(page, "Answer").waitFor();
});

test("the slider goes back, the address keeps the step, and a branch starts there", async (t) => {
  const commands = [submit("t1", 4), submit("t2", 10), submit("t3", 2), step(20)];
  const { server, page, clock, queue } = await openExecutor(t, { ...JDK, commands });
  await field(page, "Step on show").fill("2");
  await hasTexts(queue, ["t3"]);
  await eventually(() => progress(page), [0.5, 0.2]);
  assert.ok(await page.getByRole("button", { name: "Submit task" }).isDisabled());
  await assertUsable(page);

  await page.waitForURL(/\?step=2$/);
  await page.reload();
  await hasText(clock, "step 2 of 20");
  await press(page, "Next event");
  await hasText(clock, "step 4 of 20");

  await press(page, "Branch");
  await hasText(page.locator("h1"), /^demo-at-4-\w+$/);
  await hasText(clock, "step 4 of 4");
  const copy = await server.call(
    "GET",
    `/executors/${await page.locator("h1").textContent()}/state`,
  );
  assert.deepEqual(
    copy.result,
    (await server.call("GET", "/executors/demo/state?atStep=4")).result,
  );
  assert.equal((await server.call("GET", "/executors/demo")).step, 20);
});

test("the timeline has a bar for each task, and the log turns its pages", async (t) => {
  const stubborn = { ...submit("t3", 9), interruptible: false };
  const commands = [
    submit("t1", 2),
    step(1),
    submit("t2", 9),
    stubborn,
    step(2),
    { op: "shutdownNow" },
    step(2),
  ];
  const { page } = await openExecutor(t, { ...JDK, commands });
  assert.deepEqual(await bars(page), [
    "worker-1 - alive 0-5",
    "worker-1 t1 completed 0-2",
    "worker-1 t3 remaining 5-11",
    "worker-1 t3 running 2-5",
    "worker-2 - alive 1-4",
    "worker-2 t2 interrupted 1-4",
  ]);

  await press(page, "Next event");
  const numbers = region(page, "Events").locator("tbody th");
  await hasTexts(numbers, ["14", "13", "12", "11", "10", "9", "8", "7", "6", "5"]);
  await press(page, "Older events");
  await hasTexts(region(page, "Events").locator(".event"), [
    "STARTED",
    "THREAD_ADDED",
    "STARTED",
    "THREAD_ADDED",
  ]);
});
