// The sizing page, from a question to settings that one can copy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  assertUsable,
  chartData,
  field,
  fillIn,
  hasText,
  hasTexts,
  press,
  region,
  runInShell,
} from "./harness.js";
import { STEADY_CSV, drop, openSizing } from "./sizing-page.js";

const compared = (page, name) =>
  field(page, "Comparison").getByRole("row", { name }).getByRole("cell");

test("described traffic gets the API's answer, and the address brings the form back", async (t) => {
  const { page, answer } = await openSizing(t);
  await assertUsable(page);
  await fillIn(page, {
    "For how many minutes": 1,
    "Spike, tasks a second": 500,
    "Spike length, s": 6,
    "p99 wait, ms": "",
    "Mean wait, ms": 5,
    "Tasks lost, %": 0.07,
  });
  await press(page, "Find the size");
  const line = await field(page, "curl line").textContent();
  assert.match(line, /"objective":\{"meanWaitMillis":5,"lostFraction":0\.0007\}/);
  const direct = JSON.parse(runInShell(line));
  await hasText(answer, `${direct.threadsToDeploy} threads`);
  await region(page, "Answer").getByText(direct.summary).waitFor();
  await region(page, "What to change").getByText(direct.advice).waitFor();
  await hasTexts(
    page.locator(".snippet pre"),
    direct.deploy.map(({ text }) => text),
  );
  await page.getByText(direct.assumptions[0]).waitFor();

  const [given, slower] = (await chartData(page, "Mean wait, by threads")).datasets;
  const fewestThatPass = (points) => points.find(({ y }) => y <= 5).x;
  assert.deepEqual([given, slower].map(fewestThatPass), [direct.threads, direct.threadsIfSlower]);
  const [rates] = (await chartData(page, "Tasks a second")).datasets;
  const meanRate = (from, to) =>
    rates.slice(from, to).reduce((sum, { y }) => sum + y, 0) / (to - from);
  assert.ok(Math.abs(meanRate(0, 250) - 200) < 20 && Math.abs(meanRate(280, 320) - 500) < 50);
  await assertUsable(page);

  await page.reload();
  await press(page, "Find the size");
  await hasText(field(page, "curl line"), line);
});

test("a dropped trace is sized, and compared with today's pool", async (t) => {
  const { page, answer } = await openSizing(t, { expected: /status of 422/ });
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "Core threads": 3, "Maximum threads": 2 });
  await press(page, "Find the size");
  await page.locator('[name^="today-"][aria-invalid]').waitFor();

  await fillIn(page, { "Maximum threads": 50 });
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  await hasTexts(compared(page, "Core threads"), ["3", "5", "4", "3"]);
  await hasTexts(compared(page, "Maximum threads"), ["50", "5", "4", "3"]);
  await hasText(compared(page, "Mean wait").nth(1), "0 ms");
  await hasTexts(compared(page, "Objective"), ["× Missed", "Met", "Met", "× Missed"]);
  await page.getByText("Today: The maximum is never reached.").waitFor();
  await assertUsable(page);
});

test("today's pool gets a verdict beside the answer, under a model that is named", async (t) => {
  const { page } = await openSizing(t);
  const verdict = region(page, "Answer").locator(".notice", { hasText: "Today's pool" });
  const today = page.getByRole("group", { name: "Today's settings" });
  await fillIn(page, { "For how many minutes": 2 });
  await fillIn(today, { "Core threads": 8, "Maximum threads": 200, "Queue capacity": 10_000 });
  await press(page, "Find the size");
  await hasText(
    verdict,
    /JDK ThreadPoolExecutor.* misses the objective.* p99 wait .* core size.*choose that as the “Model”/,
  );
  await hasText(compared(page, "p99 wait").first(), /^× [\d.]+ s$/);
  await hasText(today.locator(".notice"), /The pool queues before it grows/);
  await hasText(region(page, "Side by side").locator(".notice"), /set “Model” to “Tomcat”/);

  await field(page, "Model").selectOption("TOMCAT");
  await press(page, "Find the size");
  await hasText(verdict, /Tomcat.* meets the objective/);
  assert.equal(await today.locator(".notice").count(), 0);
  await hasText(region(page, "What to change").locator("pre").first(), /^server\.tomcat\./);
});

test("an answer is marked while the form differs from it, and outlives a change of tabs", async (t) => {
  const { page, answer } = await openSizing(t);
  const marks = () =>
    Promise.all([
      page.getByText("This answer is out of date.").isVisible(),
      field(page, "Java").last().isHidden(),
    ]);
  await drop(page, "steady.csv", STEADY_CSV);
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  await fillIn(page, { "p99 wait, ms": -1 });
  await press(page, "Find the size");
  assert.deepEqual(await marks(), [true, true]);
  await assertUsable(page);
  await fillIn(page, { "p99 wait, ms": 50 });
  assert.deepEqual(await marks(), [false, false]);

  await fillIn(page, { "p99 response, ms": 450 });
  await page.getByRole("link", { name: "API", exact: true }).click();
  await field(page, "first calls").waitFor();
  await page.getByRole("link", { name: "Sizing", exact: true }).click();
  await hasText(answer, "5 threads");
  assert.deepEqual(await marks(), [true, true]);
  await press(page, "Update it");
  await hasText(answer, "No safe size");
});

