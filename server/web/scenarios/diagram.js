// The service as boxes and arrows, coloured by how full each part is.
/** @import { Part } from "./parts.js" */
/** @import { Run, Scenario, Step } from "./types.js" */
import { legend } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { approximate, count, percent, plural } from "../shared/format.js";
import { card, hint } from "../shared/widgets.js";
import { drawArrows } from "./arrows.js";
import { KINDS, partsOf, sum } from "./parts.js";

/** @typedef {{path: string, weight: number, node: HTMLElement}} Box the heaviest are shown */

const NO_POOL = "no pool";
const MAX_BOXES_IN_COLUMN = 5;
const BUSY = 0.7;
const FULL = 0.9;

/** @type {(steps: Step[]) => Step[]} */
const allSteps = (steps) => steps.flatMap((step) => [step, ...allSteps(step.steps ?? [])]);

/**
 * Who sends work to whom, by path.
 * @param {Scenario} scenario
 * @param {Run} run its settings may move a task to another pool
 * @returns {[from: string, to: string][]}
 */
function linksOf({ sources, tasks, cpus }, { settings }) {
  /** @param {string} task */
  function homeOf(task) {
    const pool = settings[`tasks.${task}.pool`] ?? tasks[task].pool;
    return pool ? `pools.${pool}` : NO_POOL;
  }
  /** @param {Step} step */
  function targetOf({ hold, call, submit, computeMillis, cpu = Object.keys(cpus ?? {})[0] }) {
    const task = call ?? submit;
    if (task) return [homeOf(task)];
    if (hold) return [`resources.${hold}`];
    return computeMillis === undefined ? [] : [`cpus.${cpu}`];
  }
  const links = [
    ...Object.entries(sources).map(([name, { task }]) => [`sources.${name}`, homeOf(task)]),
    ...Object.entries(tasks).flatMap(([name, { steps }]) =>
      allSteps(steps)
        .flatMap(targetOf)
        .map((target) => [homeOf(name), target]),
    ),
  ];
  return [...new Set(links.map((link) => JSON.stringify(link)))].map((link) => JSON.parse(link));
}

/**
 * How full a part is in the busiest tenth of the run. The mean would hide an incident.
 * @param {Part} part
 * @param {Run} run
 */
function busiest({ kind, name, utilization }, { series }) {
  const shares = (series?.[kind][name].utilization ?? []).map((share) => share ?? 0);
  const width = Math.ceil(shares.length / 10);
  const means = shares.map((_, start) => sum(shares.slice(start, start + width)) / width);
  return Math.max(utilization, ...means);
}

/** @param {number} share */
const wholePercent = (share) => `${Math.round(share * 100)}%`;

/** @type {(noun: string, name: string, tone: string, ...content: import("../shared/dom.js").Child[]) => HTMLElement} */
const box = (noun, name, tone, ...content) =>
  h(
    "li",
    { class: `part ${tone}`, "aria-label": `${noun} ${name}` },
    h("div", { class: "title" }, h("b", {}, name), h("small", {}, noun)),
    ...content,
  );

/** @type {(part: Part, run: Run) => Box} */
function partBox(part, run) {
  const { kind, name, path, utilization, capacity, largestQueueSize } = part;
  const peak = busiest(part, run);
  const limit = peak < BUSY && run.meetsObjective !== false ? "Fills first" : "Bottleneck";
  const gauge = h("div", { class: "gauge" });
  gauge.style.setProperty("--mean", wholePercent(utilization));
  gauge.style.setProperty("--peak", wholePercent(peak));
  const facts = [
    plural(capacity, KINDS[kind].unit),
    largestQueueSize && `queue up to ${count(largestQueueSize)}`,
  ];
  const tag = run.deadlock?.among.includes(path) ? "Deadlock" : path === run.bottleneck && limit;
  const node = box(
    KINDS[kind].noun,
    name,
    peak >= FULL ? "bad" : peak >= BUSY ? "warn" : "good",
    tag && h("span", { class: "tag" }, tag),
    gauge,
    h(
      "p",
      {},
      h("b", {}, wholePercent(utilization)),
      " busy",
      run.series && `, ${wholePercent(peak)} at peak`,
    ),
    h("small", {}, facts.filter(Boolean).join(", ")),
  );
  return { path, node, weight: tag ? Infinity : peak };
}

/** @type {(name: string, run: Run) => Box} */
function sourceBox(name, run) {
  const { requests, attempts, requestsPerSecond, failedFraction } = run.sources[name];
  const misses = run.misses?.some(({ source }) => source === name);
  const failing = failedFraction > 0 ? `${percent(failedFraction)} fail` : "none fail";
  const retrying = attempts > requests && `${approximate(attempts / requests)} attempts a request`;
  const node = box(
    "Source",
    name,
    "plain",
    h("p", {}, h("b", {}, approximate(requestsPerSecond)), ` a second, ${failing}`),
    retrying && h("small", {}, retrying),
    misses && h("small", { class: "missed" }, "misses its objective"),
  );
  return { path: `sources.${name}`, node, weight: misses ? Infinity : requestsPerSecond };
}

/** @param {Box[]} boxes */
function column(boxes) {
  const heaviest = [...boxes].sort((a, b) => b.weight - a.weight).slice(0, MAX_BOXES_IN_COLUMN);
  const left = boxes.length - heaviest.length;
  return h(
    "ul",
    {},
    boxes.filter((each) => heaviest.includes(each)).map(({ node }) => node),
    left > 0 && h("li", { class: "hint" }, `and ${count(left)} more`),
  );
}

/**
 * @param {string} title
 * @param {Scenario} scenario
 * @param {Run} run
 * @param {AbortSignal} signal
 */
export function diagramCard(title, scenario, run, signal) {
  const links = linksOf(scenario, run);
  const parts = partsOf(run).map((part) => partBox(part, run));
  const pools = parts.filter(({ path }) => path.startsWith("pools."));
  const limits = parts.filter((part) => !pools.includes(part));
  if (links.flat().includes(NO_POOL)) {
    const node = box("Threads", NO_POOL, "plain unlimited", h("small", {}, "one for each task"));
    pools.push({ path: NO_POOL, node, weight: FULL });
  }
  const sources = Object.keys(run.sources).map((name) => sourceBox(name, run));
  const columns = [sources, pools, limits].filter((boxes) => boxes.length > 0);
  const diagram = h("div", { class: "diagram" }, columns.map(column));
  const nodes = new Map(columns.flat().map(({ path, node }) => [path, node]));
  drawArrows(diagram, nodes, links, signal);
  return card(
    title,
    legend([
      ["swatch good", `Under ${percent(BUSY)}`],
      ["swatch warn", `Under ${percent(FULL)}`],
      ["swatch bad", "Full"],
    ]),
    diagram,
    run.series && hint("Colours go by the peak, which is the busiest tenth of the run."),
  );
}
