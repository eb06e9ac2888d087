// The scenarios page: an answer that cannot be relied on is amber, and says why.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertUsable,
  chartData,
  eventually,
  hasText,
  hasTexts,
  press,
  region,
} from "./harness.js";
import { SHOP, ask, dropFiles, openScenarios, verdict, yamlOf } from "./scenarios-page.js";

// Steps that take 25% longer still meet this objective.
const TUNABLE = SHOP.replace("p99ResponseMillis: 300", "p99ResponseMillis: 320");

// So short a run of this seed meets few of the long waits.
const LUCKY = `seconds: 2
replications: 1
seed: 5
pools: {http: {corePoolSize: 20}}
resources: {db: {size: 2}}
tasks:
  order:
    pool: http
    steps:
      - {hold: db, steps: [{waitMillis: {distribution: LOGNORMAL, p50Millis: 10, p99Millis: 500}}]}
sources: {web: {task: order, arrivals: {distribution: POISSON, ratePerSecond: 50}}}
objective: {p99ResponseMillis: 400}
`;

// The run ends soon after the queue is full, so few requests have failed yet.
const FILLING = `seconds: 30
pools: {http: {corePoolSize: 10, queueCapacity: 500}}
tasks: {work: {pool: http, steps: [{waitMillis: 50}]}}
sources: {web: {task: work, arrivals: {distribution: EVEN, ratePerSecond: 220}}}
objective: {failedFraction: 0.05}
`;

// The pool grows only when its queue is full, so more traffic shortens the waits.
const GROWS_LATE = `seconds: 10
replications: 1
pools: {http: {corePoolSize: 10, maximumPoolSize: 40, queueCapacity: 150}}
tasks: {work: {pool: http, steps: [{waitMillis: 50}]}}
sources: {web: {task: work, arrivals: {distribution: EVEN, ratePerSecond: 500}}}
objective: {p99ResponseMillis: 400}
`;

const fromOneScrape = (yaml) => `warnings: {ONE_SCRAPE: Take another.}\n${yaml}`;
const notices = (page) => region(page, "Answer").locator(".notice");

async function askAbout(page, yaml, question) {
  await dropFiles(page, { "service.yaml": yaml });
  await eventually(() => yamlOf(page).inputValue(), yaml);
  await ask(page, question);
}

async function hasVerdict(page, title, tone) {
  await hasText(verdict(page), title);
  assert.equal(await region(page, "Answer").getAttribute("class"), `card answer ${tone}`);
}

test("tuned sizes are amber without headroom, by luck, or from a doubtful draft", async (t) => {
  const { page } = await openScenarios(t);
  await askAbout(page, TUNABLE, "Tuning");
  await hasVerdict(page, "Sizes found, with headroom", "good");

  await askAbout(page, SHOP, "Tuning");
  await hasVerdict(page, "No sizes leave headroom", "warn");
  assert.equal(await page.getByRole("button", { name: /^Apply/ }).count(), 0);

  await askAbout(page, LUCKY, "Tuning");
  await hasVerdict(page, "Sizes found, but they may not hold", "warn");
  await hasText(notices(page).first(), /miss the objective on other seeds/);

  await askAbout(page, fromOneScrape(TUNABLE), "Tuning");
  await hasVerdict(page, "Sizes found, with headroom, if the draft is right", "warn");
  await hasText(notices(page).first(), /There is only one scrape.*Take another/);
  await assertUsable(page);
});

test("remedies are amber from a doubtful draft", async (t) => {
  const { page } = await openScenarios(t);
  const badges = (tone) => page.getByRole("list", { name: "Remedies" }).locator(`.badge.${tone}`);
  await askAbout(page, SHOP, "Remedies");
  await hasVerdict(page, /^\d+ cures? found$/, "good");
  const cures = await badges("good").allTextContents();
  assert.ok(cures.length > 0);

  await askAbout(page, fromOneScrape(SHOP), "Remedies");
  await hasVerdict(page, /^\d+ cures? found, if the draft is right$/, "warn");
  await hasTexts(
    badges("warn").filter({ hasText: /^Meets/ }),
    cures.map((title) => `${title}, if the draft is right`),
  );
  await hasText(notices(page).filter({ hasText: "one scrape" }), /Take another/);
});

test("a service that hides a failure is not told that it needs no cure", async (t) => {
  const { page } = await openScenarios(t);
  await askAbout(page, FILLING, "Remedies");
  await hasVerdict(page, /^\d+ cures? found$/, "good");
  await hasText(notices(page).last(), /As it stands: A failure may be hidden/);
});

test("sizes that were tuned by luck are not offered to deploy, and stay amber", async (t) => {
  const { page } = await openScenarios(t);
  await askAbout(page, LUCKY, "Tuning");
  await hasVerdict(page, "Sizes found, but they may not hold", "warn");
  assert.equal(await region(page, "What to deploy").count(), 0);
  await press(page, "Apply these sizes");
  await hasVerdict(page, "Meets its objective, but by luck", "warn");
  assert.equal(await region(page, "What to deploy").count(), 0);
});

test("a miss below the capacity is told once when the server finds it too", async (t) => {
  const { page } = await openScenarios(t);
  await askAbout(page, GROWS_LATE, "Capacity");
  await hasVerdict(page, /^Up to /, "warn");
  const [p99] = (await chartData(page, /^p99 of successes/)).datasets;
  assert.ok(
    p99.some(({ x, y }) => x < 1 && y > 400),
    "the page's own curve has a miss",
  );
  const told = await notices(page).filter({ hasText: "missed at" }).allTextContents();
  assert.equal(told.length, 1);
  assert.match(told[0], /The answer may not hold.*below this capacity/);
});
