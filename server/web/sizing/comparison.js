// Today's pool and the sizes around the answer, side by side, with each missed limit marked.
/** @import { Study } from "./study.js" */
/** @import { Run } from "../shared/types.js" */
import { h } from "../shared/dom.js";
import { capacity, count, percent } from "../shared/format.js";
import { table } from "../shared/widgets.js";
import { DELAYS, LOSS } from "./charts.js";
import { isSaturated } from "./study.js";

/** @typedef {[label: string, cell: (run: Run) => string | HTMLElement]} Row */

/** @type {Row[]} */
const SETTINGS = [
  ["Core threads", ({ pool }) => count(pool.corePoolSize)],
  ["Maximum threads", ({ pool }) => count(pool.maximumPoolSize)],
  ["Queue capacity", ({ pool }) => capacity(pool.queueCapacity)],
];

/** @type {Row[]} */
const USE = [
  ["Most threads at once", (run) => count(run.largestPoolSize)],
  ["Longest queue", (run) => count(run.largestQueueSize)],
  ["Threads busy", (run) => percent(run.utilization)],
];

/** @param {string} text */
const missed = (text) => h("span", { class: "missed" }, `× ${text}`);

/**
 * @param {Study["question"]["objective"]} limits
 * @returns {Row[]}
 */
const measureRows = (limits) =>
  [...DELAYS, LOSS].map(({ title, objective, read, format }) => [
    title,
    (run) => {
      const text = format(read(run));
      return (read(run) ?? 0) > Number(limits[objective] ?? Infinity) ? missed(text) : text;
    },
  ]);

/** @param {Study} study */
export function comparisonTable({ today, proposed, sizing, question }) {
  const columns = Object.entries({
    Today: today?.run,
    Proposed: proposed,
    "No headroom": sizing.threads !== sizing.threadsToDeploy && sizing.run,
    "Just too few": sizing.oneFewer,
  }).flatMap(([name, run]) => (run ? [{ name, run }] : []));
  if (columns.length === 0) return null;
  const misses = (/** @type {Run} */ run) =>
    run === sizing.oneFewer || run.meetsObjective === false;
  // A full pool's recording hides its waits, so it can show a miss but never a success.
  const otherwise = isSaturated(sizing) ? "Not known" : "Met";
  /** @type {Row[]} */
  const rows = [
    ["Objective", (run) => (misses(run) ? missed("Missed") : otherwise)],
    ...SETTINGS,
    ...measureRows(question.objective),
    ...USE,
  ];
  return table(
    "Comparison",
    ["Setting or result", ...columns.map(({ name }) => name)],
    rows.map(([label, cell]) => [
      label,
      ...columns.map(({ run }) => (run === proposed ? h("b", {}, cell(run)) : cell(run))),
    ]),
  );
}
