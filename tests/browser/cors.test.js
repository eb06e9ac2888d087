// The API from a page on another origin, as a real browser enforces it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { eventually, onEnd, openPage, startServer } from "./harness.js";

const POOL = { model: "JDK", corePoolSize: 1 };

async function otherOrigin(t) {
  const site = createServer((_, reply) =>
    reply
      .writeHead(200, { "Content-Type": "text/html" })
      .end("<!doctype html><title>Other</title>"),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  onEnd(t, () => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

/** What the page's script gets to see of a fetch. */
const fetchFrom = (page, url, init) =>
  page.evaluate(
    ([url, init]) =>
      fetch(url, init).then(
        async (reply) => ({
          status: reply.status,
          etag: reply.headers.get("ETag"),
          location: reply.headers.get("Location"),
          text: await reply.text(),
        }),
        () => "blocked",
      ),
    [url, init],
  );

/** Opens an EventSource, and returns a function that reads what it has heard. */
async function listenFrom(page, url) {
  await page.evaluate((url) => {
    const heard = (window.heard = []);
    const source = new EventSource(url);
    source.onmessage = ({ data }) => heard.push(JSON.parse(data).type);
    source.onerror = () => heard.push("error");
    source.addEventListener("version", ({ data }) => heard.push(`v${JSON.parse(data).version}`));
    source.addEventListener("deleted", () => {
      heard.push("deleted");
      source.close();
    });
  }, url);
  return () => page.evaluate(() => window.heard);
}

test("an allowed origin calls the API, guards a step and follows events", async (t) => {
  const origin = await otherOrigin(t);
  const env = {
    STEPPOOL_TOKEN: "full-0123456789abcdef",
    STEPPOOL_READ_TOKEN: "read-0123456789abcdef",
  };
  const server = await startServer(t, { args: ["--cors-origin", origin], env });
  const page = await openPage(t, origin, { expected: /status of (401|412)/ });
  const url = `${server.url}/executors/demo`;
  const call = (method, path, body, headers) =>
    fetchFrom(page, url + path, {
      method,
      body: JSON.stringify(body),
      headers: {
        Authorization: `Bearer ${env.STEPPOOL_TOKEN}`,
        "Content-Type": "application/json",
        ...headers,
      },
    });

  assert.equal((await fetchFrom(page, url)).status, 401);
  const created = await call("PUT", "", POOL);
  assert.equal(created.status, 201);
  assert.match(created.location, /executors\/demo$/);
  const heard = await listenFrom(page, `${url}/events?access_token=${env.STEPPOOL_READ_TOKEN}`);
  await eventually(heard, ["v0"]);

  const { etag } = await call("POST", "/tasks", { durationSteps: 1 });
  await eventually(heard, ["v0", "THREAD_ADDED", "STARTED", "v1"]);
  assert.equal((await call("GET", "", undefined, { "If-None-Match": etag })).status, 304);
  assert.equal((await call("POST", "/step", {}, { "If-Match": etag })).status, 200);
  const retried = await call("POST", "/step", {}, { "If-Match": etag });
  assert.deepEqual([retried.status, JSON.parse(retried.text).code], [412, "VERSION_MISMATCH"]);
  await eventually(async () => (await heard()).slice(4), ["COMPLETED", "v2"]);

  assert.equal((await call("PATCH", "", { keepAliveSteps: 5 })).status, 200);
  assert.equal((await call("DELETE", "")).status, 204);
  await eventually(async () => (await heard()).at(-1), "deleted");
});

for (const allowed of [[], ["--cors-origin", "http://127.0.0.1"]]) {
  test(`any other origin reads nothing and changes nothing [${allowed.join(" ")}]`, async (t) => {
    const server = await startServer(t, { args: allowed });
    await server.call("PUT", "/executors/demo", POOL);
    const before = await server.call("GET", "/executors");
    const page = await openPage(t, await otherOrigin(t), { expected: /CORS|Failed to load/ });
    const url = `${server.url}/executors/demo`;

    assert.equal(await fetchFrom(page, url), "blocked");
    assert.equal(await fetchFrom(page, url, { method: "DELETE" }), "blocked");
    await eventually(await listenFrom(page, `${url}/events`), ["error"]);

    // These need no preflight, so they do reach the server, which must refuse them itself.
    assert.equal(await fetchFrom(page, `${url}/step`, { method: "POST" }), "blocked");
    const blind = { method: "POST", mode: "no-cors", referrerPolicy: "no-referrer" };
    await fetchFrom(page, `${server.url}/executors`, { ...blind, body: JSON.stringify(POOL) });
    await page.setContent(
      `<form method="post" action="${url}/shutdown"><button>Go</button></form>`,
    );
    const [reply] = await Promise.all([
      page.waitForResponse(`${url}/shutdown`),
      page.click("button"),
    ]);
    assert.equal(reply.status(), 403);

    assert.deepEqual(await server.call("GET", "/executors"), before);
  });
}
