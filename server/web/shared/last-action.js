// The bar that shows the outcome of the last action, and the curl line that does the same.
/** @import { Report } from "./types.js" */
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { button, codeBlock, iconButton } from "./widgets.js";

export function lastAction() {
  const status = h("p", { role: "status" });
  const line = h("div", { class: "line" });
  // Only a narrow screen has this button, and hides the line until it is pressed.
  const toggle = button(
    "curl",
    () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true")),
    { class: "quiet toggle", "aria-expanded": "false" },
  );
  const close = iconButton("close", "Close the result", () => (node.hidden = true));
  const node = h(
    "section",
    { "aria-label": "Last action", hidden: true },
    status,
    toggle,
    line,
    close,
  );

  /** @param {Report} report */
  function show({ label, outcome, curl, failed, refused }) {
    const tone = (failed && "failed") || (refused && "refused") || "done";
    const mark = /** @type {const} */ ({ failed: "error", refused: "warning", done: "check" });
    node.hidden = false;
    node.className = `last-action ${tone}`;
    fill(status, icon(mark[tone]), h("b", {}, label), h("span", {}, outcome));
    // Play repeats one line, whose button must last long enough to be pressed.
    if (line.textContent !== curl) fill(line, codeBlock("curl line", curl));
  }
  return { node, show };
}
