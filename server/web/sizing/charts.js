// The evidence for a size: wait and loss against pool size, and the load over time.
/** @import { Study } from "./study.js" */
/** @import { Format } from "../shared/charts.js" */
/** @import { Run, Series } from "../shared/types.js" */
import { color, legend, line, lineChart, timeUnitFor } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { count, duration, percent, plural, approximate } from "../shared/format.js";
import { card, hint, table } from "../shared/widgets.js";
import { SLOWER_FACTOR, unservedFraction } from "./study.js";

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {string} objective the name of its limit
 * @property {(run: Run) => number | null} read
 * @property {(value: number | null) => string} format
 */

/** @type {Measure[]} */
export const DELAYS = [
  {
    title: "p99 wait",
    objective: "p99WaitMillis",
    read: (r) => r.waitMillis.p99,
    format: duration,
  },
  {
    title: "p99 response",
    objective: "p99ResponseMillis",
    read: (r) => r.responseMillis.p99,
    format: duration,
  },
  {
    title: "Mean wait",
    objective: "meanWaitMillis",
    read: (r) => r.waitMillis.mean,
    format: duration,
  },
];
/** @type {Measure} */
export const LOSS = {
  title: "Tasks lost",
  objective: "lostFraction",
  read: unservedFraction,
  format: percent,
};

// An overloaded pool's waits would flatten the part of the curve that matters.
const CEILING_OVER_LIMIT = 4;

/** @type {[string, string]} */
const PROPOSED_KEY = ["dot", "Proposed"];

/**
 * @param {Study} study
 * @param {Measure} measure
 * @param {AbortSignal} signal
 */
function sweepChart({ sweep, question, proposed }, { title, objective, read, format }, signal) {
  const points = (/** @type {number} */ factor) =>
    sweep
      .filter((run) => run.durationFactor === factor)
      .map((run) => ({ x: run.pool.corePoolSize, y: read(run) }));
  const given = points(1);
  const limit = /** @type {number | undefined} */ (question.objective[objective]);
  const pointRadius = given.map(({ x }) => (x === proposed?.pool.corePoolSize ? 6 : 2));
  const lines = [
    line("As given", "accent", given, { pointRadius }),
    line("25% slower", "warn-line", points(SLOWER_FACTOR), { borderDash: [6, 4] }),
  ];
  if (limit !== undefined) {
    const level = given.map(({ x }) => ({ x, y: limit }));
    lines.push(line("Objective", "muted", level, { borderDash: [2, 3], borderWidth: 1.5 }));
  }
  const highest = Math.max(...sweep.map((run) => read(run) ?? 0));
  const ceiling = (limit ?? 0) * CEILING_OVER_LIMIT;
  const yMax = ceiling > 0 && highest > ceiling ? ceiling : undefined;
  const axes = { x: count, y: format, yMax, ySuggestedMax: highest === 0 ? 0.01 : undefined };
  return lineChart(`${title}, by threads`, lines, axes, signal);
}

/**
 * @param {Study} study
 * @param {AbortSignal} signal
 */
export function sweepCard(study, signal) {
  const limited = DELAYS.filter(({ objective }) => objective in study.question.objective);
  const measures = [...(limited.length > 0 ? limited : [DELAYS[0]]), LOSS];
  const rows = study.sweep.map((run) => [
    count(run.pool.corePoolSize),
    run.durationFactor === 1 ? "as given" : "25% slower",
    ...measures.map(({ read, format }) => format(read(run))),
  ]);
  return card(
    "Wait and loss against pool size",
    legend([
      ["solid", "As given"],
      ["dashed", "Tasks 25% slower"],
      ["dotted", "Objective"],
      ...(study.proposed ? [PROPOSED_KEY] : []),
    ]),
    h(
      "div",
      { class: "chart-grid" },
      measures.map((measure) => sweepChart(study, measure, signal)),
    ),
    h(
      "details",
      {},
      h("summary", {}, "As a table"),
      table("Sizes tried", ["Threads", "Tasks", ...measures.map(({ title }) => title)], rows),
    ),
  );
}

/**
 * @param {Series} series
 * @param {number} threads
 * @param {AbortSignal} signal
 */
export function loadCard(series, threads, signal) {
  const { bucketMillis, arrivals, losses, peakBusyThreads, peakQueue, maxWaitMillis } = series;
  const [unit, unitMillis] = timeUnitFor(bucketMillis * arrivals.length);
  const x = (/** @type {number} */ time) => `${approximate(time)} ${unit}`;
  const points = (/** @type {number[]} */ values) =>
    values.map((y, index) => ({ x: (index * bucketMillis) / unitMillis, y }));
  const rates = (/** @type {number[]} */ values) =>
    points(values.map((value) => (value * 1000) / bucketMillis));
  const area = { fill: true, borderWidth: 1.25, backgroundColor: () => color("accent-wash") };

  const traffic = [line("Arriving", "accent", rates(arrivals), area)];
  const lost = losses.some(Boolean);
  if (lost) traffic.push(line("Lost", "bad", rates(losses), { borderDash: [6, 4] }));
  /** @type {(title: string, values: number[], axes: {y: Format, whole?: boolean, ySuggestedMax?: number}) => HTMLElement} */
  const peaks = (title, values, axes) =>
    lineChart(title, [line("Peak", "accent", points(values), area)], { x, ...axes }, signal);

  return card(
    "Load over time",
    h("span", { class: "hint" }, `with ${plural(threads, "thread")}`),
    h(
      "div",
      { class: "chart-grid short" },
      lineChart(
        `Tasks a second${lost ? " and losses (dashed)" : ""}, averaged over ${duration(bucketMillis)}`,
        traffic,
        { x, y: approximate },
        signal,
      ),
      peaks("Most busy threads", peakBusyThreads, {
        y: count,
        whole: true,
        ySuggestedMax: threads,
      }),
      peaks("Longest queue", peakQueue, { y: count, whole: true }),
      peaks("Longest wait", maxWaitMillis, { y: duration }),
    ),
    hint(
      `Each point covers ${duration(bucketMillis)}, so a shorter burst is drawn lower than its ` +
        "true rate. The other three charts show each point's peak.",
    ),
  );
}
