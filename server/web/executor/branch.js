// Copies an executor's history into a new executor.
/** @import { Call } from "../shared/client.js" */
import { curlLine, request } from "../shared/client.js";

/**
 * A long history comes in pages: the first creates the copy, and the others are batches.
 * @param {Call} source reads the history's first page
 * @param {string} id the copy's
 * @param {string} spareId for the shell lines, since `id` is taken before anyone can paste them
 * @param {(curl: string) => void} onPage gets the shell line for each page that is read
 */
export async function copyHistory(source, id, spareId, onPage) {
  const path = `executors/${id}`;
  /** @type {(from: Call, method: string, route: string) => Promise<number | undefined>} */
  async function copyPage(from, method, route) {
    const { next, ...body } = (await request(from)).data;
    const isWhole = method === "PUT" && !next;
    const shown = isWhole
      ? { method: "POST", path: "executors" }
      : { method, path: `executors/${spareId}${route}` };
    onPage(`${curlLine(from)} | ${next ? "jq -c 'del(.next)' | " : ""}${curlLine(shown)} -d @-`);
    await request({ method, path: path + route, body });
    return next;
  }

  let after = await copyPage(source, "PUT", "");
  try {
    while (after) {
      const page = { ...source, query: { ...source.query, after } };
      after = await copyPage(page, "POST", "/commands");
    }
  } catch (error) {
    await request({ method: "DELETE", path }); // half a history would mislead
    throw error;
  }
}
