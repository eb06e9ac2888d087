// How the pool stands at one moment, in a sentence or three: what, why, and what to change.
/** @import { State } from "../shared/types.js" */
import { count, plural } from "../shared/format.js";

/** @type {Record<string, string>} */
const WHEN_FULL = {
  ABORT: "the next task is rejected",
  CALLER_RUNS: "the next task's caller runs it",
  DISCARD: "the next task is thrown away",
  DISCARD_OLDEST: "the next task pushes out the oldest",
};

/**
 * @param {State} state a running pool's, with tasks in its queue
 * @returns {[string, string]}
 */
function backlog({ config, stats }) {
  const waiting = `${plural(stats.queueSize, "task")} ${stats.queueSize === 1 ? "is" : "are"} waiting.`;
  if (stats.poolSize === 0) return [waiting, "The pool has no thread."];
  if (stats.activeCount < stats.poolSize)
    return [waiting, "An idle thread takes one in the next step."];
  const busy = "Every thread is busy";
  const queueIsFull = config.queueCapacity >= 0 && stats.queueSize >= config.queueCapacity;
  const canGrow = config.model !== "MANUAL" && stats.poolSize < config.maximumPoolSize;
  if (queueIsFull && !canGrow) {
    const more = config.model === "MANUAL" ? "Add a thread, or raise" : "Raise the maximum or";
    const next = WHEN_FULL[config.rejectionPolicy];
    return [
      "The pool is full.",
      `${busy} and the queue has no room, so ${next}. ${more} the queue's capacity.`,
    ];
  }
  if (canGrow && config.model === "JDK") {
    return [waiting, `${busy}, and the pool grows past its core size only when the queue is full.`];
  }
  return [waiting, `${busy}.`];
}

/**
 * @param {State} state
 * @returns {[verdict: string, why: string]}
 */
export function verdictOn(state) {
  const { runState, stats, threads, deadlock } = state;
  if (deadlock) {
    // The count leaves out the tasks that are stuck behind these.
    const stuck = plural(deadlock.taskCount, "task");
    return ["The pool is deadlocked.", `At least ${stuck} can never go on.`];
  }
  if (
    stats.activeCount > 0 &&
    threads.every(({ remainingSteps }) => !remainingSteps) &&
    (stats.queueSize === 0 || stats.activeCount === stats.poolSize)
  ) {
    return ["No task will end by itself.", "Each running one is open, or waits for another."];
  }
  if (runState === "TERMINATED") return ["The pool has terminated.", "It takes no more tasks."];
  if (runState !== "RUNNING") {
    const left = stats.activeCount + stats.queueSize;
    const why = left > 0 ? `It has ${plural(left, "task")} left to end.` : "Step on to see it end.";
    return ["The pool is shutting down.", why];
  }
  if (stats.queueSize > 0) return backlog(state);
  if (stats.activeCount === 0) return ["The pool is idle.", "No task is running or waiting."];
  const running = `${count(stats.activeCount)} ${stats.activeCount === 1 ? "is" : "are"} running.`;
  return ["No task is queued.", running];
}
