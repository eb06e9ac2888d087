// Choosing a trace on the sizing page: its options, its links, and files that cannot be read.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertUsable,
  field,
  fillIn,
  hasText,
  onEnd,
  openPage,
  press,
  region,
  runInShell,
} from "./harness.js";
import { STEADY_CSV, drop, openSizing, steady } from "./sizing-page.js";

const MARKUP = `<img src=x onerror=alert(1)>`;

function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "steppool-"));
  onEnd(t, () => rmSync(folder, { recursive: true }));
  return folder;
}

test("an access log asks which server wrote it, and the next trace starts afresh", async (t) => {
  const { page, answer } = await openSizing(t, { expected: /status of 422/ });
  const log = steady((start, length) => {
    const second = String(Math.floor(start / 1000)).padStart(2, "0");
    return `127.0.0.1 - - [05/Mar/2024:10:00:${second} +0000] "GET / HTTP/1.1" 200 12 ${length}`;
  });
  await drop(page, "access.log", log);
  await press(page, "Find the size");
  const question = page.getByRole("group", { name: "Which server wrote this?" });
  assert.doesNotMatch(await question.textContent(), /durationUnit|stamp=/);
  assert.equal(await page.getByRole("alert").count(), 0);
  await assertUsable(page);

  await press(question, "Tomcat 9 or earlier with %D");
  await hasText(answer, /^\d+ threads$/);
  assert.equal(await field(page, "Unit of durations").inputValue(), "ms");
  await region(page, "Answer").getByText("The times are coarse.").waitFor();
  await hasText(region(page, "What to change").locator("pre").first(), /^server\.tomcat\./);
  assert.doesNotMatch(await region(page, "Answer").textContent(), /[a-z][A-Z]\w+=|[A-Z]_[A-Z]/);

  await drop(page, "steady.csv", STEADY_CSV);
  await page.getByText("The options for access.log were cleared.").waitFor();
  await press(page, "Find the size");
  await hasText(answer, "5 threads");
  assert.doesNotMatch(await field(page, "curl line").textContent(), /durationUnit|stamp/);
});

test("a link names its file, and keeps and shows the options for it", async (t) => {
  const rows = steady((start, length) => `${start},${length},Browse\n${start},${length},Buy`);
  const text = `start_ms,duration_ms,label\n${rows}\n`;
  const { page, answer } = await openSizing(t);
  await drop(page, "shop.csv", text);
  await press(page, "Say how to read it…");
  await fillIn(page, { "Only rows where": "label:Browse" });
  await press(page, "Find the size");
  await hasText(answer, "5 threads");

  for (const name of ["shop.csv", "renamed.csv"]) {
    const other = await openPage(t, page.url());
    await other.getByText("Choose shop.csv").waitFor();
    await field(other, "Trace file").setInputFiles({
      name,
      mimeType: "text/csv",
      buffer: Buffer.from(text),
    });
    await press(other, "Find the size");
    await hasText(region(other, "Answer").getByRole("heading"), "5 threads");
    assert.ok(await field(other, "Only rows where").isVisible());
    const warnings = await other.getByText("The link was made for shop.csv.").count();
    assert.equal(warnings, name === "shop.csv" ? 0 : 1);
  }
});

test("a trace's options outlive a change of tabs, also while traffic is described", async (t) => {
  const { page } = await openSizing(t);
  await drop(page, "steady.csv", STEADY_CSV);
  await press(page, "Say how to read it…");
  await fillIn(page, { "Only rows where": "label:Browse" });
  await page.getByRole("radio", { name: "Describe it" }).check();
  await page.getByRole("link", { name: "API", exact: true }).click();
  await field(page, "first calls").waitFor();
  await page.getByRole("link", { name: "Sizing", exact: true }).click();
  await page.getByRole("radio", { name: "Use a trace" }).check();
  await hasText(page.locator(".drop-zone b"), "steady.csv");
  assert.ok(await field(page, "Only rows where").isVisible());
  assert.equal(await field(page, "Only rows where").inputValue(), "label:Browse");
});

test("a file that cannot be used is explained where it is at fault, in the form's words", async (t) => {
  const { page } = await openSizing(t, { expected: /status of 4/ });
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 200, height: 50 } });
  await page.getByRole("radio", { name: "Use a trace" }).check();
  for (const [name, content, message, label] of [
    ["empty.csv", "", /empty\.csv is empty/, "Trace file"],
    ["blank.csv", "\n\n", /empty/, "Trace file"],
    ["picture.png", picture, /image|not text/, "Trace file"],
    ["bare.csv", "start_ms,duration\n0,5\n10,5\n", /Set “Unit of durations”/, "Unit of durations"],
    ["gap.csv", "start_ms,duration_ms\n0,5\n10,\n", /set “Bad rows” to “Skip them”/, "Bad rows"],
  ]) {
    await field(page, "Trace file").setInputFiles({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(content),
    });
    await press(page, "Find the size");
    await hasText(page.getByRole("alert"), message);
    assert.doesNotMatch(await page.getByRole("alert").textContent(), /curl|\\x|\ufffd|=/);
    assert.equal(await field(page, label).getAttribute("aria-invalid"), "true", name);
  }
  await assertUsable(page);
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
