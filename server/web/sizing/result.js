// A finished study: the verdict, then what to change, then the evidence.
/** @import { Study } from "./study.js" */
/** @import { Sizing, Warning, Workload } from "../shared/types.js" */
/** @import { Message } from "../shared/wording.js" */
import { MODELS } from "../shared/config-fields.js";
import { deployBlocks } from "../shared/deploy.js";
import { h } from "../shared/dom.js";
import { approximate, count, duration, percent, plural } from "../shared/format.js";
import {
  card,
  codeBlock,
  hint,
  isUndermined,
  notice,
  statistic,
  warningTitle,
} from "../shared/widgets.js";
import { DELAYS, LOSS, loadCard, sweepCard } from "./charts.js";
import { comparisonTable } from "./comparison.js";
import { isSaturated, runOfSize, unservedFraction } from "./study.js";

/** @typedef {(message: Message) => string} Reword */

/**
 * A text with nothing of the user's in it, so every name in camel case is one of the API's.
 * @param {string} detail
 */
const prose = (detail) => ({
  detail,
  options: (detail.match(/\b[a-z]\w*[A-Z]\w*/g) ?? []).map((name) => ({ name })),
});

/** @param {Sizing} sizing */
function headline(sizing) {
  const { threads, threadsToDeploy } = sizing;
  if (isUndermined(sizing)) return "Check how the trace is read";
  if (threadsToDeploy !== null) {
    return [h("b", {}, count(threadsToDeploy)), threadsToDeploy === 1 ? " thread" : " threads"];
  }
  if (threads === null) return "Out of reach";
  return isSaturated(sizing) ? `At least ${plural(threads, "thread")}` : "No safe size";
}

/** @type {(warnings: Warning[], reword: Reword, prefix?: string) => HTMLElement[]} */
const warningNotices = (warnings, reword, prefix = "") =>
  warnings.map((each) => notice("warning", prefix + warningTitle(each.code), reword(each)));

/** @param {Study} study */
function todayVerdict({ today, sizing }) {
  if (!today) return null;
  const { meetsObjective, pool } = today.run;
  const model = MODELS[/** @type {keyof MODELS} */ (pool.model)];
  const kind = meetsObjective && !isSaturated(sizing) && !isUndermined(sizing) ? "info" : "warning";
  // Where the pool can grow, the two models give quite different answers.
  const growsLate = pool.model === "JDK" && pool.corePoolSize < pool.maximumPoolSize;
  const doubt = growsLate && " If it is Tomcat's pool, choose that as the “Model”.";
  return notice(kind, `Today's pool (${model}):`, today.summary, doubt);
}

/** @param {Study["question"]["objective"]} limits */
function describeObjective(limits) {
  const parts = [...DELAYS, LOSS]
    .filter(({ objective }) => objective in limits)
    .map(
      ({ title, objective, format }) =>
        `${title.toLowerCase()} at most ${format(Number(limits[objective]))}`,
    );
  return `Objective: ${parts.join(", ")}.`;
}

/**
 * @param {Study} study
 * @param {Reword} reword
 */
function answerCard(study, reword) {
  const { proposed, sizing } = study;
  return h(
    "section",
    { class: "card answer", "aria-label": "Answer" },
    h("h2", {}, headline(sizing)),
    h("p", {}, sizing.summary),
    todayVerdict(study),
    hint(describeObjective(study.question.objective)),
    proposed &&
      h(
        "dl",
        { class: "statistics" },
        statistic("p99 wait", duration(proposed.waitMillis.p99)),
        statistic("p99 response", duration(proposed.responseMillis.p99)),
        statistic("Tasks lost", percent(unservedFraction(proposed))),
        statistic("Threads busy", percent(proposed.utilization)),
      ),
    warningNotices(study.warnings, reword),
  );
}

/**
 * @param {Study} study
 * @param {Reword} reword
 */
function adviceCard({ sizing: { advice, deploy } }, reword) {
  const lacksTomcat = !deploy.some(({ text }) => text.includes("server.tomcat."));
  const node = card(
    "What to change",
    h("a", { href: "#/scenarios" }, "Try a scenario"),
    h("p", {}, reword(prose(advice))),
    deployBlocks(deploy),
    deploy.length > 0 && lacksTomcat && hint("For web requests, choose Tomcat as the “Model”."),
  );
  node.classList.add("advice");
  return node;
}

