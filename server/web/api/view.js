// Where to find the API's description, and a first example.
/** @import { ViewContext } from "../shared/types.js" */
import { watchAccess } from "../shared/access.js";
import { curlLine, request } from "../shared/client.js";
import { fill, h } from "../shared/dom.js";
import { freshId } from "../shared/examples.js";
import { asProblem } from "../shared/problem.js";
import { usesTokens } from "../shared/token.js";
import { card, codeBlock, hint, pageHeading } from "../shared/widgets.js";

/** @param {string} path an executor's */
const firstCalls = (path) => [
  { method: "PUT", path, body: { model: "JDK", corePoolSize: 2 } },
  { method: "POST", path: `${path}/tasks`, body: { durationSteps: 3 } },
  { method: "POST", path: `${path}/step`, body: { until: "IDLE" } },
  { path: `${path}/state` },
];

/** @param {ViewContext} context */
export function apiView({ signal }) {
  const id = freshId("first");
  const lines = h("div", { class: "stack tight" });
  const draw = () =>
    fill(
      lines,
      usesTokens() && hint("This server needs a token. First set STEPPOOL_TOKEN to the full one."),
      codeBlock("first calls", firstCalls(`executors/${id}`).map(curlLine).join("\n")),
    );
  // Only a call that needs a token shows whether this server has any.
  request({ path: "access", asksForToken: false }, signal)
    .catch(asProblem)
    .then(() => watchAccess(draw, signal));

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
      lines,
      h("p", {}, "Then ", h("a", { href: `#/executors/${id}` }, `open ${id}`), " and rewind it."),
    ),
  );
}
