// The sizing page, from a question to settings that one can copy.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertUsable,
  chartData,
  field,
  fillIn,
  hasText,
  hasTexts,
  onEnd,
  openPage,
  press,
  region,
  runInShell,
  startServer,
} from "./harness.js";

const MARKUP = `<img src=x onerror=alert(1)>`;

// A task of 400 ms every 100 ms keeps exactly 4 threads busy, or 5 if it takes 25% longer.
const steady = (row) => Array.from({ length: 600 }, (_, index) => row(index * 100, 400)).join("\n");
const STEADY_CSV = `start_ms,duration_ms\n${steady((start, length) => `${start},${length}`)}\n`;

async function openSizing(t, options) {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/#/sizing`, options);
  return { page, answer: region(page, "Answer").getByRole("heading") };
}

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}

function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "steppool-"));
  onEnd(t, () => rmSync(folder, { recursive: true }));
  return folder;
}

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
  await hasText(answer, `${direct.threadsIfSlower} threads`);
  await page.getByText(`${direct.threads} threads would just meet`).waitFor();
  await page.getByText(direct.assumptions[0]).waitFor();

  const [given, slower] = (await chartData(page, "Mean wait, by threads")).datasets;
  const fewestThatPass = (points) => points.find(({ y }) => y <= 5).x;
  assert.deepEqual([given, slower].map(fewestThatPass), [direct.threads, direct.threadsIfSlower]);
  const [rates] = (await chartData(page, "Tasks a second")).datasets;
  const meanRate = (from, to) =>
    rates.slice(from, to).reduce((sum, { y }) => sum + y, 0) / (to - from);
  assert.ok(Math.abs(meanRate(0, 50) - 200) < 20 && Math.abs(meanRate(56, 64) - 500) < 50);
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
  await page.getByText("Today: MAX_UNREACHABLE").waitFor();
  await assertUsable(page);
});

