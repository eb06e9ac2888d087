// The page among other clients, hidden tabs, restarts and tokens.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertUsable,
  enterToken,
  eventually,
  field,
  fillIn,
  hasText,
  hasTexts,
  openPage,
  press,
  region,
  startServer,
} from "./harness.js";

const POOL = { model: "JDK", corePoolSize: 1 };
const isStream = (request) => request.headers().accept === "text/event-stream";

async function watch(t, options) {
  const server = await startServer(t);
  await server.call("PUT", "/executors/demo", POOL);
  const page = await openPage(t, "about:blank", options);
  const streaming = page.waitForResponse((response) => isStream(response.request()));
  await page.goto(`${server.url}/#/executors/demo`);
  await streaming;
  return { server, page, clock: page.locator(".clock") };
}

// A headless browser never hides a tab by itself.
const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

test("another client's changes appear, down to an eventless step and a deletion", async (t) => {
  const { server, page, clock } = await watch(t);
  await server.call("POST", "/executors/demo/tasks", { taskId: "theirs", durationSteps: 9 });
  await hasTexts(page.locator(".thread code"), ["theirs"]);
  await server.call("POST", "/executors/demo/step", { steps: 2 });
  await page.getByText("7 left").waitFor();

  await press(page, "Back");
  await page.getByText("8 left").waitFor();
  await server.call("POST", "/executors/demo/step", { steps: 3 });
  await hasText(clock, "step 1 of 5");
  await press(page, "Now");
  await page.getByText("4 left").waitFor();

  await server.call("DELETE", "/executors/demo");
  await hasText(page.getByRole("alert"), /This executor is gone/);
  await assertUsable(page);
});

test("the page of a deleted executor cannot touch another that takes its id", async (t) => {
  const { server, page } = await watch(t, { expected: /status of 4/ });
  const commands = Array(2).fill({ op: "submitTask", durationSteps: 9999 });
  await server.call("POST", "/executors/demo/commands", { commands });
  await field(page, "Cancel task task-2").waitFor();
  await field(page, "Steps a second").selectOption("1");
  await press(page, "Play");
  await server.call("DELETE", "/executors/demo");
  await server.call("PUT", "/executors/demo", { ...POOL, commands: [...commands, ...commands] });
  await hasText(page.getByRole("alert"), /This executor is gone/);
  await hasText(page.locator(".play"), "Play");
  assert.equal(await field(page, "Cancel task task-2").isVisible(), false);
  assert.equal((await server.call("GET", "/executors/demo")).step, 0);
});

test("a refused stream is reported once, however often it is tried", async (t) => {
  const { page } = await watch(t, { expected: /status of 503/ });
  const json = { code: "BUSY", detail: "Too many streams." };
  let tries = 0;
  await page.route(/events\?after=\d+$/, (route) => {
    tries++;
    return route.fulfill({ status: 503, contentType: "application/problem+json", json });
  });
  await page.reload();
  const alert = await page.getByRole("alert").elementHandle();
  const before = tries;
  await eventually(() => tries > before, true);
  assert.ok(await alert.evaluate((node) => node.isConnected));
  await page.unrouteAll();
  await hasText(page.locator(".connection"), "Live");
});

test("leaving a view closes its stream and destroys its charts", async (t) => {
  const { page } = await watch(t);
  const charts = () => page.evaluate(() => Object.keys(window.Chart.instances).length);
  const goTo = (name) => page.getByRole("link", { name, exact: true }).click();
  await eventually(charts, 1);
  await Promise.all([page.waitForEvent("requestfailed", isStream), goTo("Sizing")]);
  await fillIn(page, { "For how many minutes": 1 });
  await press(page, "Find the size");
  await eventually(charts, 6);
  await goTo("API");
  await eventually(charts, 0);
});

test("a hidden tab drops its stream, and catches up when it is shown", async (t) => {
  const { server, page, clock } = await watch(t);
  const dropped = page.waitForEvent("requestfailed", isStream);
  await setHidden(page, true);
  await dropped;
  await server.call("POST", "/executors/demo/step", { steps: 7 });
  await setHidden(page, false);
  await hasText(clock, "step 7 of 7");
});

test("a step on a version that the user has not seen is refused", async (t) => {
  const { server, page, clock } = await watch(t, { expected: /status of 412/ });
  await setHidden(page, true);
  await server.call("POST", "/executors/demo/step", { steps: 7 });
  await press(page, "Step");
  await hasText(region(page, "Last action"), /Another client changed this executor first/);
  await hasText(clock, "step 7 of 7");
  await press(page, "Step");
  await hasText(clock, "step 8 of 8");
});

