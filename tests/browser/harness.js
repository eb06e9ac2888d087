// Chromium for each test, and the checks that every page must pass.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { PATIENCE_MILLIS, eventually, onEnd, pathOf } from "./support.js";

export { eventually, onEnd, runInShell, startServer } from "./support.js";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM || pathOf("chromium"),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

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

/** Delays the page's requests to these URLs until the returned function is called. */
export async function holdBack(page, urls) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(urls, (route) => released.then(() => route.continue()));
  return release;
}

export const hasText = (locator, expected) => eventually(() => locator.textContent(), expected);
export const hasTexts = (locator, expected) =>
  eventually(() => locator.allTextContents(), expected);

export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(`${value}`);
}

export async function enterToken(page, Token) {
  await fillIn(page.getByRole("dialog"), { Token });
  await press(page.getByRole("dialog"), "Continue");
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
