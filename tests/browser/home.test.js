// The first page, the API page, and the addresses between them.
import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { once } from "node:events";
import { test } from "node:test";
import {
  assertUsable,
  eventually,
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

const names = (page) => region(page, "Executors").getByRole("link");

test("an empty server invites, and the page loads nothing from elsewhere", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await page.getByText("No executors yet").waitFor();
  const origins = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => new URL(name).origin),
  );
  assert.deepEqual([...new Set(origins)], [server.url]);
  await assertUsable(page);
});

test("the first page says what steppool and a step are, and leads to scenarios", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await hasText(page.locator(".page-heading p"), /^steppool simulates .* A step is /);
  await page.getByRole("link", { name: "Run a scenario" }).click();
  await page.waitForURL(/#\/scenarios\?example=[\w-]+$/);
});

test("each example shows what its description says, and so does its cure", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  async function onShow(banner) {
    await page.locator(".example-banner").getByText(banner).waitFor();
    const path = `/executors/${await page.locator("h1").textContent()}`;
    const task = (id) => server.call("GET", `${path}/tasks/${id}`);
    return { ...(await server.call("GET", `${path}/state`)), task };
  }
  async function watch(title) {
    await page.getByRole("link", { name: "Executors" }).click();
    await page.getByRole("button", { name: title }).click();
    const surprise = await onShow(`${title}.`);
    await page.getByRole("button", { name: "Cure: " }).click();
    return [surprise, await onShow("Cured: ")];
  }
  const stat = (both, name) => both.map(({ stats }) => stats[name]);

  let both = await watch("The pool that never grows");
  assert.deepEqual(stat(both, "largestPoolSize"), [2, 8]);
  assert.equal((await both[1].task("t10")).endedAt, 10);
  both = await watch("Tomcat grows first");
  assert.deepEqual([...stat(both, "largestPoolSize"), both[0].stats.largestQueueSize], [8, 4, 2]);
  both = await watch("Zero means one");
  assert.deepEqual([...stat(both, "largestPoolSize"), both[1].stats.poolSize], [1, 5, 0]);
  assert.deepEqual(stat(await watch("The pool that never shrinks"), "poolSize"), [4, 1]);
  both = await watch("Last in, first served");
  const overtakes = async ({ task }) => (await task("t4")).startedAt < (await task("t3")).startedAt;
  assert.deepEqual(await Promise.all(both.map(overtakes)), [true, false]);
  both = await watch("The pool that waits for itself");
  assert.deepEqual([both[0].deadlock.kind, ...stat(both, "completed")], ["STARVATION", 0, 4]);
  both = await watch("shutdownNow only asks");
  assert.deepEqual(
    both.map(({ runState, step, stats }) => [runState, step, stats.interrupted, stats.drained]),
    [
      ["TERMINATED", 6, 1, 1],
      ["TERMINATED", 1, 2, 1],
    ],
  );
});

test("an example's banner goes once it is false, and a like name gets none", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  const banner = page.locator(".example-banner");
  await page.getByRole("button", { name: "The pool that never grows" }).click();
  await hasText(banner, /two do all the work/);
  const path = `/executors/${await page.locator("h1").textContent()}`;
  await server.call("PATCH", path, { corePoolSize: 8 });
  await page.keyboard.press("l");
  await hasText(banner, /has been changed since/);

  const { commands } = await server.call("GET", `${path}/commands`);
  await server.call("PUT", "/executors/never-grows-again", {
    model: "JDK",
    corePoolSize: 8,
    commands,
  });
  const checked = page.waitForResponse(/never-grows-again\/commands/);
  await page.goto(`${server.url}/#/executors/never-grows-again`);
  await (await checked).finished();
  await press(page, "Step");
  await hasText(page.locator(".clock"), "step 13 of 13");
  assert.equal(await banner.isVisible(), false);
});

test("one click replays an example up to the present, and changes nothing", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await page.getByRole("button", { name: "Last in, first served" }).click();
  await hasText(page.locator(".clock"), "step 8 of 8");
  await page.getByRole("button", { name: "Play" }).waitFor();
  const { executors } = await server.call("GET", "/executors");
  assert.deepEqual(
    executors.map(({ step, version }) => [step, version]),
    [[8, 5]],
  );
});

test("on a phone, an example's threads are on the first screen", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url, { viewport: { width: 375, height: 740 } });
  await page.getByRole("button", { name: "The pool that never grows" }).click();
  const thread = await page.locator(".thread").first().boundingBox();
  assert.ok(thread.y + thread.height < (await region(page, "Last action").boundingBox()).y);
});

