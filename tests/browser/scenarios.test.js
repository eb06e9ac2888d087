// The scenarios page: its answers.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import {
  assertUsable,
  chartData,
  eventually,
  field,
  hasText,
  hasTexts,
  openPage,
  press,
  region,
  startServer,
} from "./harness.js";
import {
  SHOP,
  ask,
  dropFiles,
  group,
  openScenarios,
  openShop,
  part,
  setField,
  verdict,
  yamlOf,
} from "./scenarios-page.js";

const EXAMPLES = new URL("../../docs/scenarios/", import.meta.url);

const mean = (points) => points.reduce((sum, { y }) => sum + y, 0) / points.length;

/** The colour of a chart near its top, above these places on its x axis. */
const coloursAt = (page, name, places) =>
  page.getByRole("img", { name }).evaluate((canvas, places) => {
    const { ctx, scales, chartArea } = window.Chart.getChart(canvas);
    return places.map((x) =>
      ctx.getImageData(scales.x.getPixelForValue(x), chartArea.top + 3, 1, 1).data.join(),
    );
  }, places);
const BLANK = "0,0,0,0";

test("the page opens with the retry storm run, and two clicks cure it", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await page.locator("main a[href='#/scenarios']").click();
  await hasText(verdict(page), "Never recovers");
  const yaml = readFileSync(new URL("retry-storm.yaml", EXAMPLES));
  const reply = await fetch(`${server.url}/scenarios/run`, { method: "POST", body: yaml });
  const { summary, warnings } = await reply.json();
  const answer = region(page, "Answer");
  assert.equal((await answer.locator(".summary p").allTextContents()).join(" "), summary);
  for (const { detail } of warnings) assert.ok(await answer.getByText(detail).isVisible());

  await hasText(part(page, "Resource db").locator(".tag"), "Bottleneck");
  assert.equal(await page.locator(".diagram .tag").count(), 1);
  assert.equal(await part(page, "Resource db").getAttribute("class"), "part bad");
  assert.equal(await part(page, "CPU app").getAttribute("class"), "part good");
  await eventually(
    async () => (await page.locator(".curves").getAttribute("d"))?.match(/M/g).length,
    3,
  );

  const [succeeded, failed] = (await chartData(page, "Requests a second")).datasets;
  assert.ok(Math.abs(mean(succeeded.slice(0, 29)) - 100) < 5);
  assert.ok(Math.abs(mean(failed.slice(40)) - 100) < 5);
  const [before, during, after] = await coloursAt(page, "Requests a second", [27, 32, 37]);
  assert.deepEqual([before, during === BLANK, after], [BLANK, false, BLANK]);
  await assertUsable(page);

  await press(page, "Find a cure");
  await hasText(verdict(page), /^\d+ cures? found$/);
  await assertUsable(page);
  await page
    .getByRole("button", { name: /^Apply/ })
    .first()
    .click();
  await hasText(verdict(page), "Meets its objective");
  await hasTexts(page.locator(".compared .badge"), ["Never recovers", "Meets its objective"]);
  assert.ok(mean((await chartData(page, /, after$/)).datasets[1].slice(40)) < 1);
  assert.ok(mean((await chartData(page, /, before$/)).datasets[1].slice(40)) > 95);
  await assertUsable(page);

  await press(page, "Undo the change");
  await hasText(verdict(page), "Never recovers");
  assert.equal(await yamlOf(page).inputValue(), yaml.toString());
});

test("every example that ships has a link, and shows a fault and its place", async (t) => {
  const { page } = await openScenarios(t);
  const names = readdirSync(EXAMPLES).map((file) => file.replace(".yaml", ""));
  assert.equal(await page.locator(".chips a").count(), names.length);
  for (const name of names) {
    await page.locator(`.chips a[href$='=${name}']`).click();
    await eventually(
      () => yamlOf(page).inputValue(),
      readFileSync(new URL(`${name}.yaml`, EXAMPLES), "utf8"),
    );
    await hasText(verdict(page), /^(Misses|Never|Deadlocks)/);
    await hasText(page.locator(".part.bad .tag"), /^(Bottleneck|Deadlock)$/);
  }
});

test("where the time goes: three connections leave only the work", async (t) => {
  const { page } = await openShop(t);
  const uses = region(page, "Where the time goes").getByRole("listitem");
  await hasText(uses.first(), "Own work: 250 ms");
  await hasText(uses.last(), /^Waiting for resources\.db: /);
  await setField(page, "Resource db", "Permits", 3);
  await press(page, "Run");
  await hasText(verdict(page), "Meets its objective");
  await hasTexts(uses, ["Own work: 250 ms"]);
  await hasText(part(page, "Resource db"), /83% busy.*3 permits/);
  assert.equal(await part(page, "Resource db").getAttribute("class"), "part warn");
});

