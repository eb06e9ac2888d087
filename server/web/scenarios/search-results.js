// The answers that propose a change: remedies, and tuned sizes.
/** @import { RemediesAnswer, TuneAnswer } from "./questions.js" */
/** @import { Actions, RemediesReply, Remedy } from "./types.js" */
/** @import { Verdict } from "./verdict.js" */

import { h } from "../shared/dom.js";
import { count, plural } from "../shared/format.js";
import { button, card, hasWarning, table } from "../shared/widgets.js";
import { flatten, valueText } from "./parts.js";
import {
  deployCard,
  figuresOf,
  verdictBadge,
  verdictCard,
  verdictOn,
  warningNotices,
  withDoubts,
} from "./verdict.js";

/** @param {Remedy} remedy */
const isLucky = ({ holdsOnOtherSeeds }) => holdsOnOtherSeeds === false;

/**
 * @param {Remedy} remedy
 * @returns {Verdict}
 */
function verdictOnRemedy(remedy) {
  if (!remedy.meetsObjective) return { title: "Helps, but still misses", tone: "warn" };
  return isLucky(remedy)
    ? { title: "Misses with other seeds", tone: "warn" }
    : verdictOn(remedy.run);
}

/**
 * @param {RemediesReply} reply
 * @returns {Verdict}
 */
function verdictOnRemedies({ run, remedies }) {
  if (run.meetsObjective && !hasWarning(run, "FAILURE_HIDDEN")) {
    return { ...verdictOn(run), title: "No cure is needed" };
  }
  const cures = remedies.filter((remedy) => remedy.meetsObjective && !isLucky(remedy));
  if (cures.length > 0)
    return { ...verdictOn(cures[0].run), title: `${plural(cures.length, "cure")} found` };
  return { title: "No sure cure found", tone: remedies.length > 0 ? "warn" : "bad" };
}

/** @type {(remedy: Remedy, reply: RemediesReply, isBest: boolean, actions: Actions) => HTMLElement} */
function remedyItem(remedy, reply, isBest, actions) {
  const { description, settings, deploy, run } = remedy;
  const [[, failed], , [p99Label, p99]] = figuresOf(run);
  const apply = () => actions.apply({ settings, deploy, isLucky: isLucky(remedy) });
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, description),
      h(
        "p",
        { class: "hint" },
        verdictBadge(withDoubts(verdictOnRemedy(remedy), reply)),
        ` ${failed} fail. ${p99Label}: ${p99}.`,
      ),
      warningNotices(run.warnings),
    ),
    button("Apply", apply, { class: isBest && "primary", "aria-label": `Apply: ${description}` }),
  );
}

/** @type {(answer: RemediesAnswer, actions: Actions) => (HTMLElement | false)[]} */
export function remediesResult({ reply }, actions) {
  const { remedies, tried } = reply;
  const list = h(
    "ol",
    { class: "remedies advice", "aria-label": "Remedies" },
    remedies.map((remedy, index) => remedyItem(remedy, reply, index === 0, actions)),
  );
  const failures = h(
    "details",
    {},
    h("summary", {}, `${count(tried.length)} that did not help`),
    h(
      "ul",
      { class: "assumptions" },
      tried.map(({ description, reason }) => h("li", {}, h("b", {}, description), ` ${reason}`)),
    ),
  );
  return [
    verdictCard(
      withDoubts(verdictOnRemedies(reply), reply),
      { ...reply, warnings: [] },
      null,
      remedies.length > 0 && list,
      warningNotices(reply.warnings, "As it stands: "),
    ),
    tried.length > 0 && card("Other changes tried", null, failures),
  ];
}

/** @type {(answer: TuneAnswer, actions: Actions) => (HTMLElement | false)[]} */
export function tuneResult({ reply, scenario }, actions) {
  const { settings, settingsIfSlower } = reply;
  if (!settings && !settingsIfSlower) {
    return [verdictCard({ title: "No sizes meet the objective", tone: "bad" }, reply, null)];
  }
  const now = flatten(scenario);
  const rows = Object.keys({ ...settings, ...settingsIfSlower }).map((path) => [
    path,
    valueText(now[path]),
    valueText(settings?.[path] ?? "none found"),
    h("b", {}, valueText(settingsIfSlower?.[path] ?? "none found")),
  ]);
  const sizes = table("Sizes", ["Setting", "Now", "The least", "To deploy"], rows);
  if (!settingsIfSlower) {
    return [verdictCard({ title: "No sizes leave headroom", tone: "warn" }, reply, null, sizes)];
  }
  const isByLuck = hasWarning(reply, "UNSTABLE_ANSWER");
  const deploy = isByLuck ? [] : reply.deploy;
  const apply = button(
    "Apply these sizes",
    () => actions.apply({ settings: settingsIfSlower, deploy, isLucky: isByLuck }),
    {
      class: "primary advice",
    },
  );
  /** @type {Verdict} */
  const verdict =
    isByLuck || hasWarning(reply, "FAILURE_HIDDEN")
      ? { title: "Sizes found, but they may not hold", tone: "warn" }
      : { title: "Sizes found, with headroom", tone: "good" };
  return [verdictCard(verdict, reply, apply, sizes), deployCard(deploy)];
}
