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

test("each example shows what its description says", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  const watch = async (title) => {
    await page.getByRole("link", { name: "Executors" }).click();
    await page.getByRole("button", { name: title }).click();
    await page.getByText(`${title}.`).waitFor();
    const path = `/executors/${await page.locator("h1").textContent()}`;
    const task = (id) => server.call("GET", `${path}/tasks/${id}`);
    return { ...(await server.call("GET", path)), task };
  };

  assert.equal((await watch("The pool that never grows")).stats.largestPoolSize, 2);
  const tomcat = await watch("Tomcat grows first");
  assert.deepEqual([tomcat.stats.largestPoolSize, tomcat.stats.largestQueueSize], [8, 2]);
  assert.equal((await watch("Zero means one")).stats.largestPoolSize, 1);
  const spiked = await watch("The pool that never shrinks");
  assert.deepEqual([spiked.step, spiked.stats.poolSize], [34, 4]);
  const { task } = await watch("Last in, first served");
  assert.equal((await task("t4")).endedAt, (await task("t2")).startedAt);
  const { runState, stats } = await watch("shutdownNow only asks");
  assert.deepEqual(
    [runState, stats.completed, stats.interrupted, stats.drained],
    ["TERMINATED", 1, 1, 1],
  );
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