/**
 * @param {Study} study
 * @param {Reword} reword
 */
function comparisonCard(study, reword) {
  const table = comparisonTable(study);
  const warnings = warningNotices(study.today?.run.warnings ?? [], reword, "Today: ");
  const doubt =
    isSaturated(study.sizing) && hint("These waits leave out the time that callers queued.");
  return table && card("Side by side", null, doubt, table, warnings);
}

/** @type {Record<string, string>} */
const FORMATS = {
  TABLE: "a table",
  JMETER: "JMeter's results",
  K6: "k6's results",
  HEY: "hey's results",
  APACHE_BENCH: "ApacheBench's results",
  GATLING: "Gatling's results",
  VEGETA: "Vegeta's results",
  AZURE_FUNCTIONS: "an Azure Functions trace",
  ACCESS_LOG: "an access log",
  HAPROXY: "HAProxy's log",
  ENVOY: "Envoy's log",
  CADDY: "Caddy's log",
  TRAEFIK: "Traefik's log",
  AWS_ELB: "an AWS Classic Load Balancer's log",
  AWS_ALB: "an AWS Application Load Balancer's log",
  IIS: "IIS's log",
  W3C: "a W3C log",
  KEY_VALUE: "lines of keys and values",
  JSON: "JSON records",
  OTLP: "OpenTelemetry spans",
  JAEGER: "Jaeger spans",
  ZIPKIN: "Zipkin spans",
};

/** @param {NonNullable<Workload["source"]>} source */
function describeSource(source) {
  const columns = [
    ["start", source.startColumn, source.timeUnit],
    ["end", source.endColumn, source.timeUnit],
    ["duration", source.durationColumn, source.durationUnit],
  ]
    .filter(([, column]) => column)
    .map(
      ([role, column, unit]) =>
        `${role} from “${column}”${unit ? ` (${unit === "us" ? "µs" : unit})` : ""}`,
    );
  const rows = ["filtered", "skipped", "failed"].map(
    (fate) => `${count(Number(source[`${fate}Rows`]))} ${fate}`,
  );
  const total = plural(Number(source.rows), "row");
  const format = FORMATS[String(source.format)] ?? source.format;
  return `Read as ${format}: ${columns.join(", ")}. ${total}: ${rows.join(", ")}.`;
}

/**
 * @param {Study} study
 * @param {Reword} reword
 */
function basisCard({ sizing, question, curl }, reword) {
  const { workload, assumptions, advice } = sizing;
  const scaled = question.loadFactor !== 1;
  const facts = [
    workload.source && describeSource(workload.source),
    scaled && `The answer is for ${question.loadFactor} times the traffic shown above.`,
    ...assumptions.filter((text) => !advice.startsWith(text)).map((text) => reword(prose(text))),
  ];
  return card(
    "What this rests on",
    null,
    h(
      "dl",
      { class: "statistics" },
      statistic("Tasks", count(workload.tasks)),
      statistic("Over", duration(workload.spanMillis)),
      statistic("At once, on average", approximate(workload.offeredLoad)),
      statistic("At once, at most", count(workload.peakConcurrency)),
    ),
    h(
      "ul",
      { class: "assumptions" },
      facts.map((fact) => fact && h("li", {}, fact)),
    ),
    hint("The same search, from a shell:"),
    codeBlock("curl line", curl),
  );
}

/**
 * @param {Study} study
 * @param {Reword} reword
 * @param {AbortSignal} signal ends the charts' lives
 */
export function sizingResult(study, reword, signal) {
  const { sweep, sizing, proposed } = study;
  const charted = proposed ?? runOfSize(sweep, sizing.threads);
  return h(
    "div",
    { class: "stack" },
    answerCard(study, reword),
    adviceCard(study, reword),
    comparisonCard(study, reword),
    sweep.length > 0 && sweepCard(study, signal),
    charted?.series && loadCard(charted.series, charted.pool.corePoolSize, signal),
    basisCard(study, reword),
  );
}
