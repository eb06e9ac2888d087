// Chart.js, in the page's theme.
/** @import { ChartConfiguration } from "chart.js" */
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
