// A run over time, with its incidents shaded.
/** @import { Plugin } from "chart.js" */
/** @import { Format, Line } from "../shared/charts.js" */
/** @import { Incident, Run, Scenario, Series } from "./types.js" */
import { color, legend, line, lineChart, timeUnitFor } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { approximate, count, duration, percent } from "../shared/format.js";
import { card, hint } from "../shared/widgets.js";
import { flatten, partsOf, sum, totalsOf } from "./parts.js";

const MAX_PARTS = 6;
const OUTCOMES = "Requests a second";
const RESPONSES = "Mean response of successes";

/** @type {[style: string, label: string][]} */
const OUTCOME_KEYS = [
  ["stroke good-line", "Succeed"],
  ["stroke bad-line", "Fail"],
];

/**
 * @param {Incident[]} incidents
 * @param {number} unitSeconds of the x axis
 * @returns {Plugin<"line">}
 */
const shading = (incidents, unitSeconds) => ({
  id: "incidents",
  beforeDatasetsDraw({ ctx, chartArea, scales }) {
    const pixel = (/** @type {number} */ seconds) =>
      Math.min(chartArea.right, scales.x.getPixelForValue(seconds / unitSeconds));
    ctx.save();
    ctx.fillStyle = color("incident");
    for (const { atSeconds, seconds } of incidents) {
      const left = pixel(atSeconds);
      const width = left < chartArea.right ? Math.max(2, pixel(atSeconds + seconds) - left) : 0;
      ctx.fillRect(left, chartArea.top, width, chartArea.height);
    }
    ctx.restore();
  },
});

/**
 * The incidents as they were in this run, whose settings may vary them.
 * @type {(scenario: Scenario, run: Run) => Incident[]}
 */
function incidentsOf({ incidents }, { settings }) {
  const varied = flatten(settings);
  return (incidents ?? []).map((incident, index) => ({
    ...incident,
    atSeconds: Number(varied[`incidents[${index}].atSeconds`] ?? incident.atSeconds),
    seconds: Number(varied[`incidents[${index}].seconds`] ?? incident.seconds),
  }));
}

/**
 * Combines the sources, bucket by bucket.
 * @param {Series} series
 * @param {(read: (measure: string) => number[]) => number | null} combine
 */
function overSources(series, combine) {
  const sources = Object.values(series.sources);
  return sources[0].requests.map((_, index) =>
    combine((measure) => sources.map((source) => source[measure][index] ?? 0)),
  );
}

/** @type {(series: Series, measure: string) => (number | null)[]} */
const ratesOf = (series, measure) =>
  overSources(
    series,
    (read) => (sum(read(measure)) * 1000) / series.bucketMillis / series.replications,
  );

/** @param {Series} series */
const meanResponses = (series) =>
  overSources(series, (read) => {
    const [successes, means] = [read("succeeded"), read("meanResponseMillis")];
    const total = sum(successes);
    return total > 0 ? sum(means.map((mean, index) => mean * successes[index])) / total : null;
  });

/**
 * @param {Scenario} scenario
 * @param {Run} run
 * @param {Series} series
 * @param {AbortSignal} signal
 */
