// The service as boxes and arrows, coloured by how full each part is.
/** @import { Part } from "./parts.js" */
/** @import { Run, Scenario, Step } from "./types.js" */
import { legend } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { approximate, count, percent, plural } from "../shared/format.js";
import { card, hint } from "../shared/widgets.js";
import { KINDS, partsOf, sum } from "./parts.js";

/** @typedef {{path: string, weight: number, node: HTMLElement}} Box the heaviest are shown */
/** @typedef {{start: number, end: number, near: number, far: number}} Span along the flow, then across */

const NO_POOL = "no pool";
const MAX_BOXES_IN_COLUMN = 5;
const BUSY = 0.7;
const FULL = 0.9;
const ARROW_HEAD = 6;
const ARROW_GAP = 3;
const ARROW_LOOP = 26;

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

/** @type {(tag: string, className: string) => SVGElement} */
function svg(tag, className) {
  const node = /** @type {SVGElement} */ (
    document.createElementNS("http://www.w3.org/2000/svg", tag)
  );
  node.setAttribute("class", className);
  return node;
}

/**
 * The points of an arrow's curve and of its head, as [along, across].
 * @param {Span} from
 * @param {Span} to
 */
function arrow(from, to) {
  const at = (/** @type {Span} */ span, /** @type {number} */ share) =>
    span.near + (span.far - span.near) * share;
  // Within one column, an arrow leaves and returns on the same side.
  const isLoop = to.start < from.end;
  const [a, b] = isLoop ? [at(from, 0.15), at(to, 0.85)] : [at(from, 0.5), at(to, 0.5)];
  const tip = isLoop ? to.end + ARROW_GAP : to.start - ARROW_GAP;
  const bend = isLoop ? Math.max(from.end, to.end) + ARROW_LOOP : (from.end + tip) / 2;
  const back = tip + (isLoop ? ARROW_HEAD : -ARROW_HEAD);
  return {
    curve: [
      [from.end, a],
      [bend, a],
      [bend, b],
      [back, b],
    ],
    head: [
      [back, b - ARROW_HEAD * 0.7],
      [tip, b],
      [back, b + ARROW_HEAD * 0.7],
    ],
  };
}

/**
 * Keeps arrows drawn between those of the boxes that are on show. The style sheet lays them out in
 * columns or, on a phone, in rows.
 * @param {HTMLElement} frame
 * @param {Map<string, HTMLElement>} boxes
 * @param {[from: string, to: string][]} links
 * @param {AbortSignal} signal
 */
function drawArrows(frame, boxes, links, signal) {
  const [curves, heads] = [svg("path", "curves"), svg("path", "heads")];
  const layer = svg("svg", "arrows");
  layer.ariaHidden = "true";
  layer.append(curves, heads);
  frame.prepend(layer);

  function draw() {
    const flowsDown = getComputedStyle(frame).flexDirection === "column";
    const origin = frame.getBoundingClientRect();
    /** @param {HTMLElement} box */
    function spanOf(box) {
      const { left, top, width, height } = box.getBoundingClientRect();
      const [x, y] = [left - origin.left, top - origin.top];
      return flowsDown
        ? { start: y, end: y + height, near: x, far: x + width }
        : { start: x, end: x + width, near: y, far: y + height };
    }
    const text = (/** @type {number[][]} */ points) =>
      points.map(([along, across]) => (flowsDown ? `${across},${along}` : `${along},${across}`));
    const arrows = links.flatMap((link) => {
      const [from, to] = link.map((path) => boxes.get(path));
      return from?.isConnected && to?.isConnected ? arrow(spanOf(from), spanOf(to)) : [];
    });
    const paths = arrows
      .map(({ curve }) => text(curve))
      .map(([first, ...rest]) => `M${first}C${rest}`);
    curves.setAttribute("d", paths.join(""));
    heads.setAttribute("d", arrows.map(({ head }) => `M${text(head)}z`).join(""));
  }

  const observer = new ResizeObserver(draw);
  observer.observe(frame);
  signal.addEventListener("abort", () => observer.disconnect());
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
