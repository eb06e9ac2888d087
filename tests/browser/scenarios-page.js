// Opens the scenarios page, for the tests of that page.
import { field, hasText, openPage, region, startServer } from "./harness.js";

// Ten requests a second, of 250 ms each, need 2.5 of the 2 connections. Nothing in it is random.
export const SHOP = `# The shop.
seconds: 20
replications: 1
pools:
  http: {corePoolSize: 4, maximumPoolSize: 8} # as deployed
resources:
  db: {size: 2}
tasks:
  order:
    pool: http
    steps:
      - {hold: db, steps: [{waitMillis: 250}]}
sources:
  web:
    task: order
    arrivals: {distribution: EVEN, ratePerSecond: 10}
objective: {p99ResponseMillis: 300}
`;

export const verdict = (page) => region(page, "Answer").getByRole("heading");
export const yamlOf = (page) => field(page, "Scenario in YAML");
export const group = (page, name) => page.getByRole("group", { name, exact: true });
export const part = (page, name) => page.getByRole("listitem", { name, exact: true });
export const ask = (page, name) => page.locator(".question-bar").getByText(name).click();
export const showTab = (page, name) => page.getByRole("radio", { name, exact: true }).check();

/** Drops files, given as texts by name. */
export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}

/** Opens the quickest example, which a test then replaces. */
export async function openScenarios(t, options) {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/#/scenarios?example=nested-tasks`, options);
  await hasText(verdict(page), "Deadlocks");
  return { server, page };
}

export async function openShop(t, options) {
  const opened = await openScenarios(t, options);
  await dropFiles(opened.page, { "shop.yaml": SHOP });
  await hasText(verdict(opened.page), "Misses its objective");
  return opened;
}

/** Types a value, and leaves the field. */
export async function setField(page, groupName, label, value) {
  const control = field(group(page, groupName), label);
  await control.fill(`${value}`);
  await control.blur();
  return control;
}
