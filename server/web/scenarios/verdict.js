// What every answer starts and ends with: the verdict, the reasons, and what it rests on.
/** @import { Child } from "../shared/dom.js" */
/** @import { Snippet } from "../shared/types.js" */
/** @import { Actions, Reply, Run } from "./types.js" */
import { deployBlocks } from "../shared/deploy.js";
import { h } from "../shared/dom.js";
import { approximate, duration, percent } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import {
  button,
  card,
  codeBlock,
  hasWarning,
  hint,
  isUndermined,
  notice,
  warningTitle,
} from "../shared/widgets.js";
import { totalsOf } from "./parts.js";

/** @typedef {{title: string, tone: "good" | "warn" | "bad" | "plain"}} Verdict */

/** @type {Record<string, string>} where the usual title speaks of a trace or of one pool */
const TITLES = {
  OVERLOADED: "A part is overloaded.",
  SHORT_TRACE: "There are few requests.",
  UNSTABLE_ANSWER: "The answer may not hold.",
};

const ICONS = /** @type {const} */ ({
  good: "check",
  warn: "warning",
  bad: "error",
  plain: "info",
});

/**
 * @param {Run} run
 * @returns {Verdict}
 */
export function verdictOn(run) {
  const { deadlock, meetsObjective, recoverySeconds } = run;
  if (deadlock) return { title: "Deadlocks", tone: "bad" };
  if (meetsObjective) {
    const isLucky = hasWarning(run, "CAN_DEADLOCK");
    if (hasWarning(run, "FAILURE_HIDDEN")) {
      return { title: "Meets its objective, but may hide a failure", tone: "warn" };
    }
    if (isLucky) return { title: "Meets its objective, but can deadlock", tone: "warn" };
    return { title: "Meets its objective", tone: "good" };
  }
  if (recoverySeconds === null) return { title: "Never recovers", tone: "bad" };
  if (meetsObjective === false) return { title: "Misses its objective", tone: "bad" };
  return { title: "Has no objective to meet", tone: "plain" };
}

/**
 * A verdict is never green if a draft's warning undermines it. A miss stands if the real service can
 * only do worse, but a misread trace can err in either direction.
 * @type {(verdict: Verdict, reply: Reply) => Verdict}
 */
export const withDoubts = (verdict, reply) =>
  isUndermined(reply) && (verdict.tone !== "bad" || hasWarning(reply, "DOUBTFUL_TRACE"))
    ? { title: `${verdict.title}, if the draft is right`, tone: "warn" }
    : verdict;

/** @param {Verdict} verdict */
export const verdictBadge = ({ title, tone }) => h("span", { class: `badge ${tone}` }, title);

/**
 * A run's main figures, as labels and values.
 * @param {Run} run
 */
export function figuresOf(run) {
  const { goodputPerSecond, failedFraction, p99 } = totalsOf(run);

  return [
    ["Requests that fail", percent(failedFraction)],
    ["Successes a second", approximate(goodputPerSecond)],
    [Object.keys(run.sources).length > 1 ? "Slowest p99" : "p99 of successes", duration(p99)],
    ["Wasted work", percent(run.wastedFraction)],
  ];
}

/** @type {(warnings: Reply["warnings"], prefix?: string) => HTMLElement[]} */
export const warningNotices = (warnings, prefix = "") =>
  warnings.map(({ code, detail }) =>
    notice("warning", prefix + (TITLES[code] ?? warningTitle(code)), detail),
  );

/** @param {Actions} actions */
export const cureButton = (actions) =>
  button("Find a cure", () => actions.ask("remedies"), { class: "primary advice" });

/**
 * Every part that changes has a snippet open, so that nobody deploys half of the answer.
 * @param {Snippet[]} snippets whose titles start with a part's name
 */
export function deployCard(snippets) {
  const partOf = (/** @type {Snippet} */ { title }) => title.split(":")[0];
  const blocks = [...new Set(snippets.map(partOf))].flatMap((part) =>
    deployBlocks(snippets.filter((snippet) => partOf(snippet) === part)),
  );
  const node = card("What to deploy", null, blocks);
  node.classList.add("advice");
  return snippets.length > 0 && node;
}

/**
 * The server's summary has the verdict first, then why, then what to change.
 * @param {Verdict} verdict
 * @param {Reply} reply
 * @param {Child} action the next thing to do
 * @param {...(Child | Child[])} content
 */
export function verdictCard(verdict, reply, action, ...content) {
  const { title, tone } = withDoubts(verdict, reply);
  const { summary, warnings } = reply;
  const [first, ...rest] = summary.split(/(?<=\.) (?=[A-Z])/);
  return h(
    "section",
    { class: `card answer ${tone}`, "aria-label": "Answer" },
    h("header", {}, h("h2", {}, icon(ICONS[tone]), title), action),
    h(
      "div",
      { class: "summary" },
      h("p", {}, first),
      rest.length > 0 && h("p", {}, rest.join(" ")),
    ),
    ...content,
    warnings.length > 0 && h("div", { class: "warnings" }, warningNotices(warnings)),
  );
}

/** @param {{reply: Reply, curl: string}} answer */
export const basisCard = ({ reply, curl }) =>
  card(
    "What this rests on",
    null,
    h(
      "ul",
      { class: "assumptions" },
      reply.assumptions.map((text) => h("li", {}, text)),
    ),
    hint("The same question from a shell, with the YAML saved as scenario.yaml:"),
    codeBlock("curl line", curl),
  );