test("a short spike is drawn at its height, and the chart says what it averages", async (t) => {
  const { page } = await openSizing(t);
  await fillIn(page, { "Tasks a second": 20, "Spike, tasks a second": 1000, "Spike length, s": 5 });
  await press(page, "Find the size");
  const [rates] = (await chartData(page, /^Tasks a second, averaged over 1\.01 s$/)).datasets;
  const peak = Math.max(...rates.map(({ y }) => y));
  assert.ok(Math.abs(peak - 1000) < 120, `${peak} a second`);
});

test("a recording of a full pool gets a lower bound, and no settings", async (t) => {
  const { page, answer } = await openSizing(t);
  const path = new URL("../http/study/tomcat/six-threads-full.log.gz", import.meta.url);
  await drop(page, "full.log", gunzipSync(readFileSync(path)).toString());
  await press(page, "Say how to read it…");
  await field(page, "Unit of durations").selectOption("us");
  await field(page, "A stamp marks").selectOption("START");
  await press(page, "Find the size");
  await hasText(answer, /^At least \d+ threads$/);
  assert.equal(await page.locator(".snippet").count(), 0);
  await hasTexts(compared(page, "Objective"), ["Not known", "× Missed"]);
});

test("an objective that no pool can meet gets a reason, and no settings", async (t) => {
  const { page, answer } = await openSizing(t);
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "p99 response, ms": 100 });
  await press(page, "Find the size");
  await hasText(answer, "Out of reach");
  await hasText(region(page, "Answer").locator("p").first(), /400/);
  assert.equal(await page.locator(".snippet").count(), 0);

  await fillIn(page, { "p99 response, ms": 450 });
  await press(page, "Find the size");
  await hasText(answer, "No safe size");
  await hasText(region(page, "Answer").locator("p").first(), /\b4 meets the objective, but /);
  assert.equal(await page.locator(".snippet").count(), 0);
});

test("a refused question is explained at its field, in the form's words", async (t) => {
  const { page } = await openSizing(t, { expected: /status of 4/ });
  for (const [label, value, message] of [
    ["p99, ms", "4", /^ “p99, ms” must be at least “Median, ms”/],
    ["Tasks a second", "100000000", /^ The traffic brings /],
    ["p99 wait, ms", "", /Give “p99 wait, ms”, “p99 response, ms” or /],
  ]) {
    const before = await field(page, label).inputValue();
    await fillIn(page, { [label]: value });
    await press(page, "Find the size");
    await hasText(page.getByRole("alert"), message);
    assert.equal(await field(page, label).getAttribute("aria-invalid"), "true", label);
    await fillIn(page, { [label]: before });
  }
});

test("a spike of no tasks is a pause", async (t) => {
  const { page } = await openSizing(t);
  await fillIn(page, {
    "For how many minutes": 1,
    "Spike, tasks a second": 0,
    "Spike length, s": 6,
  });
  await press(page, "Find the size");
  await hasText(field(page, "curl line"), /\{"ratePerSecond":0,"seconds":6\}/);
});

test("the answer carries the warnings of its own size, not those of a smaller one", async (t) => {
  const { page, answer } = await openSizing(t);
  const pool = page.getByRole("group", { name: "Pool", exact: true });
  // Four threads carry all but the last row's task, which then runs on its caller.
  await drop(page, "burst.csv", `${STEADY_CSV.replaceAll(",400", ",350")}1010,350\n`);
  await fillIn(page, { "Tasks lost, %": 1 });
  await fillIn(pool, { "Queue capacity": 0 });
  await field(pool, "When full").selectOption("CALLER_RUNS");
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  await hasText(compared(page, "Tasks lost").nth(1), "0.166%");
  assert.doesNotMatch(await region(page, "Answer").textContent(), /Callers ran|overloaded/);
});

test("a size that only hides an overload comes with no settings to copy", async (t) => {
  const { page, answer } = await openSizing(t);
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "p99 wait, ms": "" });
  await fillIn(page.getByRole("group", { name: "Pool", exact: true }), { "Queue capacity": 1000 });
  await press(page, "Find the size");
  await hasText(answer, "No safe size");
  assert.equal(await page.locator(".snippet").count(), 0);
});

test("a new question replaces one that is still running", async (t) => {
  const { page, answer } = await openSizing(t);
  await page.route("**/sizing", () => {}, { times: 1 });
  await Promise.all([page.waitForRequest("**/sizing"), press(page, "Find the size")]);
  await fillIn(page, { "Tasks a second": 10, "For how many minutes": 2 });
  await press(page, "Find the size");
  await hasText(answer, /^\d threads$/);
});

test("a long search shows its progress, and can be cancelled", async (t) => {
  const { page, answer } = await openSizing(t);
  await fillIn(page, { "Tasks a second": 10_000, "For how many minutes": 15 });
  await press(page, "Find the size");
  await page.locator("progress[value]").waitFor();
  await Promise.all([page.waitForEvent("requestfailed"), press(page, "Cancel")]);
  await page.getByText("Cancelled").waitFor();

  await fillIn(page, { "Tasks a second": 10, "For how many minutes": 2 });
  await press(page, "Find the size");
  await hasText(answer, /^\d threads$/);
});
