// Looking changes nothing, and one gesture does one thing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { JDK, openExecutor, step, submit } from "./executor-page.js";
import {
  eventually,
  field,
  fillIn,
  hasText,
  hasTexts,
  press,
  region,
  runInShell,
} from "./harness.js";

/** Commands run in order, so once this one has been answered, any stray one has been too. */
async function settle({ page, outcome }) {
  await press(page, "Prestart core threads");
  await hasText(region(page, "Last action").locator("b"), "Prestart");
  await outcome.waitFor();
}

test("a key that is held in the past stops at the present", async (t) => {
  const commands = [submit("t1", 2), submit("t2", 99), step(3)];
  const opened = await openExecutor(t, { ...JDK, commands });
  const { page, summary } = opened;
  for (const key of ["ArrowRight", "n"]) {
    await field(page, "Step on show").fill("1");
    await field(page, "Step on show").blur();
    await eventually(async () => {
      await page.keyboard.down(key);
      return page.locator(".connection").textContent();
    }, "Live");
    for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  await press(page, "Back");
  await page.getByRole("button", { name: "Step", exact: true }).dblclick();
  await settle(opened);
  assert.equal((await summary()).step, 3);
});

test("a double-click cancels one task, and the space bar does not repeat a button", async (t) => {
  const commands = [..."abcde"].map((id) => submit(id, 999));
  const opened = await openExecutor(t, { ...JDK, commands });
  const { page, queue, summary } = opened;
  await field(page, "Cancel task c").hover();
  await page.mouse.down();
  await page.mouse.up();
  await hasTexts(queue, ["d", "e"]);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await press(page, "Submit task");
  await page.keyboard.press("Space");
  await press(page, "Pause");
  await settle(opened);
  const { stats } = await summary();
  assert.deepEqual([stats.cancelled, stats.submitted], [1, 6]);
});

test("another client's change spares a value that is being typed", async (t) => {
  const { page, server } = await openExecutor(t, JDK);
  await page.getByText("Retune", { exact: true }).click();
  await fillIn(page, { "Maximum threads": 77 });
  await server.call("PATCH", "/executors/demo", { maximumPoolSize: 5, keepAliveSteps: 33 });
  await eventually(() => field(page, "Keep-alive steps").inputValue(), "33");
  assert.equal(await field(page, "Maximum threads").inputValue(), "77");
});

test("one can go back and branch to before a command in the same step", async (t) => {
  const commands = [submit("t1", 9), step(2), submit("t2", 9), { op: "shutdownNow" }];
  const { page, server } = await openExecutor(t, { ...JDK, commands });
  const state = page.locator(".executor-heading .badge");
  await hasText(state, "STOP");
  await press(page, "Before this command");
  await hasText(state, "RUNNING");
  await page.waitForURL(/\?command=3$/);
  await press(page, "Branch");
  await hasText(page.locator("h1"), /^demo-at-2-/);
  await hasTexts(page.locator(".thread code"), ["t1", "t2"]);

  const { id } = JSON.parse(runInShell(await field(page, "curl line").textContent()));
  const copy = await server.call("GET", `/executors/${id}`);
  assert.deepEqual([copy.runState, copy.version], ["RUNNING", 3]);
});

test("on a phone, the result bar is small, and can be closed", async (t) => {
  const { page } = await openExecutor(t, JDK, { viewport: { width: 360, height: 640 } });
  const bar = region(page, "Last action");
  await press(page, "Submit task");
  assert.ok((await bar.boundingBox()).height < 80);
  await press(bar, "curl");
  await field(bar, "curl line").waitFor();
  await press(bar, "Close the result");
  await bar.waitFor({ state: "hidden" });
});
