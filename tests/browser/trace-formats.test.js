// Every kind of trace on the sizing page: its answer, question or refusal, in the form's words.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { assertUsable, field, fillIn, hasText, press, region } from "./harness.js";
import { openSizing } from "./sizing-page.js";

const API_WORDS = /\b[a-z]+[A-Z]\w+|[A-Z]_[A-Z]|column:value|\bcurl\b|\bPOST\b|\b[Pp]ass\b|\bseeds/;
const QUOTED = /"[^"]*("|$)|“[^”:]*”|\(\w+\)/g; // labels, and the file's own names

const TOMCAT_LOG = fileURLToPath(new URL("../http/study/tomcat/healthy.log.gz", import.meta.url));

function samples(folder) {
  const path = fileURLToPath(new URL(`../api/trace/samples/${folder}/`, import.meta.url));
  const names = readdirSync(path);
  assert.ok(names.length > 0);
  return names.map((name) => path + name);
}

async function openWithTrace(t) {
  const opened = await openSizing(t, { expected: /status of 4/ });
  await opened.page.getByRole("radio", { name: "Use a trace" }).check();
  return opened;
}

/** Sizes a file, and gives all that the page then says about it. */
async function size(page, file) {
  await field(page, "Trace file").setInputFiles(file);
  await field(page, "Multiply the traffic by").press("Enter");
  await page.locator(".answer, .choices, .problem").first().waitFor();
  const said = page.locator(".answer p, .advice > p, .assumptions li, .choices, .problem");
  return (await said.allTextContents()).join("\n");
}

test("each format is answered or asked about in the form's words", async (t) => {
  const { page } = await openWithTrace(t);
  for (const path of [...samples("forms"), ...samples(".").filter((each) => /\.csv$/.test(each))]) {
    const said = await size(page, path);
    assert.match(said, /Read as |Which server wrote this\?|Set “/, path);
    assert.doesNotMatch(said.replace(QUOTED, ""), API_WORDS, path);
  }
});

test("a summary or a recording of another kind is refused at the file", async (t) => {
  const { page } = await openWithTrace(t);
  for (const path of samples("refused")) {
    const said = await size(page, path);
    assert.match(said, /^\s*The trace is /, path);
    assert.doesNotMatch(said.replace(QUOTED, ""), API_WORDS, path);
    assert.equal(await field(page, "Trace file").getAttribute("aria-invalid"), "true", path);
  }
});

test("a gzipped log that is misread gets a warning at the field that mends it", async (t) => {
  // Lines are written as requests end, but these are stamped with their starts.
  const lines = Array.from({ length: 2000 }, (_, index) => [index * 25, index % 2 ? 5 : 900])
    .sort(([startA, lengthA], [startB, lengthB]) => startA + lengthA - startB - lengthB)
    .map(([start, length]) => {
      const second = (start / 1000).toFixed(3).padStart(6, "0");
      return `::1 - - [05/Mar/2024:10:00:${second} +0000] "GET / HTTP/1.1" 200 12 ${length}000\n`;
    });
  const buffer = gzipSync(lines.join(""));
  const file = { name: "access.log.gz", mimeType: "application/gzip", buffer };
  const { page, answer } = await openWithTrace(t);
  await size(page, file);
  await press(page, "Tomcat 10 or later with %D");
  await hasText(region(page, "Answer"), /set “A stamp marks” to “The start”/);
  const stamp = field(page, "A stamp marks");
  const warning = page.locator(`#${await stamp.getAttribute("aria-describedby")}`);
  await hasText(warning, /The trace may be misread/);
  await assertUsable(page);

  await stamp.selectOption("START");
  await press(page, "Update it");
  await hasText(answer, /threads$/);
  assert.equal(await page.getByText("The trace may be misread").count(), 0);

  const cut = { ...file, buffer: buffer.subarray(0, -100) };
  assert.match(await size(page, cut), /The gzip file is cut short/);
});

test("a trace that may be misread has no size as its headline, and passes no pool", async (t) => {
  const { page, answer } = await openWithTrace(t);
  const today = region(page, "Answer").locator(".notice", { hasText: "Today's pool" });
  await fillIn(page, { "Core threads": 200, "Maximum threads": 200 });
  await size(page, TOMCAT_LOG);
  await press(page, "Tomcat 10 or later with %D"); // but this log's stamps mark starts
  await hasText(answer, "Check how the trace is read");
  await hasText(region(page, "Answer").locator("p").first(), /^Do not rely on this yet.* stamp/);
  assert.equal(await today.getAttribute("class"), "notice warning");

  await field(page, "A stamp marks").selectOption("START");
  await press(page, "Update it");
  await hasText(answer, /^\d+ threads$/);
  assert.equal(await today.getAttribute("class"), "notice info");
});
