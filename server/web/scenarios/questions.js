// The requests behind each answer.
/** @import { Call } from "../shared/client.js" */
/** @import * as Types from "./types.js" */
import { curlLine, request, resultOf } from "../shared/client.js";
import { asProblem } from "../shared/problem.js";

/**
 * @typedef {Types.Checked & {curl: string}} Asked
 * @typedef {Types.Checked & {run: Types.Run}} Side
 * @typedef {Asked & {question: "run", reply: Types.RunReply, before?: Side}} RunAnswer
 * @typedef {Asked & {question: "remedies", reply: Types.RemediesReply}} RemediesAnswer
 * @typedef {Asked & {question: "tune", reply: Types.TuneReply}} TuneAnswer
 * @typedef {Asked & {question: "capacity", reply: Types.CapacityReply, curve: Types.Run[],
 *   whyNoCurve?: string}} CapacityAnswer
 * @typedef {RunAnswer | RemediesAnswer | TuneAnswer | CapacityAnswer} Answer
 * @typedef {{show: (stage: string, fraction?: number) => void, signal: AbortSignal}} Progress
 */

const SERIES_BUCKETS = 120;
const MAX_RUNS_WITH_SERIES = 50;
const CURVE_POINTS = 8;
const LOAD_FACTORS = { least: 0.001, most: 1_000_000 };
const REMEMBERED_REPLIES = 8;

/** @type {Record<Types.Question, string>} */
const STAGES = {
  run: "Running the scenario",
  remedies: "Trying remedies",
  capacity: "Searching for the capacity",
  tune: "Searching for the smallest sizes",
};

/** @type {Map<string, any>} the same question always gets the same reply */
const replies = new Map();

/**
 * @param {Types.Question | "edit"} route
 * @param {string} yaml
 * @param {Types.Settings} settings
 * @returns {Call}
 */
function callFor(route, yaml, settings = {}) {
  const query = new URLSearchParams(
    Object.entries(settings).map(([path, value]) => ["set", `${path}=${JSON.stringify(value)}`]),
  );
  const path = `scenarios/${route}${query.size > 0 ? `?${query}` : ""}`;
  return { method: "POST", path, body: new File([yaml], "scenario.yaml") };
}

/**
 * Checks a text, and writes settings into it.
 * @param {string} yaml
 * @param {Types.Settings} settings
 * @param {AbortSignal} signal
 * @returns {Promise<Types.Checked>}
 */
export async function edit(yaml, settings, signal) {
  const { data } = await request(callFor("edit", yaml, settings), signal);
  return { yaml: data.yaml, scenario: data.scenario };
}

/**
 * @param {Types.Question} route
 * @param {string} yaml
 * @param {{stage?: string, settings?: Types.Settings, series?: number}} options
 * @param {Progress} progress
 */
async function replyTo(route, yaml, { stage = STAGES[route], settings, series }, progress) {
  const call = { ...callFor(route, yaml, settings), query: { series } };
  const key = JSON.stringify([call.path, series, yaml]);
  if (replies.has(key)) return replies.get(key);
  progress.show(stage);
  const reply = await resultOf(call, (done) => progress.show(stage, done), progress.signal);
  replies.set(key, reply);
  if (replies.size > REMEMBERED_REPLIES) replies.delete([...replies.keys()][0]);
  return reply;
}

/**
 * Loads from light to well past the capacity, with the capacity and the given load among them.
 * @param {number | null} capacity
 * @param {number} given
 */
function loadsAround(capacity, given) {
  const top = Math.max(given, (capacity ?? 0) * 1.4);
  const spread = Array.from({ length: CURVE_POINTS }, (_, index) =>
    Number(((top * (index + 1)) / CURVE_POINTS).toPrecision(3)),
  );
  const telling = capacity ? [capacity / 2, capacity] : [];
  return [...new Set([...spread, ...telling, given])]
    .filter((factor) => factor >= LOAD_FACTORS.least && factor <= LOAD_FACTORS.most)
    .sort((a, b) => a - b);
}

/**
 * A curve that is too much work for the server does not cost the user the capacity.
 * @param {Types.Checked} checked
 * @param {number | null} capacity
 * @param {Progress} progress
 */
async function loadCurve({ yaml, scenario }, capacity, progress) {
  const settings = { vary: { loadFactor: loadsAround(capacity, scenario.loadFactor ?? 1) } };
  try {
    const stage = "Trying the loads around it";
    return { curve: (await replyTo("run", yaml, { stage, settings }, progress)).runs };
  } catch (error) {
    if (progress.signal.aborted) throw error;
    return { curve: [], whyNoCurve: asProblem(error).detail };
  }
}

/**
 * A comparison is of two runs, so it leaves `vary` out, as the search that proposed it did.
 * @param {Types.Checked} checked
 * @param {boolean} isCompared
 * @param {Progress} progress
 * @returns {Promise<Types.RunReply>}
 */
function run({ yaml, scenario }, isCompared, progress) {
  const settings = isCompared && scenario.vary ? { vary: null } : undefined;
  const lists = Object.values((!isCompared && scenario.vary) || {});
  const runs = lists.reduce((product, values) => product * values.length, 1);
  const series = runs <= MAX_RUNS_WITH_SERIES ? SERIES_BUCKETS : undefined;
  return replyTo("run", yaml, { settings, series }, progress);
}

/**
 * Other names mean another service, which was pasted over the one to compare with.
 * @param {Types.Checked} checked
 */
const namesIn = ({ scenario }) => [scenario.tasks, scenario.sources].map(Object.keys).join(";");

/**
 * @param {Types.Question} question
 * @param {Types.Checked} checked
 * @param {string | undefined} beforeYaml what a run is compared with
 * @param {Progress} progress
 * @returns {Promise<Answer>}
 */
export async function answerTo(question, checked, beforeYaml, progress) {
  const asked = { ...checked, curl: curlLine(callFor(question, "")) };
  if (question === "run") {
    const before = beforeYaml && (await edit(beforeYaml, {}, progress.signal));
    const isCompared = before && namesIn(before) === namesIn(checked);
    const reply = await run(checked, Boolean(isCompared), progress);
    if (!isCompared) return { ...asked, question, reply };
    const { runs } = await run(before, true, progress);
    return { ...asked, question, reply, before: { ...before, run: runs[0] } };
  }
  if (question !== "capacity") {
    return { ...asked, question, reply: await replyTo(question, checked.yaml, {}, progress) };
  }
  const reply = await replyTo(question, checked.yaml, { series: SERIES_BUCKETS }, progress);
  return { ...asked, question, reply, ...(await loadCurve(checked, reply.loadFactor, progress)) };
}