test("the settings to copy follow the model, the queue and the policy", async (t) => {
  const { page } = await openSizing(t);
  const pool = page.getByRole("group", { name: "Pool", exact: true });
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(pool, { "Queue capacity": 0 });
  await field(pool, "When full").selectOption("CALLER_RUNS");
  await press(page, "Find the size");
  await hasText(
    field(page, "Java"),
    /\(\s+5, 5, .*\s+new SynchronousQueue<>\(\),\s+.*CallerRunsPolicy/,
  );
  await hasText(
    field(page, "Spring Boot, for @Async tasks"),
    /core-size=5\n.*max-size=5\n.*queue-capacity=0\n.*allow-core-thread-timeout=false$/,
  );
  await page.getByText("ThreadPoolTaskExecutorCustomizer").waitFor();

  await field(pool, "Model").selectOption("TOMCAT");
  await fillIn(pool, { "Queue capacity": 20 });
  await press(page, "Find the size");
  await hasText(field(page, "Java"), /new TaskQueue\(20\);[^]*queue\.setParent\(executor\);$/);
  await hasText(
    field(page, "Spring Boot, for web requests"),
    /min-spare=5\n.*threads\.max=5\n[^]*max-queue-capacity=20\n# No property sets CALLER_RUNS/,
  );
});

test("an ambiguous trace asks for each missing option, and the next trace starts afresh", async (t) => {
  const { page, answer } = await openSizing(t, { expected: /status of 422/ });
  const log = steady((start, length) => {
    const second = String(Math.floor(start / 1000)).padStart(2, "0");
    return `127.0.0.1 - - [05/Mar/2024:10:00:${second} +0000] "GET / HTTP/1.1" 200 12 ${length}`;
  });
  await page.getByRole("radio", { name: "Use a trace" }).check();
  await field(page, "Trace file").setInputFiles({
    name: "access.log",
    mimeType: "text/plain",
    buffer: Buffer.from(log),
  });

  const answers = { durationUnit: "ms", stamp: "START" };
  const asked = page.locator("select[aria-invalid]:focus");
  while (Object.keys(answers).length > 0) {
    await press(page, "Find the size");
    const name = await asked.getAttribute("name");
    await assertUsable(page);
    await asked.selectOption(answers[name]);
    delete answers[name];
  }
  await press(page, "Find the size");
  await hasText(answer, /^\d+ threads$/);
  await region(page, "Answer").getByText("COARSE_TIMESTAMPS").waitFor();

  await drop(page, "steady.csv", STEADY_CSV);
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  assert.doesNotMatch(await field(page, "curl line").textContent(), /durationUnit|stamp/);
});

test("markup in a trace stays text in the page, and its name stays one word in a shell", async (t) => {
  const { page, answer } = await openSizing(t, { expected: /status of 422/ });
  await drop(page, "bad.csv", `start_ms,duration_ms\n0,5\n10,${MARKUP}\n`);
  await press(page, "Find the size");
  await page.getByRole("alert").getByText(MARKUP).waitFor();
  assert.equal(await page.locator("main img").count(), 0);

  const name = `it's $(echo x) ${MARKUP}.csv`;
  const text = STEADY_CSV.replace("duration_ms", MARKUP);
  await drop(page, name, text);
  await page.getByText(name).waitFor();
  await press(page, "Say how to read it…");
  await fillIn(page, { "Duration column": MARKUP });
  await field(page, "Unit of durations").selectOption("ms");
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  await page.getByText(`duration from “${MARKUP}”`).waitFor();
  assert.equal(await page.locator("main img").count(), 0);

  const cwd = scratchFolder(t);
  writeFileSync(join(cwd, name), text);
  const line = await field(page, "curl line").textContent();
  assert.equal(JSON.parse(runInShell(line, cwd)).threadsIfSlower, 5);
});

test("a trace that was edited since it was chosen is asked for again", async (t) => {
  const { page, answer } = await openSizing(t);
  const path = join(scratchFolder(t), "trace.csv");
  writeFileSync(path, "start_ms,duration_ms\n0,oops\n");
  utimesSync(path, 1000, 1000);
  await page.getByRole("radio", { name: "Use a trace" }).check();
  await field(page, "Trace file").setInputFiles(path);
  await page.getByText("trace.csv").waitFor();
  writeFileSync(path, STEADY_CSV);
  await press(page, "Find the size");
  await hasText(page.getByRole("alert"), /trace\.csv has changed/);
  await field(page, "Trace file").setInputFiles(path);
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
});

test("an objective that no pool can meet gets a reason, and no settings", async (t) => {
  const { page, answer } = await openSizing(t);
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "p99 response, ms": 100 });
  await press(page, "Find the size");
  await hasText(answer, "Out of reach");
  await hasText(region(page, "Answer").locator("p").first(), /400/);
  assert.equal(await region(page, "Settings to copy").count(), 0);

  await fillIn(page, { "p99 response, ms": 450 });
  await press(page, "Find the size");
  await hasText(answer, "4 threads");
  await page.getByText("This size has no headroom.").waitFor();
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
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "Tasks lost, %": 30 });
  await fillIn(pool, { "Queue capacity": 0 });
  await field(pool, "When full").selectOption("CALLER_RUNS");
  await press(page, "Find the size");
  await hasText(answer, "4 threads");
  await page.getByText("3 threads would just meet").waitFor();
  assert.doesNotMatch(await region(page, "Answer").textContent(), /CALLER_RAN|OVERLOADED/);
});

test("a size that only hides an overload comes with no settings to copy", async (t) => {
  const { page } = await openSizing(t);
  await drop(page, "steady.csv", STEADY_CSV);
  await fillIn(page, { "p99 wait, ms": "" });
  await fillIn(page.getByRole("group", { name: "Pool", exact: true }), { "Queue capacity": 1000 });
  await press(page, "Find the size");
  await page.getByText("Do not deploy this size.").waitFor();
  assert.equal(await region(page, "Settings to copy").count(), 0);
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
