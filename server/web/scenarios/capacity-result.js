// The answer to "how much traffic can it take?", with response and failures against load.
/** @import { Plugin } from "chart.js" */
/** @import { CapacityAnswer } from "./questions.js" */
/** @import { Actions, Objective, SourceResult } from "./types.js" */
/** @import { Verdict } from "./verdict.js" */
import { color, legend, line, lineChart } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { approximate, duration, listOf, percent } from "../shared/format.js";
import { card, hasWarning, hint, notice, table } from "../shared/widgets.js";
import { diagramCard } from "./diagram.js";
import { hueOf, totalsOf } from "./parts.js";
import { cureButton, figuresOf, verdictBadge, verdictCard, verdictOn } from "./verdict.js";

const MAX_SOURCES = 6;
const CEILING_OVER_LIMIT = 4; // an overload's times would flatten the part that matters

/** @param {number} factor */
const times = (factor) => `${approximate(factor)}×`;

/**
 * @param {number} factor
 * @returns {Plugin<"line">}
 */
const capacityMark = (factor) => ({
  id: "capacity",
  beforeDatasetsDraw({ ctx, chartArea, scales }) {
    const x = scales.x.getPixelForValue(factor);
    const isLeft = x < (chartArea.left + chartArea.right) / 2;
    ctx.save();
    ctx.fillStyle = color("bad-wash");
    ctx.fillRect(x, chartArea.top, chartArea.right - x, chartArea.height);
    ctx.fillStyle = color("text");
    ctx.fillRect(x - 0.75, chartArea.top, 1.5, chartArea.height);
    ctx.textAlign = isLeft ? "left" : "right";
    ctx.fillText(`Capacity, ${times(factor)}`, x + (isLeft ? 6 : -6), chartArea.top + 12);
    ctx.restore();
  },
});

/** @type {(answer: CapacityAnswer, signal: AbortSignal) => HTMLElement} */
function curveCard({ curve, reply, scenario, whyNoCurve }, signal) {
  const title = "Response against load";
  if (curve.length === 0) return card(title, null, notice("info", "No curve.", whyNoCurve));
  const loads = curve.map(({ settings }) => Number(settings.loadFactor));
  const { sources } = curve[0];
  const names = Object.keys(sources)
    .sort((a, b) => sources[b].requests - sources[a].requests)
    .slice(0, MAX_SOURCES);
  const plugins = reply.loadFactor ? [capacityMark(reply.loadFactor)] : [];

  /** @type {(title: string, limit: keyof Objective, read: (source: SourceResult) => number | null, y: typeof percent) => HTMLElement} */
  function chart(title, limit, read, y) {
    const lines = names.map((name, index) => {
      const points = curve.map((run, at) => ({ x: loads[at], y: read(run.sources[name]) }));
      return line(name, hueOf(index), points, { pointRadius: 2 });
    });
    const highest = Math.max(...lines.flatMap(({ data }) => data.map((point) => point.y ?? 0)));
    const limits = names.flatMap(
      (name) => (scenario.sources[name].objective ?? scenario.objective)?.[limit] ?? [],
    );
    for (const level of new Set(limits)) {
      const points = loads.map((x) => ({ x, y: level }));
      lines.push(line("Objective", "muted", points, { borderDash: [2, 3], borderWidth: 1.5 }));
    }
    const ceiling = limit === "failedFraction" ? 0 : Math.max(0, ...limits) * CEILING_OVER_LIMIT;
    const yMax = ceiling > 0 && highest > ceiling ? ceiling : undefined;
    return lineChart(
      title,
      lines,
      { x: times, xDecimals: 3, y, yMax, ySuggestedMax: 0.01, plugins },
      signal,
    );
  }

  /** @type {[string, string][]} */
  const keys = names.map((name, index) => [`stroke ${hueOf(index)}`, name]);
  const rows = curve.map((run, at) => [
    times(loads[at]),
    approximate(totalsOf(run).requestsPerSecond),
    verdictBadge(verdictOn(run)),
    ...figuresOf(run).map(([, value]) => value),
  ]);
  const columns = [
    "Load",
    "Requests a second",
    "Verdict",
    ...figuresOf(curve[0]).map(([label]) => label),
  ];
  return card(
    title,
    legend([...keys, ["dotted", "Objective"]]),
    h(
      "div",
      { class: "chart-grid" },
      chart(
        "p99 of successes, by load",
        "p99ResponseMillis",
        (each) => each.responseMillis?.p99 ?? null,
        duration,
      ),
      chart(
        "Requests that fail, by load",
        "failedFraction",
        (each) => each.failedFraction,
        percent,
      ),
    ),
    hint(
      "1× is the traffic of the sources as written. The lines are over all replications, but the " +
        "objective must hold in the worst, so the capacity can come before a line crosses it.",
    ),
    h("details", {}, h("summary", {}, "As a table"), table("Loads tried", columns, rows)),
  );
}

/**
 * The curve can find what the search did not: a miss below the capacity. If the server has warned
 * of its lighter loads, that is not said again.
 * @param {CapacityAnswer} answer
 */
function lowerMisses({ curve, reply }) {
  if (hasWarning(reply, "UNSTABLE_ANSWER")) return false;
  const loads = curve
    .filter((run) => !run.meetsObjective)
    .map(({ settings }) => Number(settings.loadFactor))
    .filter((load) => load < (reply.loadFactor ?? 0));
  const text = `The objective is also missed at ${listOf(loads.map(times))} the traffic.`;
  return loads.length > 0 && notice("warning", "Less traffic is not always safe.", text);
}

/**
 * @param {CapacityAnswer} answer
 * @returns {Verdict}
 */
function verdictOnCapacity(answer) {
  const { loadFactor, requestsPerSecond, warnings } = answer.reply;
  if (loadFactor === null) return { title: "No load meets the objective", tone: "bad" };
  const bound = hasWarning(answer.reply, "LIMIT_NOT_FOUND") ? "At least" : "Up to";
  const title = `${bound} ${approximate(requestsPerSecond)} requests a second`;
  if (loadFactor < (answer.scenario.loadFactor ?? 1)) return { title, tone: "bad" };
  return { title, tone: warnings.length > 0 || lowerMisses(answer) ? "warn" : "good" };
}

/** @type {(answer: CapacityAnswer, actions: Actions, signal: AbortSignal) => (HTMLElement | null)[]} */
export function capacityResult(answer, actions, signal) {
  const { reply, scenario } = answer;
  const verdict = verdictOnCapacity(answer);
  return [
    verdictCard(verdict, reply, verdict.tone === "bad" && cureButton(actions), lowerMisses(answer)),
    curveCard(answer, signal),
    reply.run && diagramCard("The service at its capacity", scenario, reply.run, signal),
  ];
}
