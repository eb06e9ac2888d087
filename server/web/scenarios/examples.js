// The scenarios that the server ships.
import { readText } from "../shared/client.js";
import { h } from "../shared/dom.js";

/** Titles by file name. The view opens with the first. */
export const EXAMPLES = new Map([
  ["retry-storm", "Retry storm"],
  ["more-threads-than-connections", "Too few connections"],
  ["slow-neighbour", "Slow neighbour"],
  ["pool-locking", "Pool locking"],
  ["nested-tasks", "Nested tasks"],
  ["full-cpu", "Full CPU"],
  ["virtual-threads", "Virtual threads"],
  ["caller-runs", "Stalled producer"],
]);

/** @type {(name: string, signal: AbortSignal) => Promise<string>} */
export const readExample = (name, signal) => readText(`assets/examples/${name}.yaml`, signal);

/**
 * The first paragraph of the comment that a text starts with, less the title that opens it.
 * @param {string} yaml
 */
export const storyOf = (yaml) =>
  (/^(?:# .*\n)+/.exec(yaml)?.[0] ?? "")
    .replace(/^# /gm, "")
    .replaceAll("\n", " ")
    .replace(/^[^.]*\./, "")
    .trim();

/** Links, so that the browser's Back button returns to what an example has replaced. */
export function exampleLinks() {
  const links = [...EXAMPLES].map(([name, title]) =>
    h("a", { href: `#/scenarios?example=${name}`, "data-name": name }, title),
  );
  /** @param {string | undefined} current */
  function mark(current) {
    for (const link of links) link.ariaCurrent = String(link.dataset.name === current);
  }
  const label = h("span", { class: "hint" }, "Examples");
  return { node: h("nav", { class: "chips", "aria-label": "Examples" }, label, links), mark };
}