function timeCharts(scenario, run, series, signal) {
  const buckets = Object.values(series.sources)[0].requests.length;
  const [unit, unitMillis] = timeUnitFor(series.bucketMillis * buckets);
  const x = (/** @type {number} */ time) => `${approximate(time)} ${unit}`;
  const plugins = [shading(incidentsOf(scenario, run), unitMillis / 1000)];
  const points = (/** @type {(number | null)[]} */ values) =>
    values.map((y, index) => ({ x: (index * series.bucketMillis) / unitMillis, y }));
  /** @type {(title: string, lines: Line[], axes: {y: Format, whole?: boolean, ySuggestedMax?: number}) => HTMLElement} */
  const chart = (title, lines, axes) => lineChart(title, lines, { x, plugins, ...axes }, signal);

  /** @type {(label: string, measure: string, hue: string) => Line} */
  const area = (label, measure, hue) =>
    line(label, `${hue}-line`, points(ratesOf(series, measure)), {
      fill: true,
      backgroundColor: () => color(`${hue}-wash`),
    });
  /** @type {(title: string, ySuggestedMax?: number) => HTMLElement} */
  const outcomes = (title, ySuggestedMax) =>
    chart(title, [area("Succeed", "succeeded", "good"), area("Fail", "failed", "bad")], {
      y: approximate,
      ySuggestedMax,
    });
  /** @type {(title: string, ySuggestedMax?: number) => HTMLElement} */
  const responses = (title, ySuggestedMax) =>
    chart(
      title,
      [
        line("Mean", "accent", points(meanResponses(series)), {
          fill: true,
          backgroundColor: () => color("accent-wash"),
        }),
      ],
      {
        y: duration,
        ySuggestedMax,
      },
    );
  return { chart, points, outcomes, responses };
}

/** @type {(scenario: Scenario) => [style: string, label: string][]} */
const incidentKey = ({ incidents }) => (incidents?.length ? [["swatch incident", "Incident"]] : []);

/** @param {Run} run */
const hasFailures = (run) => Boolean(totalsOf(run).failedFraction);

/**
 * The chart that tells most about some runs, on one scale: outcomes, or responses if none fail.
 * @param {{scenario: Scenario, run: Run, suffix?: string}[]} sides
 * @param {AbortSignal} signal
 */
export function leadCharts(sides, signal) {
  const ofOutcomes = sides.some(({ run }) => hasFailures(run));
  const values = sides.flatMap(({ run: { series } }) => {
    if (!series) return [];
    return ofOutcomes ? ratesOf(series, "requests") : meanResponses(series);
  });
  const top = Math.max(...values.map(Number));
  const charts = sides.map(({ scenario, run, suffix = "" }) => {
    if (!run.series) return null;
    const { outcomes, responses } = timeCharts(scenario, run, run.series, signal);
    return ofOutcomes ? outcomes(OUTCOMES + suffix, top) : responses(RESPONSES + suffix, top);
  });
  return {
    charts,
    key: legend([...(ofOutcomes ? OUTCOME_KEYS : []), ...incidentKey(sides[0].scenario)]),
  };
}

/**
 * @param {Scenario} scenario
 * @param {Run} run
 * @param {AbortSignal} signal
 */
export function timelineCard(scenario, run, signal) {
  const { series } = run;
  if (!series) return null;
  const { chart, points, outcomes } = timeCharts(scenario, run, series, signal);
  const parts = partsOf(run)
    .sort((a, b) => b.utilization - a.utilization)
    .slice(0, MAX_PARTS);
  const byPart = (/** @type {string} */ measure) =>
    parts.map(({ kind, name, path, hue }) =>
      line(path, hue, points(series[kind][name][measure]), { borderWidth: 1.5 }),
    );
  /** @type {[string, string][]} */
  const keys = parts.map(({ hue, path }) => [`stroke ${hue}`, path]);
  const response = line("Mean", "muted", points(meanResponses(series)), { borderWidth: 1.5 });
  return card(
    "Over time",
    legend([...keys, ...incidentKey(scenario)]),
    h(
      "div",
      { class: "chart-grid short" },
      parts.length > 0 && [
        chart("Longest queue", byPart("peakQueue"), { y: count, whole: true }),
        chart("Mean wait", byPart("meanWaitMillis"), { y: duration }),
        chart("How busy", byPart("utilization"), { y: percent, ySuggestedMax: 1 }),
      ],
      hasFailures(run)
        ? chart(RESPONSES, [response], { y: duration })
        : outcomes(`${OUTCOMES}: all succeed`),
    ),
    hint(
      `Each point covers ${duration(series.bucketMillis)} of every replication. ` +
        "A request counts at the time when it arrived.",
    ),
  );
}
