// The scenarios page: its form, its YAML, drafts, links and tokens.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import {
  assertUsable,
  enterToken,
  eventually,
  field,
  hasText,
  hasTexts,
  holdBack,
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
  showTab,
  verdict,
  yamlOf,
} from "./scenarios-page.js";

const TOMCAT_LOG = fileURLToPath(new URL("../http/study/tomcat/healthy.log.gz", import.meta.url));
const REFUSED = { expected: /status of 4\d\d/ };

const hasYaml = (page, expected) => eventually(() => yamlOf(page).inputValue(), expected);
const permits = (page) => field(group(page, "Resource db"), "Permits");
const tab = (page, name) => page.locator(".masthead").getByRole("link", { name }).click();
const markedLines = (page, kind) =>
  page
    .locator(`.lines .${kind}`)
    .evaluateAll((lines) => lines.map((line) => [...line.parentNode.children].indexOf(line) + 1));

const scrape = (requests, uptime) => `# TYPE http_server_requests_seconds summary
http_server_requests_seconds_count{method="GET",status="200",uri="/<img src=x>"} ${requests}
http_server_requests_seconds_sum{method="GET",status="200",uri="/<img src=x>"} ${requests / 20}
process_uptime_seconds ${uptime}`;

test("the form and the YAML follow each other, and an edit marks the answer stale", async (t) => {
  const { page } = await openShop(t);
  const stale = page.locator(".stale-notice");
  await permits(page).fill("3");
  assert.ok(await stale.isVisible());
  assert.ok(await page.getByRole("button", { name: "Find a cure" }).isHidden());
  await setField(page, "Objective", "Failed (%)", 0.7);
  const edited = SHOP.replace("size: 2", "size: 3").replace("300}", "300, failedFraction: 0.007}");
  await hasYaml(page, edited);
  await press(page, "Update it");
  await hasText(verdict(page), "Meets its objective");
  assert.ok(await stale.isHidden());

  await showTab(page, "YAML");
  await yamlOf(page).fill(edited.replace("size: 3", "size: 1"));
  assert.ok(await stale.isVisible());
  await assertUsable(page);
  await showTab(page, "Settings");
  await eventually(() => permits(page).inputValue(), "1");
  await permits(page).fill("3");
  await permits(page).press("Enter");
  await hasText(verdict(page), "Meets its objective");
});

test("a slow reply overwrites nothing that was typed meanwhile", async (t) => {
  const { page } = await openShop(t);
  let release = await holdBack(page, /scenarios\/edit/);
  await setField(page, "Resource db", "Permits", 5);
  const retries = field(group(page, "Source web"), "Retries");
  await retries.fill("4");
  release();
  await hasYaml(page, /size: 5/);
  assert.equal(await retries.inputValue(), "4");

  release = await holdBack(page, /scenarios\/edit/);
  await showTab(page, "YAML");
  const pasted = SHOP.replace("size: 2", "size: 7");
  await yamlOf(page).fill(pasted);
  release();
  await yamlOf(page).press("Control+Enter");
  await hasText(part(page, "Resource db"), /7 permits/);
  assert.equal(await yamlOf(page).inputValue(), pasted);
});

test("a bad value is explained at its field, in the form's words, and changes nothing", async (t) => {
  const { page } = await openShop(t, REFUSED);
  const pool = group(page, "Pool http");
  const maximum = await setField(page, "Pool http", "Maximum threads", 2);
  await hasText(pool.getByRole("alert"), /^ “Maximum threads” must be at least “Core threads”\.$/);
  await press(page, "Run");
  await hasText(page.locator(".output strong"), "No answer yet");
  assert.ok(await maximum.evaluate((node) => node === document.activeElement && node.ariaInvalid));
  await hasYaml(page, SHOP);
  await setField(page, "Pool http", "Core threads", 1);
  await hasYaml(page, /corePoolSize: 1, maximumPoolSize: 2\} # as deployed/);
  await hasTexts(page.getByRole("alert"), []);

  await setField(page, "Resource db", "Permits", "1,000");
  await hasText(group(page, "Resource db").getByRole("alert"), /“Permits” must be .*"1,000"/);
  await setField(page, "Resource db", "Permits", 2);
  await setField(page, "Objective", "Failed (%)", 150);
  await hasText(page.getByRole("alert"), /“Failed \(%\)” must be a number from 0 to 100/);
  await assertUsable(page);
});

