// Opens one executor's page, for the tests of that page.
import { openPage, region, startServer } from "./harness.js";

export const JDK = { model: "JDK", corePoolSize: 2 };
export const step = (steps) => ({ op: "step", steps });
export const submit = (taskId, durationSteps, more) => ({
  op: "submitTask",
  taskId,
  durationSteps,
  ...more,
});

export async function openExecutor(t, body, { query = "", ...options } = {}) {
  const server = await startServer(t);
  await server.call("PUT", "/executors/demo", body);
  const page = await openPage(t, `${server.url}/#/executors/demo${query}`, options);
  await region(page, "Threads").waitFor();
  return {
    server,
    page,
    clock: page.locator(".clock"),
    threads: page.locator(".thread b"),
    queue: page.locator(".queue code"),
    outcome: region(page, "Last action").getByRole("status").locator("span"),
    verdict: page.locator(".verdict strong"),
    summary: () => server.call("GET", "/executors/demo"),
  };
}
