// The answer to "what happens?": one run, several that vary, or one beside the run before it.
/** @import { RunAnswer, Side } from "./questions.js" */
/** @import { Actions, Change, Run, Scenario } from "./types.js" */

import { fill, h } from "../shared/dom.js";
import { count, listOf } from "../shared/format.js";
import { button, card, notice, statistic, table } from "../shared/widgets.js";
import { breakdownCard } from "./breakdown.js";
import { diagramCard } from "./diagram.js";
import { flatten, valueText } from "./parts.js";
import { leadCharts, timelineCard } from "./timeline.js";
import {
  cureButton,
  deployCard,
  figuresOf,
  verdictBadge,
  verdictCard,
  verdictOn,
  warningNotices,
  withDoubts,
} from "./verdict.js";

const LUCKY = "With other seeds, this change misses the objective. Do not rely on it.";

/** @param {Run} run */
const statistics = (run) =>
  h(
    "dl",
    { class: "statistics" },
    figuresOf(run).map(([label, value]) => statistic(label, value)),
  );

/** @type {(scenario: Scenario, run: Run, signal: AbortSignal) => HTMLElement} */
function overview(scenario, run, signal) {
  const { charts, key } = leadCharts([{ scenario, run }], signal);
  charts[0]?.querySelector("figcaption")?.append(key);
  return h("div", { class: "overview" }, charts, statistics(run));
}

/** @type {(scenario: Scenario, run: Run, signal: AbortSignal) => (HTMLElement | null)[]} */
const evidence = (scenario, run, signal) => [
  diagramCard("The service", scenario, run, signal),
  timelineCard(scenario, run, signal),
  breakdownCard(run),
];

/** @type {(before: Scenario, after: Scenario) => string[][]} */
function differences(before, after) {
  const [old, now] = [flatten(before), flatten(after)];
  return Object.keys({ ...old, ...now })
    .filter((path) => old[path] !== now[path])
    .map((path) => [path, valueText(old[path]), valueText(now[path])]);
}

/**
 * @param {Side} before
 * @param {Side & Pick<RunAnswer, "reply">} after
 * @param {Actions} actions
 * @param {AbortSignal} signal
 */
function comparisonCard(before, after, actions, signal) {
  const { charts, key } = leadCharts(
    [
      { ...before, suffix: ", before" },
      { ...after, suffix: ", after" },
    ],
    signal,
  );
  /** @type {(title: string, run: Run, chart: HTMLElement | null) => HTMLElement} */
  const side = (title, run, chart) =>
    h(
      "section",
      { class: "compared", "aria-label": title },
      h("h3", {}, title, verdictBadge(withDoubts(verdictOn(run), after.reply))),
      chart,
      statistics(run),
    );
  const changed = differences(before.scenario, after.scenario);
  return card(
    "Before and after",
    key,
    h(
      "div",
      { class: "chart-grid short" },
      side("Before", before.run, charts[0]),
      side("After", after.run, charts[1]),
    ),
    changed.length > 0 && table("Changed settings", ["Setting", "Before", "After"], changed),
    h(
      "div",
      { class: "buttons advice" },
      button("Keep the change", actions.keep),
      button("Undo the change", actions.undo),
    ),
  );
}

/**
 * A table of the runs, and the evidence for the one that the user picks.
 * @param {RunAnswer} answer
 * @param {AbortSignal} signal
 */
function variedRuns({ scenario, reply }, signal) {
  const { runs } = reply;
  const shown = h("div", { class: "stack" });
  const paths = Object.keys(runs[0].settings);
  let life = new AbortController();
  /** @param {number} index */
  function show(index) {
    life.abort();
    life = new AbortController();
    const run = runs[index];
    const lifetime = AbortSignal.any([signal, life.signal]);
    const settings = paths.map((path) => `${path} = ${valueText(run.settings[path])}`);
    const title = `With ${listOf(settings)}`;
    fill(
      shown,
      card(
        title,
        verdictBadge(withDoubts(verdictOn(run), reply)),
        overview(scenario, run, lifetime),
        warningNotices(run.warnings),
      ),
      evidence(scenario, run, lifetime),
    );
  }

  const rows = runs.map((run, index) => [
    h("input", {
      type: "radio",
      name: "run",
      checked: index === 0,
      "aria-label": `Show run ${index + 1}`,
      onchange: () => show(index),
    }),
    ...paths.map((path) => valueText(run.settings[path])),
    verdictBadge(withDoubts(verdictOn(run), reply)),
    ...figuresOf(run).map(([, value]) => value),
  ]);
  const columns = ["Show", ...paths, "Verdict", ...figuresOf(runs[0]).map(([label]) => label)];
  show(0);
  return [card("Each combination", null, table("Runs", columns, rows)), shown];
}

/**
 * @param {RunAnswer} answer
 * @param {Omit<Change, "settings"> | undefined} applied the change that led to exactly this text
 * @param {Actions} actions
 * @param {AbortSignal} signal
 */
export function runResult(answer, applied, actions, signal) {
  const { scenario, reply, before } = answer;
  const { runs } = reply;
  if (runs.length > 1) {
    const passes = runs.filter((run) => run.meetsObjective).length;
    const title = runs[0].misses
      ? `${count(passes)} of ${count(runs.length)} runs meet the objective`
      : `${count(runs.length)} runs`;
    return [verdictCard({ title, tone: "plain" }, reply, null), ...variedRuns(answer, signal)];
  }
  const [run] = runs;
  const isLucky = applied?.isLucky && run.meetsObjective;
  return [
    verdictCard(
      isLucky ? { title: "Meets its objective, but by luck", tone: "warn" } : verdictOn(run),
      reply,
      run.meetsObjective === false && cureButton(actions),
      isLucky && notice("warning", "", LUCKY),
      !before && overview(scenario, run, signal),
    ),
    before && comparisonCard(before, { ...answer, run }, actions, signal),
    deployCard(applied?.deploy ?? []),
    ...evidence(scenario, run, signal),
  ];
}