test("the form points at a bad field, then creates the executor", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url, { expected: /status of 422/ });
  await field(page, "Model").selectOption("MANUAL");
  await fillIn(page, { Name: "mine", "Core threads": 5, "Thread names": "x, y z" });
  await press(page, "Create executor");
  await hasText(page.getByRole("alert"), /“Maximum threads”/);
  assert.equal(await field(page, "Maximum threads").getAttribute("aria-invalid"), "true");
  await assertUsable(page);

  await fillIn(page, { "Maximum threads": 6 });
  await press(page, "Create executor");
  await hasTexts(page.locator(".thread b"), ["x", "y", "z"]);
  await hasText(page.locator(".executor-heading p"), /^MANUAL · core 5 · max 6 · queue 8 /);
  await page.goBack();
  await hasTexts(names(page), ["mine"]);
});

test("the list follows other clients, pages and filters", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await page.getByText("No executors yet").waitFor();
  const ids = [..."abcdefghijkl"].map((letter) => `pool-${letter}`);
  for (const id of ids) await server.call("PUT", `/executors/${id}`, { corePoolSize: 1 });
  await hasTexts(names(page), ids.slice(0, 10));
  await assertUsable(page);
  await press(page, "Next executors");
  await hasTexts(names(page), ids.slice(10));
  await fillIn(page, { "Filter by name": "pool-c" });
  await hasTexts(names(page), ["pool-c"]);
  await fillIn(page, { "Filter by name": "<b>" });
  await page.getByText("No executor's name starts with “<b>”.").waitFor();
});

test("the list keeps its place, counts and deletes what matches, and cuts no name", async (t) => {
  const server = await startServer(t);
  const prefix = "integration-run-2024-11-05-OrderServiceRetryTest-";
  const ids = [..."abcdefghijkl"].map((letter) => prefix + letter);
  for (const id of [...ids, "other"])
    await server.call("PUT", `/executors/${id}`, { corePoolSize: 1 });
  const page = await openPage(t, server.url, { viewport: { width: 375, height: 740 } });
  await hasText(page.locator(".total"), "13 in all");
  await fillIn(page, { "Filter by name": "integ" });
  await hasText(page.locator(".total"), "12 found");
  await press(page, "Next executors");
  await hasTexts(names(page), ids.slice(10));
  assert.ok(
    await names(page)
      .last()
      .evaluate((link) => link.scrollWidth <= link.clientWidth),
  );
  await names(page).last().click();
  await page.getByRole("link", { name: "Executors" }).click();
  await hasTexts(names(page), ids.slice(10));
  await page.reload();
  await hasTexts(names(page), ids.slice(10));

  let question;
  page.once("dialog", (dialog) => {
    question = dialog.message();
    dialog.accept();
  });
  await press(page, "Delete these");
  await hasText(region(page, "Last action"), /12 executors deleted/);
  assert.match(question, /^Delete 12 executors /);
  const { executors } = await server.call("GET", "/executors");
  assert.deepEqual(
    executors.map(({ id }) => id),
    ["other"],
  );
});

test("the form offers an unbounded queue only to a model that has one", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  const queue = field(page, "Queue capacity");
  const offer = () => queue.evaluate((input) => [input.placeholder, input.validity.valid]);
  await queue.fill("");
  assert.deepEqual(await offer(), ["unbounded", true]);
  await field(page, "Model").selectOption("MANUAL");
  assert.deepEqual(await offer(), ["1 or more", false]);
});

test("the API page's lines run on a server with tokens, beside the README's demo", async (t) => {
  const token = "full-0123456789abcdef";
  const server = await startServer(t, { env: { STEPPOOL_TOKEN: token } });
  await server.call("PUT", "/executors/demo", { corePoolSize: 1 });
  const page = await openPage(t, `${server.url}/#/api`, { expected: /status of 401/ });
  await page.getByText("This server needs a token.").waitFor();
  runInShell(`STEPPOOL_TOKEN=${token}\n${await field(page, "first calls").textContent()}`);
  const { executors } = await server.call("GET", "/executors");
  assert.deepEqual(
    executors.map(({ step }) => step),
    [0, 3],
  );
});

test("the API page links to the description, and its lines run in a shell", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/#/api`);
  const href = await page.getByRole("link", { name: "openapi.yaml" }).evaluate((a) => a.href);
  assert.match(await (await fetch(href)).text(), /^openapi:/m);
  await assertUsable(page);
  runInShell(await field(page, "first calls").textContent());
  await page.getByRole("link", { name: "open first-" }).click();
  await hasText(page.locator(".clock"), "step 3 of 3");
  await eventually(() => page.title(), /^first-\w+ · steppool$/);
});

test("the dashboard works under a proxy's path prefix", async (t) => {
  const server = await startServer(t);
  const proxy = createServer((incoming, reply) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith("/pools/")) return reply.writeHead(404).end();
    const onward = request(server.url + url.slice("/pools".length), { method, headers }, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward).on("error", () => reply.destroy());
    reply.on("close", () => onward.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onEnd(t, () => proxy.close().closeAllConnections());
  const page = await openPage(t, `http://127.0.0.1:${proxy.address().port}/pools/`);
  await press(page, "Create executor");
  await press(page, "Submit task");
  await hasTexts(page.locator(".thread b"), ["worker-1"]);
  await hasText(field(page, "curl line"), /\/pools\/executors\//);
});
