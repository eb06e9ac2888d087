// A lane for each thread, with a bar for each task.
/** @import { Chart, ChartConfiguration, ChartDataset } from "chart.js" */
/** @import { Span } from "./lanes.js" */
/** @import { Moment, Session } from "./session.js" */
import { AXIS, chartBox, color, legend } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { card, hint, pager } from "../shared/widgets.js";
import { lanesOf } from "./lanes.js";

/** @typedef {{x: [number, number], y: string, span: Span}} Bar */

const LANES_SHOWN = 16;
const LANE_PIXELS = 30;
const AXIS_PIXELS = 34;
const WIDTHS = [20, 50, 200, 1000, 10_000, 1_000_000];

/** @type {Record<Span["kind"], {fill: string, edge: string, text: string}>} front to back */
const STYLES = {
  running: { fill: "accent", edge: "surface", text: "on-accent" },
  interrupted: { fill: "bad-soft", edge: "bad", text: "bad" },
  failed: { fill: "bad-soft", edge: "bad", text: "bad" },
  completed: { fill: "done", edge: "surface", text: "text" },
  remaining: { fill: "surface", edge: "accent", text: "accent" },
  alive: { fill: "line-strong", edge: "line-strong", text: "text" },
};
const KINDS = /** @type {Span["kind"][]} */ (Object.keys(STYLES));

/** @type {(kind: Span["kind"]) => ChartDataset<"bar", Bar[]> & {grouped: boolean}} */
const dataset = (kind) => ({
  data: [],
  grouped: false,
  barThickness: kind === "alive" ? 2 : 22,
  // Getters follow the theme too, and unlike functions are not run once for each bar.
  get backgroundColor() {
    return color(STYLES[kind].fill);
  },
  get borderColor() {
    return color(STYLES[kind].edge);
  },
  borderWidth: kind === "alive" ? 0 : 1,
  borderRadius: 4,
  borderSkipped: false,
});

/**
 * Writes each task's id on its bar, where it fits.
 * @param {Chart<"bar", Bar[]>} chart
 */
function labelBars(chart) {
  const { ctx, chartArea } = chart;
  ctx.save();
  ctx.font = `600 11px ${getComputedStyle(chart.canvas).fontFamily}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  KINDS.forEach((kind, index) => {
    ctx.fillStyle = color(STYLES[kind].text);
    const elements = chart.getDatasetMeta(index).data;
    chart.data.datasets[index].data.forEach(({ span }, position) => {
      const { x, y, base } = /** @type {Record<string, number>} */ (
        elements[position].getProps(["x", "y", "base"])
      );
      const right = Math.min(x, chartArea.right);
      const fits = (/** @type {string} */ text) => ctx.measureText(text).width + 4 < right - base;
      const { taskId = "" } = span;
      const text = (STYLES[kind].edge === "bad" ? [`× ${taskId}`, "×"] : [taskId]).find(fits);
      if (text) ctx.fillText(text, (base + right) / 2, y + 0.5);
    });
  });
  ctx.restore();
}

/** @param {Span} span */
function describe({ kind, from, to, taskId }) {
  const start = from === -Infinity ? "earlier" : `step ${count(from)}`;
  return `${taskId ? `${taskId} ` : ""}${kind}: ${start} to step ${count(to)}`;
}

/**
 * @param {Session} session
 * @returns {ChartConfiguration<"bar", Bar[], string>}
 */
const config = (session) => ({
  type: "bar",
  data: { labels: [], datasets: KINDS.map(dataset) },
  options: {
    indexAxis: "y",
    onClick(_, elements, { data }) {
      const bars = elements.map(
        ({ datasetIndex, index }) => data.datasets[datasetIndex].data[index],
      );
      const taskId = /** @type {any[]} */ (bars).find(({ span }) => span.taskId)?.span.taskId;
      if (taskId) session.select(taskId);
    },
    scales: {
      x: {
        ...AXIS,
        ticks: { ...AXIS.ticks, includeBounds: false, maxTicksLimit: 12, autoSkipPadding: 16 },
      },
      y: {
        grid: { display: false, drawBorder: false },
        ticks: {
          color: () => color("text"),
          autoSkip: false,
          callback(index) {
            return this.getLabelForValue(Number(index)).replace(/^(.{7}).{2,}(.{7})$/, "$1…$2");
          },
        },
      },
    },
    plugins: {
      tooltip: { callbacks: { label: ({ raw }) => describe(/** @type {Bar} */ (raw).span) } },
    },
  },
  plugins: [
    { id: "taskLabels", afterDatasetsDraw: (chart) => labelBars(/** @type {any} */ (chart)) },
  ],
});

/**
 * The steps to draw: mostly behind the moment, and never before the events at hand.
 * @param {Moment} moment
 * @param {number} width
 */
function rangeOf({ state, events }, width) {
  const known = events[0]?.seq > 1 ? events[0].step : 0;
  const min = Math.max(known, state.step - width * 0.8);
  return { min, max: min + width };
}

/** @param {Session} session */
export function timeline(session) {
  const label = "The tasks of each thread over time. The event log holds the same facts as text.";
  const { node, chart } = chartBox(label, config(session), session.signal);
  const pages = pager("lanes", LANES_SHOWN, update);
  const options = WIDTHS.map((value) => h("option", { value }, `${count(value)} steps`));
  const zoom = h("select", { "aria-label": "Timeline width", onchange: update }, options);
  const none = hint("Each thread gets a lane here.");
  const key = legend([
    ["running", "Running"],
    ["remaining", "Still to run"],
    ["completed", "Completed"],
    ["interrupted", "× Failed or interrupted"],
    ["alive", "Idle"],
  ]);

  function update() {
    if (!session.moment) return;
    const { min, max } = rangeOf(session.moment, Number(zoom.value));
    const lanes = pages.slice(lanesOf(session.moment.state, session.moment.events, min));
    /** @type {Bar[]} */
    const bars = lanes.flatMap(({ name, spans }) =>
      spans
        .filter(({ from, to }) => to > Math.max(from, min))
        .map((span) => ({ x: [Math.max(span.from, min), span.to], y: name, span })),
    );
    none.hidden = lanes.length > 0;
    node.hidden = key.hidden = !none.hidden;
    node.style.height = `${lanes.length * LANE_PIXELS + AXIS_PIXELS}px`;
    chart.data.labels = lanes.map(({ name }) => name);
    KINDS.forEach((kind, index) => {
      chart.data.datasets[index].data = bars.filter(({ span }) => span.kind === kind);
    });
    const axis = chart.options.scales?.x ?? {};
    Object.assign(axis, { min, max });
    Object.assign(axis.ticks ?? {}, { stepSize: (max - min) / 10 });
    chart.update();
  }
  session.onMoment(update);
  return card("Timeline", [pages.node, zoom], node, key, none);
}