test("a search with no objective points at the objective's fields", async (t) => {
  const { page } = await openScenarios(t, REFUSED);
  await showTab(page, "YAML");
  await yamlOf(page).fill(SHOP.replace(/^objective.*/m, ""));
  await hasText(page.locator(".story"), "scenario.yaml");
  await showTab(page, "Settings");
  await ask(page, "Capacity");
  await hasText(group(page, "Objective").getByRole("alert"), /^ The objective is missing[^{]*$/);
  await setField(page, "Objective", "p99 response (ms)", 300);
  await ask(page, "Capacity");
  await hasText(verdict(page), /^Up to/);
});

test("a fault in the YAML is shown at its line, and the form waits for it", async (t) => {
  const { page } = await openShop(t, REFUSED);
  await showTab(page, "YAML");
  await yamlOf(page).fill(SHOP.replace("pool: http", "pool: <b>htp</b>"));
  await hasText(page.getByRole("alert"), /^Line 10: tasks.*<b>htp<\/b>/);
  assert.deepEqual(await markedLines(page, "faulty"), [10]);
  await showTab(page, "Settings");
  assert.ok(await permits(page).isDisabled());
  await press(page, "Show it.");
  const rest = await yamlOf(page).evaluate((area) => area.value.slice(area.selectionStart));
  assert.match(rest, /^ {4}pool: /);

  await yamlOf(page).fill(SHOP.replace("{size: 2}", "size: 2"));
  await hasText(page.getByRole("alert"), /^Line 7: .*not valid YAML/);
  await yamlOf(page).fill(SHOP);
  await hasTexts(page.getByRole("alert"), []);
  assert.deepEqual(await markedLines(page, "faulty"), []);
});

test("a log becomes a draft, whose guesses are marked until they are replaced", async (t) => {
  const { server, page } = await openScenarios(t, REFUSED);
  await showTab(page, "From a log");
  await field(page, "Connections").fill("20");
  await field(page, "Trace file").setInputFiles(TOMCAT_LOG);
  await page.getByRole("button", { name: "%{begin:...}t" }).click();
  await hasText(part(page, "Resource db"), /20 permits/);
  await hasText(region(page, "Answer"), /Some limits are unknown.* set “Cores”/);
  assert.equal(await page.locator(".notice", { hasText: "knows nothing of" }).count(), 1);

  const query = "durationUnit=us&stamp=START&connections=20";
  const body = readFileSync(TOMCAT_LOG);
  const reply = await fetch(`${server.url}/scenarios/draft?${query}`, { method: "POST", body });
  const { yaml, guesses } = await reply.json();
  assert.equal(await yamlOf(page).inputValue(), yaml);
  const marked = () =>
    page.locator(".field.guessed [name]").evaluateAll((all) => all.map(({ name }) => name));
  const inPool = guesses.filter(({ path }) => path.startsWith("pools."));
  assert.deepEqual(
    (await marked()).filter((path) => path.startsWith("pools.")).sort(),
    inPool.map(({ path }) => path).sort(),
  );
  for (const { why } of inPool)
    assert.ok(await group(page, "Pool http").getByText(why).isVisible());
  assert.ok((await marked()).includes("objective.p99ResponseMillis"));
  assert.ok(await page.getByText(`${guesses.length} values are guesses.`).isVisible());
  const line = yaml.split("\n").indexOf("    maximumPoolSize: 200") + 1;
  assert.ok((await markedLines(page, "guessed")).includes(line));
  await assertUsable(page);

  await setField(page, "Pool http", "Maximum threads", 50);
  await page.getByText(`${guesses.length - 1} values are guesses.`).waitFor();
  assert.ok(!(await marked()).includes("pools.http.maximumPoolSize"));

  await press(page, "Copy link");
  await eventually(() => page.getByText(/^Copied|^Copy the address/).count(), 1);
  await page.reload();
  await hasText(region(page, "Answer"), /knows nothing of/);
  assert.ok((await marked()).includes("pools.http.model"));
});

test("a verdict that cannot be relied on is not green", async (t) => {
  const { page } = await openScenarios(t);
  const scenario = (rate) => `seconds: 30
pools: {http: {corePoolSize: 10, queueCapacity: 500}}
tasks: {work: {pool: http, steps: [{waitMillis: 50}]}}
sources: {web: {task: work, arrivals: {distribution: EVEN, ratePerSecond: ${rate}}}}
objective: {failedFraction: 0.05}
`;
  for (const [yaml, title, tone] of [
    [scenario(220), "Meets its objective, but may hide a failure", "warn"],
    [scenario(20), "Meets its objective", "good"],
    [
      `${scenario(20)}warnings: {ONE_SCRAPE: <img src=x>}`,
      "Meets its objective, if the draft is right",
      "warn",
    ],
    [`${scenario(300)}warnings: {ONE_SCRAPE: <img src=x>}`, "Misses its objective", "bad"],
    [
      `${scenario(300)}warnings: {DOUBTFUL_TRACE: <img src=x>}`,
      "Misses its objective, if the draft is right",
      "warn",
    ],
  ]) {
    await dropFiles(page, { "a.yaml": yaml });
    await eventually(() => verdict(page).textContent(), title);
    assert.equal(await region(page, "Answer").getAttribute("class"), `card answer ${tone}`);
  }
  assert.equal(await page.locator(".notice", { hasText: "<img src=x>" }).count(), 1);
});

test("two dropped scrapes give their difference, and other pairs of files are refused", async (t) => {
  const { page } = await openScenarios(t);
  await dropFiles(page, { "a.txt": scrape(1000, 1000), "b.txt": scrape(4000, 1100) });
  await hasText(region(page, "This rests on a draft"), /\b30 requests a second/);
  assert.match(await yamlOf(page).inputValue(), /<img src=x>/);
  assert.equal(await page.locator("main img").count(), 0);

  await dropFiles(page, { "a.csv": "start_ms,duration_ms\n0,1", "b.txt": scrape(1, 1) });
  await hasText(page.getByRole("alert"), /Choose one trace, or one or two scrapes/);
  await page.goBack();
  await hasText(verdict(page), "Deadlocks");
});

test("a saved scenario opens as UTF-16 with Windows line ends, and downloads as edited", async (t) => {
  const { page } = await openScenarios(t);
  const buffer = Buffer.from(`\ufeff${SHOP.replaceAll("\n", "\r\n")}`, "utf16le");
  await showTab(page, "From a log");
  await field(page, "Trace file").setInputFiles({ name: "shop.yaml", mimeType: "", buffer });
  await hasText(verdict(page), "Misses its objective");
  await permits(page).fill("6");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(download.suggestedFilename(), "shop.yaml");
  assert.equal(readFileSync(await download.path(), "utf8"), SHOP.replace("size: 2", "size: 6"));
});

test("a link carries the scenario, the comparison and the question", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page } = await openScenarios(t, { permissions });
  await dropFiles(page, { "<b>shop.yaml": `# Größe & 100% + ✓\n${SHOP}` });
  await hasText(verdict(page), "Misses its objective");
  await press(page, "Find a cure");
  await page
    .getByRole("button", { name: /^Apply/ })
    .first()
    .click();
  await hasText(verdict(page), "Meets its objective");
  await ask(page, "Capacity");
  await hasText(verdict(page), /^Up to/);
  await press(page, "Copy link");
  await page.getByText("Copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const other = await openPage(t, link);
  await hasText(verdict(other), await verdict(page).textContent());
  assert.equal(await yamlOf(other).inputValue(), await yamlOf(page).inputValue());
  await hasText(other.locator(".story"), "<b>shop.yaml");
  await ask(other, "What happens");
  await hasTexts(other.locator(".compared .badge"), [
    "Misses its objective",
    "Meets its objective",
  ]);

  await other.goto(link.slice(0, -8));
  await hasText(other.locator(".output"), /This link is damaged, or was cut short/);
  await other.goto(link.replace(/\?.*/, "?example=../index"));
  await hasText(other.locator(".output"), /There is no example named "\.\.\/index"/);
});

