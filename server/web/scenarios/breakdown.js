// Where each source's time goes, and why its requests fail.
/** @import { Run, SourceResult } from "./types.js" */
import { legend } from "../shared/charts.js";
import { h } from "../shared/dom.js";
import { count, duration, listOf, percent } from "../shared/format.js";
import { card, hint } from "../shared/widgets.js";
import { partsOf } from "./parts.js";

const MAX_SOURCES = 12;
const SMALLEST_SHARE = 0.001;

/** @type {Record<string, string>} */
const FAILURES = {
  timedOut: "time out",
  rejected: "are rejected",
  expired: "queue for too long",
  resourceTimedOut: "wait too long for a permit",
  stuck: "never get an answer",
};

/** @param {Run} run */
const usesOf = (run) => [
  { key: "work", label: "Own work", hue: "work" },
  ...partsOf(run).map(({ path, hue }) => ({ key: path, label: `Waiting for ${path}`, hue })),
  { key: "earlierAttempts", label: "Earlier attempts", hue: "bad-line" },
];

/** @param {SourceResult} source */
function failuresLine({ failures, requests }) {
  const causes = Object.entries(failures)
    .filter(([, number]) => number > 0)
    .map(([cause, number]) => `${percent(number / requests)} ${FAILURES[cause]}`);
  return causes.length > 0 && h("p", { class: "missed" }, `Not in these times: ${listOf(causes)}.`);
}

/** @type {(name: string, source: SourceResult, run: Run) => HTMLElement} */
function sourceRow(name, source, run) {
  const { breakdown, responseMillis } = source;
  const { mean = 0, p99 = 0 } = responseMillis ?? {};
  const uses = usesOf(run)
    .map((use) => ({ ...use, millis: breakdown?.[use.key] ?? 0 }))
    .filter(({ millis }) => millis > mean * SMALLEST_SHARE);
  const pieces = uses.map(({ hue, millis }) => {
    const piece = h("i", { class: hue });
    piece.style.flexGrow = String((100 * millis) / mean);
    return piece;
  });
  const times = responseMillis ? `mean ${duration(mean)}, p99 ${duration(p99)}` : "no successes";
  return h(
    "div",
    { class: "breakdown" },
    h("p", {}, h("b", {}, name), " ", h("span", { class: "hint" }, times)),
    pieces.length > 0 && h("div", { class: "bar" }, pieces),
    legend(
      uses.map(({ hue, label, millis }) => [`swatch ${hue}`, `${label}: ${duration(millis)}`]),
    ),
    failuresLine(source),
  );
}

/** @param {Run} run */
export function breakdownCard(run) {
  const sources = Object.entries(run.sources).sort(([, a], [, b]) => b.requests - a.requests);
  const left = sources.length - MAX_SOURCES;
  return card(
    "Where the time goes",
    h("span", { class: "hint" }, "in a request that succeeds, on average"),
    sources.slice(0, MAX_SOURCES).map(([name, source]) => sourceRow(name, source, run)),
    left > 0 && hint(`The ${count(left)} with the fewest requests are not shown.`),
  );
}
