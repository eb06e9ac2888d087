// Says what an example shows and offers its cure, but only on an executor that really ran it.
/** @import { Actions } from "./actions.js" */
import { needsFullToken } from "../shared/access.js";
import { request } from "../shared/client.js";
import { fill, h } from "../shared/dom.js";
import { exampleOf, watchExample } from "../shared/examples.js";
import { form } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { asProblem } from "../shared/problem.js";
import { notice } from "../shared/widgets.js";

/** @type {(expected: any, actual: any) => boolean} */
const matches = (expected, actual) =>
  typeof expected === "object"
    ? Object.keys(expected).every((key) => matches(expected[key], actual?.[key]))
    : expected === actual;

/** @param {Actions} actions */
export function exampleBanner({ session, context }) {
  const node = h("div", { class: "example-banner", hidden: true });
  const found = exampleOf(session.id);
  if (!found) return node;
  const { example, cured, body } = found;
  const version = body.commands.length;
  const story = h("div");
  const label = cured ? "See the surprise again" : `Cure: ${example.cure.label}`;
  const offer = form(
    () => watchExample(context, example, !cured),
    h("button", { class: cured ? undefined : "primary" }, icon("play"), label),
  );
  fill(node, story, needsFullToken(session.signal, offer));

  const asRun = cured
    ? notice("info", `Cured: ${example.cure.label}.`, example.cure.result)
    : notice("info", `${example.title}.`, example.description);
  const changed = notice("info", "", "This example has been changed since it was made.");
  let checked = false;

  session.onMoment(async ({ state }) => {
    const current = state.version > version ? changed : asRun;
    if (story.firstChild !== current) fill(story, current);
    if (checked || (session.present?.version ?? 0) < version) return;
    checked = true;
    try {
      const call = { path: `${session.path}/commands`, query: { atVersion: version } };
      node.hidden = !matches(body, (await request(call, session.signal)).data);
    } catch (error) {
      asProblem(error); // the session reports a lost connection
      checked = false;
    }
  });
  return node;
}