test("the answer, and a value that was just typed, survive a change of tab", async (t) => {
  const { page } = await openShop(t);
  await ask(page, "Capacity");
  await hasText(verdict(page), /^Up to/);
  const release = await holdBack(page, /scenarios\/edit/);
  await permits(page).fill("9");
  await tab(page, "API");
  await hasText(page.locator("h1"), "API");
  assert.equal(await page.evaluate(() => Object.keys(window.Chart.instances).length), 0);
  release();
  await tab(page, "Scenarios");
  await hasText(verdict(page), /^Up to/);
  await hasYaml(page, SHOP.replace("size: 2", "size: 9"));
  assert.ok(await page.locator(".stale-notice").isVisible());
});

const TOKENS = {
  STEPPOOL_TOKEN: "full-0123456789abcdef",
  STEPPOOL_READ_TOKEN: "read-0123456789abcdef",
};

test("with no token or the read token, the YAML is shown, and the full token runs it", async (t) => {
  const server = await startServer(t, { env: TOKENS });
  const page = await openPage(t, `${server.url}/#/scenarios?example=nested-tasks`, REFUSED);
  await press(page.getByRole("dialog"), "Cancel");
  await hasText(page.locator(".output strong"), "Running a scenario needs the full token");
  assert.ok(await yamlOf(page).isVisible());
  await hasYaml(page, /^# Nested tasks/);
  await yamlOf(page).fill(SHOP);

  await press(page, "Enter token");
  await enterToken(page, TOKENS.STEPPOOL_READ_TOKEN);
  await page.getByText("This token can only read.").waitFor();
  assert.ok(await page.getByRole("button", { name: "Capacity" }).isDisabled());
  await assertUsable(page);
  await press(page, "Enter token");
  await enterToken(page, TOKENS.STEPPOOL_TOKEN);
  await hasText(verdict(page), "Misses its objective");
});

test("without the full token, the empty form says why, and fills once it is given", async (t) => {
  const server = await startServer(t, { env: TOKENS });
  const page = await openPage(t, `${server.url}/#/scenarios?example=nested-tasks`, REFUSED);
  const editor = region(page, "Scenario");
  const why = editor.getByText("The settings need the full token.");
  await press(page.getByRole("dialog"), "Cancel");
  await yamlOf(page).waitFor();
  await showTab(page, "Settings");
  await why.waitFor();

  await press(editor, "Enter token");
  await enterToken(page, TOKENS.STEPPOOL_READ_TOKEN);
  await page.getByText("This token can only read.").waitFor();
  await page.reload();
  await yamlOf(page).waitFor();
  await showTab(page, "Settings");
  await why.waitFor();
  assert.equal(await group(page, "Objective").count(), 0);
  await assertUsable(page);

  await press(editor, "Enter token");
  await enterToken(page, TOKENS.STEPPOOL_TOKEN);
  await group(page, "Objective").waitFor();
  await why.waitFor({ state: "hidden" });
  await hasText(verdict(page), "Deadlocks");
});
