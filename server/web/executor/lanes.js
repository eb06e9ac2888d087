// Works out what each thread did, from a state and the events that led to it.
/** @import { PoolEvent, State } from "../shared/types.js" */

/**
 * @typedef {object} Span
 * @property {"alive" | "completed" | "failed" | "interrupted" | "running" | "remaining"} kind
 * @property {number} from -Infinity if it began before the events at hand
 * @property {number} to
 * @property {string} [taskId]
 */

/** @typedef {{name: string, spans: Span[], life?: Span, task?: Span}} Lane */

/**
 * Walks backward from the state, so that the older part of a long log is never needed.
 * @param {State} state
 * @param {PoolEvent[]} events
 * @param {number} firstStep what ended before it is left out
 * @returns {Lane[]} in the pool's own thread order
 */
export function lanesOf({ step: now, threads, config }, events, firstStep) {
  /** @type {Map<string, Lane>} */
  const lanes = new Map();
  /** @type {(name: string, kind: Span["kind"], to: number, taskId?: string) => Lane} */
  function ended(name, kind, to, taskId) {
    const lane = lanes.get(name) ?? { name, spans: [] };
    const span = { kind, from: -Infinity, to, taskId };
    lanes.set(name, lane);
    lane.spans.push(span);
    lane[kind === "alive" ? "life" : "task"] = span;
    return lane;
  }

  for (const { threadName, taskId, remainingSteps } of threads) {
    ended(threadName, "alive", now);
    if (!taskId) continue;
    const { spans } = ended(threadName, "running", now, taskId);
    if (remainingSteps)
      spans.push({ kind: "remaining", from: now, to: now + remainingSteps, taskId });
  }
  for (const { type, step, threadName = "", taskId } of events.toReversed()) {
    if (step < firstStep) break;
    const { life, task } = lanes.get(threadName) ?? {};
    if (type === "REMOVED") ended(threadName, "alive", step);
    else if (type === "COMPLETED") ended(threadName, "completed", step, taskId);
    else if (type === "FAILED") ended(threadName, "failed", step, taskId);
    else if (type === "INTERRUPTED") ended(threadName, "interrupted", step, taskId);
    else if (type === "STARTED" && task) task.from = step;
    else if (type === "THREAD_ADDED" && life) life.from = step;
  }

  // worker-9 comes before worker-10, but names that a user chose go by their bytes.
  const byLength = config.model === "MANUAL" ? 0 : 1;
  return [...lanes.values()].sort(
    (a, b) => byLength * (a.name.length - b.name.length) || (a.name < b.name ? -1 : 1),
  );
}
