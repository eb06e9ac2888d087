// Opens the sizing page and gives it traces, for the tests of that page.
import { openPage, region, startServer } from "./harness.js";

// A task of 400 ms every 100 ms keeps exactly 4 threads busy, or 5 if it takes 25% longer.
export const steady = (row) =>
  Array.from({ length: 600 }, (_, index) => row(index * 100, 400)).join("\n");
export const STEADY_CSV = `start_ms,duration_ms\n${steady((start, length) => `${start},${length}`)}\n`;

export async function openSizing(t, options) {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/#/sizing`, options);
  return { server, page, answer: region(page, "Answer").getByRole("heading") };
}

export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}