test("a lost server is reported, and its successor's executor is not mistaken for the old", async (t) => {
  const { server, page, clock } = await watch(t, { expected: /net::ERR_|status of 404/ });
  await server.call("POST", "/executors/demo/tasks", { taskId: "old", durationSteps: 9 });
  await server.call("POST", "/executors/demo/step", { steps: 5 });
  await hasText(clock, "step 5 of 5");
  await server.stop();
  await hasText(page.getByRole("alert"), /Disconnected/);
  await assertUsable(page);

  await setHidden(page, true); // or it might ask before the executor is back
  const successor = await startServer(t, { port: server.port });
  const commands = [{ op: "submitTask", taskId: "new", durationSteps: 9 }];
  await successor.call("PUT", "/executors/demo", { ...POOL, commands });
  await setHidden(page, false);
  await hasText(clock, "step 0 of 0");
  await hasText(region(page, "Events").locator("tbody tr").first(), /STARTEDworker-1new$/);
  await hasTexts(page.getByRole("alert"), []);
});

test("a server that stands still is reported, and clicks do not pile up for later", async (t) => {
  const { server, page, clock } = await watch(t, { expected: /net::ERR_/ });
  server.signal("SIGSTOP");
  await page.getByRole("button", { name: "Step", exact: true }).click({ clickCount: 4 });
  await hasText(page.locator(".connection"), "Disconnected");
  await hasText(region(page, "Last action"), /may have run.* after it was not sent/);
  assert.ok(await page.getByRole("button", { name: "Submit task" }).isDisabled());

  server.signal("SIGCONT");
  await hasText(page.locator(".connection"), "Live");
  await press(page, "Submit task");
  await hasTexts(page.locator(".thread code"), ["task-1"]);
  await hasText(clock, /^step [01] of [01]$/);
});

test("a read that fails while the stream stays open is tried again", async (t) => {
  const { server, page } = await watch(t, { expected: /status of 503/ });
  const json = { code: "BUSY", detail: "Too much to do." };
  await page.route("**/state?*", (route) =>
    route.fulfill({ status: 503, contentType: "application/problem+json", json }),
  );
  await server.call("POST", "/executors/demo/tasks", { taskId: "late", durationSteps: 9 });
  await hasText(page.getByRole("alert"), /out of date\. Too much to do/);
  await page.unrouteAll();
  await hasTexts(page.locator(".thread code"), ["late"]);
  await hasTexts(page.getByRole("alert"), []);
});

test("a missing executor and a wrong address each say so", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/#/executors/nobody`, { expected: /status of 404/ });
  await page.getByText("No such executor").waitFor();
  await assertUsable(page);
  await page.goto(`${server.url}/#/executors/..%2Fmetrics`);
  await page.getByText("No such page").waitFor();
});

test("a token is asked for, sent only in a header, and never shown", async (t) => {
  const [full, read] = ["full-0123456789abcdef", "read-0123456789abcdef"];
  const server = await startServer(t, { env: { STEPPOOL_TOKEN: full, STEPPOOL_READ_TOKEN: read } });
  await server.call("PUT", "/executors/demo", POOL);
  const page = await openPage(t, `${server.url}/#/executors/demo`, {
    expected: /status of 40[13]/,
  });
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));

  await page.getByRole("dialog").waitFor();
  await assertUsable(page);
  await press(page, "Cancel");
  await press(page, "Enter token");
  await enterToken(page, "wrong");
  await page.getByText("did not accept").waitFor();
  await enterToken(page, read);
  await page.getByText("This token can only read.").waitFor();
  for (const name of ["Step", "Submit task", "Branch", "Delete"]) {
    assert.ok(await page.getByRole("button", { name, exact: true }).isDisabled(), name);
  }
  await assertUsable(page);
  await server.call("POST", "/executors/demo/step", { steps: 2 });
  await hasText(page.locator(".clock"), "step 2 of 2");

  await press(page, "Switch token");
  await enterToken(page, full);
  await press(page, "Step");
  await hasText(page.locator(".clock"), "step 3 of 3");
  await hasText(field(page, "curl line"), /Bearer \$STEPPOOL_TOKEN/);
  assert.doesNotMatch([await page.content(), ...urls].join(), /0123456789abcdef/);
});

test("a page that was refused a token follows again once a command has got one", async (t) => {
  const { server, page, clock } = await watch(t, { expected: /net::ERR_|status of 401/ });
  const Token = "full-0123456789abcdef";
  await server.stop();
  const successor = await startServer(t, { port: server.port, env: { STEPPOOL_TOKEN: Token } });
  await successor.call("PUT", "/executors/demo", POOL);
  await press(page.getByRole("dialog"), "Cancel");
  await page.getByRole("button", { name: "Enter token" }).waitFor();
  await assertUsable(page);

  await press(page, "Submit task");
  await enterToken(page, Token);
  await hasTexts(page.locator(".thread b"), ["worker-1"]);
  await successor.call("POST", "/executors/demo/step", { steps: 2 });
  await hasText(clock, "step 2 of 2");
});
