// Copies an executor's history into a new executor.
/** @import { Call } from "../shared/client.js" */
import { curlLine, request } from "../shared/client.js";

/**
 * A long history comes in pages: the first creates the copy, and the others are batches.
 * @param {Call} source reads the history's first page
 * @param {string} path the copy's
 * @param {(curl: string) => void} onPage gets the shell line for each page that is read
 */
export async function copyHistory(source, path, onPage) {
  /** @type {(from: Call, to: Call) => Promise<number | undefined>} */
  async function copyPage(from, to) {
    const { next, ...body } = (await request(from)).data;
    onPage(`${curlLine(from)} | ${next ? "jq -c 'del(.next)' | " : ""}${curlLine(to)} -d @-`);
    await request({ ...to, body });
    return next;
  }

  let after = await copyPage(source, { method: "PUT", path });
  try {
    while (after) {
      const page = { ...source, query: { ...source.query, after } };
      after = await copyPage(page, { method: "POST", path: `${path}/commands` });
    }
  } catch (error) {
    await request({ method: "DELETE", path }); // half a history would mislead
    throw error;
  }
}
