// A finished study: the answer first, then the evidence, then what to do with it.
/** @import { Study } from "./study.js" */
/** @import { Run, Workload } from "../shared/types.js" */
import { h } from "../shared/dom.js";
import { capacity, count, duration, percent, plural, approximate } from "../shared/format.js";
import { card, codeBlock, hint, notice, statistic, table } from "../shared/widgets.js";
import { DELAYS, LOSS, loadCard, sweepCard } from "./charts.js";
import { snippetsFor } from "./snippets.js";
import { unservedFraction } from "./study.js";

/** @type {[string, (run: Run) => string][]} */
const COMPARED = [
  ["Core threads", ({ pool }) => count(pool.corePoolSize)],
  ["Maximum threads", ({ pool }) => count(pool.maximumPoolSize)],
  ["Queue capacity", ({ pool }) => capacity(pool.queueCapacity)],
  ["p99 wait", (run) => duration(run.waitMillis.p99)],
  ["Mean wait", (run) => duration(run.waitMillis.mean)],
  ["p99 response", (run) => duration(run.responseMillis.p99)],
  ["Lost, or run by callers", (run) => percent(unservedFraction(run))],
  ["Most threads at once", (run) => count(run.largestPoolSize)],
  ["Longest queue", (run) => count(run.largestQueueSize)],
  ["Threads busy", (run) => percent(run.utilization)],
];

/** @param {Study} study */
const fallsBehind = ({ sizing }) =>
  sizing.warnings.some(({ code }) => code === "QUEUE_HIDES_OVERLOAD");

/** @param {Study} study */
function verdict(study) {
  const { threads, threadsIfSlower, reason } = study.sizing;
  const size = threadsIfSlower ?? threads;
  if (size === null) return [h("h2", {}, "Out of reach"), h("p", {}, reason)];
  const headline = h("h2", {}, h("b", {}, count(size)), size === 1 ? " thread" : " threads");
  if (fallsBehind(study)) {
    return [headline, notice("warning", "Do not deploy this size.", "It cannot keep up for long.")];
  }
  if (threads === null || threadsIfSlower === null) {
    return [headline, notice("warning", "This size has no headroom.", reason)];
  }
  const edge = `${plural(threads, "thread")} would just meet the objective`;
  const text =
    threadsIfSlower > threads
      ? `${edge}. With ${count(threadsIfSlower - threads)} more as headroom, it still holds`
      : "This size meets the objective, and it still does";
  return [headline, h("p", {}, `${text} when tasks take 25% longer.`)];
}

/** @param {Study["question"]["objective"]} limits */
function describeObjective(limits) {
  const parts = [...DELAYS, LOSS]
    .filter(({ objective }) => objective in limits)
    .map(
      ({ title, objective, format }) =>
        `${title.toLowerCase()} at most ${format(Number(limits[objective]))}`,
    );
  return `Objective: ${parts.join(", ")}.`;
}

/**
 * The search repeats the warnings of its run with no headroom, whose figures are not the answer's.
 * @param {Study} study
 */
function warningsOf({ sizing, proposed }) {
  const ofEdge = new Set(sizing.run?.warnings.map(({ detail }) => detail));
  const general = sizing.warnings.filter(({ detail }) => !ofEdge.has(detail));
  return [...general, ...(proposed?.warnings ?? [])];
}

/** @param {Study} study */
function answerCard(study) {
  const { proposed } = study;
  return h(
    "section",
    { class: "card answer", "aria-label": "Answer" },
    verdict(study),
    hint(describeObjective(study.question.objective)),
    proposed &&
      h(
        "dl",
        { class: "statistics" },
        statistic("p99 wait", duration(proposed.waitMillis.p99)),
        statistic("p99 response", duration(proposed.responseMillis.p99)),
        statistic("Tasks lost", percent(unservedFraction(proposed))),
        statistic("Threads busy", percent(proposed.utilization)),
      ),
    warningsOf(study).map(({ code, detail }) => notice("warning", code, detail)),
  );
}

/** @param {Study} study */
function comparisonCard({ today, proposed, sizing }) {
  const distinct = sizing.threads !== proposed?.pool.corePoolSize;
  const columns = Object.entries({
    Today: today,
    Proposed: proposed,
    "No headroom": distinct && sizing.run,
    "Just too few": sizing.oneFewer,
  }).flatMap(([name, run]) => (run ? [{ name, run }] : []));
  if (columns.length === 0) return null;
  let title = "Around the answer";
  if (today) title = proposed ? "Today and proposed" : "Today";
  const rows = COMPARED.map(([label, read]) => [
    label,
    ...columns.map(({ run }) => (run === proposed ? h("b", {}, read(run)) : read(run))),
  ]);
  return card(
    title,
    null,
    table("Comparison", ["Setting or result", ...columns.map(({ name }) => name)], rows),
    today?.warnings.map(({ code, detail }) => notice("warning", `Today: ${code}`, detail)),
  );
}

/** @param {Run} run */
const settingsCard = ({ pool }) =>
  card(
    "Settings to copy",
    null,
    snippetsFor(pool).flatMap(({ title, code }) => [h("h3", {}, title), codeBlock(title, code)]),
  );

/** @param {NonNullable<Workload["source"]>} source */
function describeSource(source) {
  const columns = [
    ["start", source.startColumn, source.timeUnit],
    ["end", source.endColumn, source.timeUnit],
    ["duration", source.durationColumn, source.durationUnit],
  ]
    .filter(([, column]) => column)
    .map(([role, column, unit]) => `${role} from “${column}”${unit ? ` (${unit})` : ""}`);
  const rows = ["filtered", "skipped", "failed"].map(
    (fate) => `${count(Number(source[`${fate}Rows`]))} ${fate}`,
  );
  const total = plural(Number(source.rows), "row");
  return `Read as ${source.format}: ${columns.join(", ")}. ${total}: ${rows.join(", ")}.`;
}

/** @param {Study} study */
function basisCard({ sizing, question, curl }) {
  const { workload, assumptions } = sizing;
  const scaled = question.loadFactor !== 1;
  const facts = [
    workload.source && describeSource(workload.source),
    scaled && `The answer is for ${question.loadFactor} times the traffic shown above.`,
    ...assumptions,
  ];
  return card(
    "What this rests on",
    null,
    h(
      "dl",
      { class: "statistics" },
      statistic("Tasks", count(workload.tasks)),
      statistic("Over", duration(workload.spanMillis)),
      statistic("At once, on average", approximate(workload.offeredLoad)),
      statistic("At once, at most", count(workload.peakConcurrency)),
    ),
    h(
      "ul",
      { class: "assumptions" },
      facts.map((fact) => fact && h("li", {}, fact)),
    ),
    hint("The same search, from a shell:"),
    codeBlock("curl line", curl),
  );
}

/**
 * @param {Study} study
 * @param {AbortSignal} signal ends the charts' lives
 */
export function sizingResult(study, signal) {
  const { proposed } = study;
  return h(
    "div",
    { class: "stack" },
    answerCard(study),
    proposed && sweepCard(study, signal),
    proposed?.series && loadCard(proposed.series, proposed.pool.corePoolSize, signal),
    comparisonCard(study),
    proposed && !fallsBehind(study) && settingsCard(proposed),
    basisCard(study),
  );
}
