// A command's reply in plain words: what happened, and why if the pool said no.
/** @import { CommandReply, PoolEvent } from "../shared/types.js" */
import { count, listOf, plural } from "../shared/format.js";

const NAMED_AT_MOST = 3;

/** @type {Record<string, string>} */
export const OP_LABELS = {
  submitTask: "Submit",
  cancelTask: "Cancel",
  completeTask: "End task",
  step: "Step",
  addThread: "Add thread",
  shutdownThread: "Shut down thread",
  prestartCoreThreads: "Prestart",
  configure: "Retune",
  shutdown: "Shut down",
  shutdownNow: "Shut down now",
};

/** @type {Record<string, string>} */
const REFUSALS = {
  SHUTDOWN_STARTED: "the pool has been shut down already",
  NAME_IN_USE: "a thread has this name already",
  POOL_FULL: "the pool has its maximum of threads. Raise it under Retune",
  NO_SUCH_THREAD: "there is no such thread",
  ALREADY_STOPPING: "this thread is stopping already",
  QUEUE_STRANDED: "no thread is left to run the queue. Add one, or use Shut down now",
  NOT_QUEUED: "this task is not in the queue",
  NOT_RUNNING: "this task is not running",
  ALREADY_ENDING: "this task ends in the next step already",
};

/** @type {Record<string, string>} */
const STOPS = {
  STALLED: " Nothing more will happen by itself.",
  DEADLOCK: " The pool is deadlocked.",
};

/** @type {Record<string, string>} where a name in lower case would not do */
const WORDS = { CALLER_RAN: "run by the caller", REMOVED: "removed", THREAD_ADDED: "added" };

/**
 * The API's name for an event or a task's status, as it reads after the task's id.
 * @param {string} name
 */
export const inWords = (name) => WORDS[name] ?? name.toLowerCase().replaceAll("_", " ");

/** @param {string[]} names */
function tally(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, times]) => {
    const ofThreads = name === "REMOVED" || name === "THREAD_ADDED";
    return `${ofThreads ? plural(times, "thread") : count(times)} ${inWords(name)}`;
  });
}

/** @param {PoolEvent} event */
function describeEvent({ type, taskId, threadName }) {
  if (type === "CONFIGURED") return "settings changed";
  const place = taskId && threadName ? ` on ${threadName}` : "";
  return `${taskId ?? threadName} ${inWords(type)}${place}`;
}

/**
 * Names a few events and counts many. A change of run state is never left out.
 * @param {CommandReply} reply
 */
function describeEvents({ events = [], truncated }) {
  const others = events.filter(({ runState }) => !runState);
  const state = events.findLast(({ runState }) => runState)?.runState;
  const parts =
    others.length > NAMED_AT_MOST
      ? tally(others.map(({ type }) => type))
      : others.map(describeEvent);
  if (truncated) parts.push("more than one reply can list");
  else if (state)
    parts.push(state === "TERMINATED" ? "the pool terminated" : `the pool entered ${state}`);
  return listOf(parts);
}

/** @param {CommandReply} reply */
function describeStep(reply) {
  const clock = `The clock reads ${count(reply.step)}`;
  const events = describeEvents(reply);
  const ended = !events && reply.stopReason === "TERMINATED";
  const stop = STOPS[reply.deadlock ? "DEADLOCK" : (reply.stopReason ?? "")] ?? "";
  if (ended)
    return { outcome: "The pool has terminated, so its clock stands still.", refused: true };
  return {
    outcome: `${clock}: ${events || "nothing started or ended"}.${stop}`,
    refused: Boolean(reply.deadlock),
  };
}

/** @param {CommandReply} reply to one submit, or to a batch of them */
function describeSubmits({ results, events = [], rejection }) {
  const ofTasks = events.filter(({ taskId }) => taskId);
  const shown = results ? tally(ofTasks.map(({ type }) => type)) : ofTasks.map(describeEvent);
  const why = rejection ?? results?.findLast((result) => result.rejection)?.rejection;
  return { outcome: `${listOf(shown)}.${why ? ` ${why.detail}` : ""}`, refused: Boolean(why) };
}

/**
 * @param {string} op
 * @param {CommandReply} reply
 * @returns {{outcome: string, refused?: boolean}}
 */
export function describeReply(op, reply) {
  if (op === "step") return describeStep(reply);
  if (op === "submitTask") return describeSubmits(reply);
  if (reply.result === false) {
    const reason = reply.reason ?? "";
    return { outcome: `Refused: ${REFUSALS[reason] ?? inWords(reason)}.`, refused: true };
  }
  if (op === "completeTask") return { outcome: "It ends in the next step." };
  const events = describeEvents(reply);
  return events ? { outcome: `${events}.` } : { outcome: "Nothing was left to do.", refused: true };
}
