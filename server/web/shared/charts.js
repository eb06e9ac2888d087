// Chart.js, in the page's theme.
/** @import { ChartConfiguration, ChartDataset, Plugin } from "chart.js" */
import { h } from "./dom.js";

/** @type {typeof import("chart.js").Chart} */
const Chart = Reflect.get(window, "Chart");

const theme = getComputedStyle(document.documentElement);

/** @type {Record<string, string>} kept, since asking the browser makes it recompute styles */
let palette = {};

/** @param {string} name a custom property of the style sheet, without its dashes */
export const color = (name) => (palette[name] ??= theme.getPropertyValue(`--${name}`).trim());

function applyTheme() {
  palette = {};
  Chart.defaults.color = color("muted");
  Chart.defaults.borderColor = color("line");
  Chart.defaults.font.family = theme.fontFamily;
  for (const chart of Object.values(Chart.instances)) chart.update();
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en";
Chart.defaults.plugins.legend.display = false;
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
applyTheme();

/** What all axes share. Colours are functions, so that they follow a change of theme. */
export const AXIS = {
  grid: { color: () => color("line"), drawBorder: false, drawTicks: false },
  ticks: { color: () => color("muted"), padding: 8, maxRotation: 0, maxTicksLimit: 7 },
};

/**
 * A chart that lives until the signal aborts.
 * @template {"bar" | "line"} Type
 * @template Point
 * @param {string} label for those who cannot see it
 * @param {ChartConfiguration<Type, Point[], string>} config
 * @param {AbortSignal} signal
 */
export function chartBox(label, config, signal) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  const node = h("div", { class: "chart" }, canvas);
  const chart = new Chart(canvas, config);
  signal.addEventListener("abort", () => chart.destroy());
  return { node, chart };
}

/** @param {[style: string, label: string][]} entries */
export const legend = (entries) =>
  h(
    "ul",
    { class: "legend" },
    entries.map(([style, label]) => h("li", {}, h("i", { class: style }), label)),
  );

/**
 * @typedef {{x: number, y: number | null}} Point
 * @typedef {ChartDataset<"line", Point[]>} Line
 * @typedef {(value: number) => string} Format
 */

/** @type {(label: string, hue: string, data: Point[], style?: Partial<Line>) => Line} */
export const line = (label, hue, data, style) => ({
  label,
  data,
  borderColor: () => color(hue),
  backgroundColor: () => color(hue),
  borderWidth: 2,
  pointRadius: 0,
  clip: { top: 2, right: 8, bottom: 8, left: 8 }, // room for a point on an axis
  ...style,
});

/**
 * @param {string} title
 * @param {Line[]} datasets
 * @param {{x: Format, y: Format, yMax?: number, ySuggestedMax?: number, whole?: boolean,
 *   xDecimals?: number, plugins?: Plugin<"line">[]}} axes
 * @param {AbortSignal} signal
 */
export function lineChart(title, datasets, axes, signal) {
  const { x, y, yMax, ySuggestedMax, whole, xDecimals = 0, plugins } = axes;
  const ticks = (/** @type {Format} */ format) => ({
    ...AXIS.ticks,
    callback: (/** @type {string | number} */ value) => format(Number(value)),
  });
  const { node } = chartBox(
    title,
    {
      type: "line",
      data: { datasets },
      plugins,
      options: {
        interaction: { mode: "nearest", axis: "x", intersect: false },
        scales: {
          x: {
            ...AXIS,
            type: "linear",
            min: datasets[0].data.at(0)?.x,
            max: datasets[0].data.at(-1)?.x,
            ticks: { ...ticks(x), precision: xDecimals, includeBounds: false },
          },
          y: {
            ...AXIS,
            min: 0,
            max: yMax,
            suggestedMax: ySuggestedMax,
            ticks: { ...ticks(y), maxTicksLimit: 5, precision: whole ? 0 : undefined },
          },
        },
        plugins: {
          tooltip: {
            callbacks: {
              title: ([item]) => x(item.parsed.x),
              label: ({ dataset, parsed }) => `${dataset.label}: ${y(parsed.y)}`,
            },
          },
        },
      },
    },
    signal,
  );
  return h("figure", {}, h("figcaption", {}, title), node);
}

/** @type {(spanMillis: number) => [name: string, millis: number]} */
export function timeUnitFor(spanMillis) {
  if (spanMillis > 4 * 3_600_000) return ["h", 3_600_000];
  if (spanMillis > 4 * 60_000) return ["min", 60_000];
  return spanMillis > 4000 ? ["s", 1000] : ["ms", 1];
}
