// The main paths, in Firefox. Puppeteer drives it, since Playwright needs a build of its own.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { PATIENCE_MILLIS, eventually, onEnd, pathOf, startServer } from "./support.js";

const TOMCAT_LOG = fileURLToPath(new URL("../http/study/tomcat/healthy.log.gz", import.meta.url));

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX || pathOf("firefox-esr"),
  defaultViewport: { width: 1280, height: 900 },
  timeout: PATIENCE_MILLIS,
});
after(() => browser.close());

/** Opens a page. The test fails on any exception. */
async function open(t, url) {
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(PATIENCE_MILLIS);
  page.on("pageerror", (error) => errors.push(error.message));
  onEnd(t, async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  const texts = (selector) => page.$$eval(selector, (nodes) => nodes.map((n) => n.textContent));
  return {
    page,
    press: (text) =>
      page.locator(`::-p-xpath(//*[self::button or self::a][contains(., "${text}")])`).click(),
    shows: (selector, expected) => eventually(async () => (await texts(selector)).join(), expected),
  };
}

async function fitsAPhone(page) {
  await page.setViewport({ width: 360, height: 740 });
  const overflow = () =>
    document.documentElement.scrollWidth - document.documentElement.clientWidth;
  await eventually(() => page.evaluate(overflow), 0);
}

test("Firefox: a surprise replays, and so does its cure", async (t) => {
  const server = await startServer(t);
  const { page, press, shows } = await open(t, server.url);
  await press("The pool that waits for itself");
  await shows(".clock", "step 4 of 4");
  await shows(".verdict strong", "The pool is deadlocked.");
  await press("Cure: ");
  await shows(".verdict strong", "The pool is idle.");
  await fitsAPhone(page);
});

test("Firefox: with a token, an executor is made, stepped, followed and branched", async (t) => {
  const token = "full-0123456789abcdef";
  const server = await startServer(t, { env: { STEPPOOL_TOKEN: token } });
  const { page, press, shows } = await open(t, server.url);
  await page.locator("[name=token]").fill(token);
  await press("Continue");
  await page.locator("[name=id]").fill("demo");
  await press("Create executor");
  await press("Submit task");
  await shows(".thread code", "task-1");
  await page.keyboard.press("ArrowRight");
  await shows(".clock", "step 1 of 1");
  await server.call("POST", "/executors/demo/step", { steps: 9 });
  await shows(".clock", "step 10 of 10");
  await page.keyboard.press("ArrowLeft");
  await press("Branch");
  await shows("h1", /^demo-at-9-/);
  await shows(".clock", "step 9 of 9");
});

test("Firefox: described traffic and an access log are sized", async (t) => {
  const server = await startServer(t);
  const { page, press, shows } = await open(t, `${server.url}/#/sizing?minutes=1`);
  await press("Find the size");
  await shows(".answer h2", /^\d+ threads$/);
  assert.equal(await page.evaluate(() => Object.keys(window.Chart.instances).length), 6);

  await page.click("[name=traffic][value=trace]");
  await (await page.$("[type=file]")).uploadFile(TOMCAT_LOG);
  await press("Find the size");
  await press("%{begin:...}t");
  await shows(".snippet[open] pre", /^server\.tomcat\.threads\./);
  await press("API");
  await shows("h1", "API");
  await press("Sizing");
  await shows(".drop-zone b", "healthy.log.gz");
  await fitsAPhone(page);
});

test("Firefox: a scenario is edited and cured, and its link opens the comparison", async (t) => {
  const server = await startServer(t);
  const { page, press, shows } = await open(t, `${server.url}/#/scenarios?example=nested-tasks`);
  await shows(".diagram .tag", "Deadlock");
  await page.locator("[name=seconds]").fill("20");
  await press("Update it");
  await shows(".stale", "");
  await press("Find a cure");
  await press("Apply");
  await shows(".compared .badge", /^Deadlocks,Meets/);
  await eventually(() => page.evaluate(() => location.hash), /before=.*yaml=/);
  await page.reload();
  await shows(".compared .badge", /^Deadlocks,Meets/);
  assert.match(await page.$eval("textarea", (area) => area.value), /^seconds: 20$/m);
  await fitsAPhone(page);
});
