// The bar that shows the outcome of the last action, and the curl line that does the same.
/** @import { Report } from "./types.js" */
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { codeBlock } from "./widgets.js";

export function lastAction() {
  const status = h("p", { role: "status" });
  const line = h("div");
  const node = h("section", { "aria-label": "Last action", hidden: true }, status, line);
  /** @param {Report} report */
  function show({ label, outcome, curl, failed }) {
    node.hidden = false;
    node.className = failed ? "last-action failed" : "last-action";
    fill(status, icon(failed ? "error" : "check"), h("b", {}, label), h("span", {}, outcome));
    // Play repeats one line, whose button must last long enough to be pressed.
    if (line.textContent !== curl) fill(line, codeBlock("curl line", curl));
  }
  return { node, show };
}
