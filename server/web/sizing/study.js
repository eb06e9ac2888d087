// The requests behind one sizing answer: the search, the sizes around it, and today's pool.
/** @import { Call } from "../shared/client.js" */
/** @import { Values } from "../shared/forms.js" */
/** @import { Run, Sizing, Warning } from "../shared/types.js" */
import { curlLine, resultOf } from "../shared/client.js";
import { Problem } from "../shared/problem.js";
import { hasWarning } from "../shared/widgets.js";

/**
 * @typedef {object} Question
 * @property {Values} objective
 * @property {Values} pool all but its size
 * @property {Values | null} today the settings in use, where they differ from `pool`
 * @property {number} loadFactor
 * @property {{workload: object} | {trace: File, options: Values}} traffic
 */

/**
 * @typedef {object} Study
 * @property {Question} question
 * @property {Sizing} sizing
 * @property {Warning[]} warnings those that hold for the answer
 * @property {string} curl
 * @property {Run[]} sweep sizes around the answer, with tasks as they are and slower
 * @property {Run} [proposed] the size to deploy
 * @property {{summary: string, run: Run}} [today]
 */

export const SLOWER_FACTOR = 1.25; // as the server's threadsIfSlower
const MAX_THREADS = 10_000;
const SWEEP_POINTS = 9;
const SERIES_BUCKETS = 600;

/**
 * A trace is the whole body, so its settings go in the query.
 * @param {string} path
 * @param {Question} question
 * @param {{pool: object, objective?: Values, durationFactor?: number[]}} settings
 * @param {number} [series]
 * @returns {Call}
 */
function callFor(path, { traffic, loadFactor }, settings, series) {
  if ("workload" in traffic) {
    return {
      method: "POST",
      path,
      query: { series },
      body: { ...settings, loadFactor, ...traffic },
    };
  }
  const { pool, objective, durationFactor } = settings;
  const query = { ...objective, ...pool, loadFactor, durationFactor, series, ...traffic.options };
  return { method: "POST", path, query, body: traffic.trace };
}

/**
 * Sizes from below the cliff to beyond the headroom, with the telling ones among them.
 * @param {number} fewest
 * @param {number} safe
 */
function sizesAround(fewest, safe) {
  const low = Math.floor(fewest * 0.8) - 1;
  const high = Math.ceil(safe * 1.2) + 1;
  const spread = Array.from({ length: SWEEP_POINTS }, (_, index) =>
    Math.round(low + ((high - low) * index) / (SWEEP_POINTS - 1)),
  );
  return [...new Set([...spread, fewest - 1, fewest, safe - 1, safe])]
    .filter((size) => size >= 1 && size <= MAX_THREADS)
    .sort((a, b) => a - b);
}

/** @param {Sizing} sizing */
export const isSaturated = (sizing) => hasWarning(sizing, "TRACE_SATURATED");

/** @type {(sweep: Run[], threads: number | null) => Run | undefined} */
export const runOfSize = (sweep, threads) =>
  sweep.find(({ pool, durationFactor }) => pool.corePoolSize === threads && durationFactor === 1);

/**
 * The search repeats the warnings of its run with no headroom, whose figures are not the answer's.
 * @param {Sizing} sizing
 * @param {Run} [proposed]
 */
function warningsOf(sizing, proposed) {
  if (!proposed) return sizing.warnings;
  const ofEdge = new Set(sizing.run?.warnings.map(({ detail }) => detail));
  const general = sizing.warnings.filter(({ detail }) => !ofEdge.has(detail));
  return [...general, ...proposed.warnings];
}

/**
 * @param {Question} question
 * @param {(stage: string, fraction?: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Study>}
 */
export async function study(question, onProgress, signal) {
  const { objective, pool, today } = question;
  const stages = today ? 3 : 2;
  let done = 0;

  /** @type {(stage: string, call: Call) => Promise<any>} */
  async function run(stage, call) {
    onProgress(stage, done === 0 ? undefined : done / stages);
    const reply = await resultOf(call, (part) => onProgress(stage, (done + part) / stages), signal);
    done++;
    return reply;
  }

  /** @param {Values} settings */
  async function runToday(settings) {
    const call = callFor("simulations", question, { objective, pool: { ...pool, ...settings } });
    try {
      const { summary, runs } = await run("Trying today's settings", call);
      return { summary, run: runs[0] };
    } catch (error) {
      // The search accepted everything else, so a field at fault is one of today's.
      if (error instanceof Problem && error.field) {
        error.field = `today-${error.field.split(".").at(-1)}`;
      }
      throw error;
    }
  }

  /** @type {(fewest: number, safe: number) => Promise<Run[]>} */
  async function runSweep(fewest, safe) {
    const sized = { ...pool, corePoolSize: sizesAround(fewest, safe) };
    const settings = { pool: sized, durationFactor: [1, SLOWER_FACTOR] };
    const call = callFor("simulations", question, settings, SERIES_BUCKETS);
    return (await run("Trying the sizes around it", call)).runs;
  }

  const search = callFor("sizing", question, { objective, pool });
  /** @type {Sizing} */
  const sizing = await run("Searching for the size", search);
  const todayRun = today ? await runToday(today) : undefined;
  const { threads, threadsIfSlower, threadsToDeploy } = sizing;
  const safe = threadsToDeploy ?? threadsIfSlower ?? threads;
  const sweep = safe ? await runSweep(threads ?? safe, safe) : [];
  const proposed = runOfSize(sweep, threadsToDeploy);
  const warnings = warningsOf(sizing, proposed);
  return { question, sizing, warnings, curl: curlLine(search), sweep, proposed, today: todayRun };
}

/**
 * The share of tasks that no pool thread ran, which is what sizing counts as lost.
 * @param {Run} run
 */
export const unservedFraction = (run) => run.lostFraction + run.callerRan / run.submitted;