test("capacity is marked on the curve of response against load", async (t) => {
  const { page } = await openShop(t);
  await ask(page, "Capacity");
  await hasText(verdict(page), /^Up to (7\.9\d?|8|8\.0\d) requests a second$/); // 2 / 0.25 s
  const [p99, objective] = (await chartData(page, /^p99 of successes/)).datasets;
  assert.deepEqual(new Set(p99.filter(({ x }) => x < 0.75).map(({ y }) => y)), new Set([250]));
  assert.ok(p99.find(({ x }) => x === 1).y > 1000);
  assert.equal(objective[0].y, 300);
  const [below, above] = await coloursAt(page, /^Requests that fail/, [0.23, 0.93]);
  assert.deepEqual([below, above === BLANK], [BLANK, false]);
  await assertUsable(page);
});

test("a capacity says so when a lower load on its curve misses", async (t) => {
  const { page } = await openShop(t);
  await page.route(/scenarios\/run\?set=vary/, async (route) => {
    const response = await route.fetch({ postData: SHOP });
    const body = (await response.text()).replace('"meetsObjective":true', '"meetsObjective":false');
    await route.fulfill({ response, body });
  });
  await ask(page, "Capacity");
  await hasText(
    region(page, "Answer").locator(".notice").first(),
    /also missed at 0\.\d+× the traffic/,
  );
});

test("tuned sizes are applied with their headroom, and come with settings to deploy", async (t) => {
  const { page } = await openShop(t);
  await setField(page, "Objective", "p99 response (ms)", 320);
  await ask(page, "Tuning");
  const row = page.getByRole("row", { name: /^resources\.db\.size/ });
  await hasTexts(row.getByRole("cell"), ["2", "3", "4"]); // 2.5 are in use, or 3.125 if slower
  await press(page, "Apply these sizes");
  await hasText(verdict(page), /^Meets/);
  assert.equal(await field(group(page, "Resource db"), "Permits").inputValue(), "4");
  await hasText(page.locator(".snippet[open] pre").last(), /maximum-pool-size=4/);
  await press(page, "Keep the change");
  await region(page, "Before and after").waitFor({ state: "detached" });
  assert.match(await yamlOf(page).inputValue(), /db: \{size: 4\}/);
});

test("a remedy that misses with other seeds says so when applied, and in its link", async (t) => {
  const { page } = await openShop(t);
  await page.route("**/scenarios/remedies", async (route) => {
    const response = await route.fetch({ postData: SHOP });
    const body = (await response.text()).replace(
      /"holdsOnOtherSeeds":\w+/g,
      '"holdsOnOtherSeeds":false',
    );
    await route.fulfill({ response, body });
  });
  await press(page, "Find a cure");
  await hasText(verdict(page), "No sure cure found");
  await page
    .getByRole("button", { name: /^Apply/ })
    .first()
    .click();
  await hasText(verdict(page), "Meets its objective, but by luck");
  await eventually(() => page.url(), /lucky=true/);
  await page.reload();
  await hasText(verdict(page), "Meets its objective, but by luck");
});

test("with vary, each run has a row, and the one that is picked is drawn", async (t) => {
  const { page } = await openScenarios(t);
  await dropFiles(page, { "shop.yml": `${SHOP}vary: {resources.db.size: [2, 3, 4]}\n` });
  await hasText(verdict(page), "2 of 3 runs meet the objective");
  await hasText(part(page, "Resource db"), /2 permits/);
  await field(page, "Show run 3").check();
  await hasText(part(page, "Resource db"), /4 permits/);
  await assertUsable(page);

  await ask(page, "Remedies");
  await page
    .getByRole("button", { name: /^Apply/ })
    .first()
    .click();
  await hasTexts(page.locator(".compared .badge"), ["Misses its objective", "Meets its objective"]);
});

test("a long run shows progress, and Cancel ends its request", async (t) => {
  const { page } = await openShop(t);
  await setField(page, "Resource db", "Permits", 3);
  await setField(page, "Traffic", "Seconds to simulate", 1_000_000);
  await ask(page, "Tuning");
  await hasText(page.locator(".output [role=status]"), /^Searching/);
  assert.ok(await page.getByRole("progressbar").isVisible());
  const ended = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/tune"));
  await press(page, "Cancel");
  await ended;
  await hasText(page.locator(".output strong"), "Cancelled");
});

test("a lost server is reported, and the question can be asked again", async (t) => {
  const { server, page } = await openShop(t, { expected: /ERR_CONNECTION_REFUSED/ });
  await server.stop();
  await ask(page, "Capacity");
  await hasText(page.locator(".output"), /The server did not answer/);
  await startServer(t, { port: server.port });
  await press(page, "Try again");
  await hasText(verdict(page), /^Up to/);
});

test("a link is followed even if the page writes its address just after the click", async (t) => {
  const { page } = await openScenarios(t);
  await page.locator(".chips a[href$='=pool-locking']").evaluate(async (link) => {
    const { keepInAddress } = await import("/assets/shared/dom.js");
    link.click();
    keepInAddress({ example: "nested-tasks" }); // as its timer may, before hashchange
  });
  await eventually(() => yamlOf(page).inputValue(), /^# Pool locking/);
});
