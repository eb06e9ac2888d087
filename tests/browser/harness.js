// A real server and a real browser for each test, and the checks that every page must pass.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { chromium } from "playwright-core";

const PATIENCE_MILLIS = Number(process.env.PATIENCE_MILLIS ?? 60_000);

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM || execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

const cleanUps = new WeakMap();

/** As `t.after`, but last in, first out: a page that outlived its server would log the loss. */
export function onEnd(t, cleanUp) {
  if (!cleanUps.has(t)) {
    cleanUps.set(t, []);
    t.after(async () => {
      const failures = [];
      for (const each of cleanUps.get(t)) await each().catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    });
  }
  cleanUps.get(t).unshift(async () => cleanUp());
}

/** Starts the binary on a free port, and stops it when the test ends. */
export async function startServer(t, { args = [], env = {}, port = 0 } = {}) {
  const child = spawn(process.env.SERVER_BINARY ?? "build/steppool", ["--port", port, ...args], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exited = once(child, "close");
  const stop = () => {
    child.kill("SIGKILL");
    return exited;
  };
  onEnd(t, stop);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /^listening on (\S+)$/.exec(line)?.[1];
  assert.ok(url, `the server did not start: ${log}`);

  /** Acts as another client. */
  async function call(method, path, body) {
    const headers = env.STEPPOOL_TOKEN ? { Authorization: `Bearer ${env.STEPPOOL_TOKEN}` } : {};
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }
  return { url, port: new URL(url).port, call, stop, signal: (name) => child.kill(name) };
}

/**
 * Opens a page. The test fails on any exception or console error that `expected` does not match:
 * Chromium logs each failed request, even one that the page handles.
 */
export async function openPage(t, url, { expected, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE_MILLIS);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => {
    if (message.type() === "error" && !expected?.test(message.text())) errors.push(message.text());
  });
  const page = await context.newPage();
  onEnd(t, async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until what `read` returns equals `expected`, or matches it if that is a pattern. */
export async function eventually(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  const deadline = Date.now() + PATIENCE_MILLIS;
  for (;;) {
    const actual = await read();
    try {
      return check(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** Delays the page's requests to these URLs until the returned function is called. */
export async function holdBack(page, urls) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(urls, (route) => released.then(() => route.continue()));
  return release;
}

/** What a pasted line prints. */
export const runInShell = (line, cwd) =>
  execFileSync("sh", ["-c", line], { cwd, maxBuffer: Infinity });

export const hasText = (locator, expected) => eventually(() => locator.textContent(), expected);
export const hasTexts = (locator, expected) =>
  eventually(() => locator.allTextContents(), expected);

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(`${value}`);
}

/** Light on a desktop and dark on a phone: no serious axe finding, and nothing runs off the side. */
export async function assertUsable(page) {
  const original = page.viewportSize();
  await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of [
    ["dark", { width: 360, height: 740 }],
    ["light", original],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(viewport);
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    assert.deepEqual(findings, []);
    await eventually(
      () => page.evaluate(() => document.documentElement.scrollWidth),
      viewport.width,
    );
  }
}

/** The datasets of the chart whose accessible name matches, as Chart.js holds them. */
export const chartData = (page, name) =>
  page.getByRole("img", { name }).evaluate((canvas) => {
    const { labels, datasets } = window.Chart.getChart(canvas).data;
    return { labels, datasets: datasets.map(({ data }) => [...data]) };
  });

/** How far each thread on show has come with its task. */
export const progress = (page) =>
  page.locator(".thread progress").evaluateAll((bars) => bars.map((bar) => bar.value));
