// Where to find the API's description, and a first example.
import { curlLine } from "../shared/client.js";
import { h } from "../shared/dom.js";
import { card, codeBlock, pageHeading } from "../shared/widgets.js";

const FIRST_CALLS = [
  { method: "PUT", path: "executors/demo", body: { model: "JDK", corePoolSize: 2 } },
  { method: "POST", path: "executors/demo/tasks", body: { durationSteps: 3 } },
  { method: "POST", path: "executors/demo/step", body: { until: "IDLE" } },
  { path: "executors/demo/state" },
];

export function apiView() {
  return h(
    "div",
    { class: "stack narrow" },
    pageHeading("API", "This dashboard uses only the public API, so your code can do all it does."),
    card(
      "Reference",
      h("a", { class: "button primary", href: "openapi.yaml" }, "openapi.yaml"),
      h(
        "p",
        {},
        "Every route, field and error, in OpenAPI. Open it in a viewer, or generate a client.",
      ),
    ),
    card(
      "Try it from a shell",
      null,
      h("p", {}, "Create a pool, give it a task, run it until it is idle, and read its state."),
      codeBlock("first calls", FIRST_CALLS.map(curlLine).join("\n")),
      h("p", {}, "Then ", h("a", { href: "#/executors/demo" }, "open demo"), " and rewind it."),
    ),
  );
}
