// Pools, queues and histories that are too large to show or to send whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertUsable,
  chartData,
  eventually,
  field,
  fillIn,
  hasText,
  openPage,
  press,
  progress,
  region,
  runInShell,
  startServer,
} from "./harness.js";

/** Submits tasks of 4 steps, in batches of these lengths, to a pool of 1,000 threads. */
async function startBigPool(t, batches) {
  const server = await startServer(t);
  await server.call("PUT", "/executors/big", { model: "JDK", corePoolSize: 1000 });
  for (const length of batches) {
    const commands = Array(length).fill({ op: "submitTask", durationSteps: 4 });
    await server.call("POST", "/executors/big/commands", { commands });
  }
  return { server, url: `${server.url}/#/executors/big` };
}

test("1,000 threads and 100,000 queued tasks cost a bounded page and bounded replies", async (t) => {
  const { url } = await startBigPool(t, [1000, 50_000, 50_000]);
  const page = await openPage(t, url);
  await page.getByText("and 99,976 more").waitFor();
  await press(page, "Step");
  // These tasks started 100,000 events ago, long before the events that the page holds.
  await eventually(() => progress(page), Array(16).fill(0.25));
  await press(page, "Next threads");
  await hasText(page.locator(".thread b").first(), "worker-17");
  await press(page, "Next event");
  await page.getByText("and 98,976 more").waitFor();
  assert.equal((await chartData(page, /tasks of each thread/)).labels.length, 16);

  const { nodes, bytes } = await page.evaluate(() => ({
    nodes: document.querySelectorAll("*").length,
    bytes: performance.getEntriesByType("resource").reduce((sum, e) => sum + e.decodedBodySize, 0),
  }));
  assert.ok(nodes < 1500, `${nodes} nodes`);
  assert.ok(bytes < 3_000_000, `${bytes} bytes`);
  await assertUsable(page);
});

test("a history of several pages is branched whole, by the button and by its curl line", async (t) => {
  const { server, url } = await startBigPool(t, [1000, 50_000, 50_000]);
  await server.call("POST", "/executors/big/step", { steps: 9 });
  const page = await openPage(t, `${url}?step=5`, { expected: /status of 404/ });
  await press(page, "Branch");
  await hasText(page.locator("h1"), /^big-at-5-/);
  const copy = `/executors/${await page.locator("h1").textContent()}`;
  const { result } = await server.call("GET", "/executors/big/state?atStep=5");
  assert.deepEqual((await server.call("GET", `${copy}/state`)).result, result);

  const line = await field(page, "curl line").textContent();
  runInShell(line);
  const second = /\/executors\/big-at-5-\w+/.exec(line)[0];
  assert.notEqual(second, copy);
  assert.deepEqual((await server.call("GET", `${second}/state`)).result, result);
});

test("going back fetches only the events that are not at hand", async (t) => {
  const { server, url } = await startBigPool(t, [20_000]);
  await server.call("POST", "/executors/big/step", { steps: 4 });
  const page = await openPage(t, url);
  const newest = region(page, "Events").locator("tbody th").first();
  await hasText(newest, "23,000");
  const pages = [];
  page.on("request", (request) => pages.push(/events\?(.*limit.*)/.exec(request.url())?.[1] ?? []));
  await press(page, "Back");
  await hasText(newest, "21,000");
  await press(page, "Older events");
  await hasText(newest, "20,990");
  assert.deepEqual(pages.flat(), ["after=11000&limit=2000"]);
});

test("a flood of events from another client is not streamed to the page", async (t) => {
  const { server, url } = await startBigPool(t, [50_000]);
  const page = await openPage(t, "about:blank");
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  await Promise.all([page.waitForResponse(/events\?after=\d+$/), page.goto(url)]);
  let bytes = 0;
  network.on("Network.dataReceived", ({ dataLength }) => (bytes += dataLength));
  await server.call("POST", "/executors/big/step", { until: "IDLE" });
  await page.getByText("150,000 in all").waitFor();
  assert.ok(bytes < 3_000_000, `${bytes} bytes`);
});

test("a task's start that failed to load is asked for again", async (t) => {
  const { server, url } = await startBigPool(t, [20_000]);
  const page = await openPage(t, "about:blank", { expected: /net::ERR_FAILED/ });
  let failures = 0;
  page.on("requestfailed", () => failures++);
  await page.route("**/tasks/*", (route) => route.abort());
  await page.goto(url);
  await eventually(() => failures, 16);
  await page.unrouteAll();
  await server.call("POST", "/executors/big/step");
  await eventually(() => progress(page), Array(16).fill(0.25));
});

test("a reply that was cut short is not counted as if it were whole", async (t) => {
  const { url } = await startBigPool(t, [50_000, 50_000, 30_000]);
  const page = await openPage(t, url);
  await page.getByText("Run many steps").click();
  await fillIn(page, { "Steps at most": 520 });
  await press(page, "Run");
  await hasText(
    region(page, "Last action").getByRole("status"),
    / and more than one reply can list\.$/,
  );
});
