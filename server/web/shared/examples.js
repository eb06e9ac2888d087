// Creating executors, and ways in which real pools surprise people, each with its cure.
/** @import { ViewContext } from "./types.js" */
import { curlLine, request } from "./client.js";

/** @type {(taskId: string, durationSteps: number) => object} */
const task = (taskId, durationSteps) => ({
  op: "submitTask",
  taskId,
  durationSteps,
  interruptible: true,
});

/** @type {(count: number, durationSteps: number, first?: number) => object[]} */
const tasks = (count, durationSteps, first = 1) =>
  Array.from({ length: count }, (_, index) => task(`t${first + index}`, durationSteps));

const step = (/** @type {number} */ steps) => ({ op: "step", steps });

const trickle = tasks(15, 1, 7).flatMap((each) => [each, step(2)]);

/**
 * A creation body with nothing left to defaults, so that it equals the executor's export.
 * @param {{corePoolSize: number, maximumPoolSize: number} & Record<string, unknown>} settings
 * @param {object[]} commands
 */
const pool = (settings, commands) => ({
  model: "JDK",
  keepAliveSteps: 60,
  queueCapacity: -1,
  rejectionPolicy: "ABORT",
  allowCoreThreadTimeOut: false,
  terminatedHookSteps: 0,
  ...settings,
  commands,
});

const ELASTIC = { corePoolSize: 8, allowCoreThreadTimeOut: true };

/** A cure's `changes` replace parts of the example's `body`. */
export const EXAMPLES = [
  {
    name: "never-grows",
    title: "The pool that never grows",
    description:
      "Eight threads are allowed, yet two do all the work. The JDK goes past the core size only " +
      "when the queue is full, and an unbounded queue never is.",
    body: pool({ corePoolSize: 2, maximumPoolSize: 8 }, [...tasks(10, 5), step(12)]),
    cure: {
      label: "Make the core 8, and let it time out",
      result: "All eight threads work, and the ten tasks are done by step 10.",
      changes: ELASTIC,
    },
  },
  {
    name: "tomcat-grows-first",
    title: "Tomcat grows first",
    description:
      "With the settings that keep the JDK at two threads, Tomcat does the opposite: it starts " +
      "all eight, and only then lets a task wait.",
    body: pool({ model: "TOMCAT", corePoolSize: 2, maximumPoolSize: 8 }, [
      ...tasks(10, 5),
      step(7),
    ]),
    cure: {
      label: "Lower the maximum to 4",
      result:
        "Every burst reaches the maximum, so set it to what the systems behind the pool can " +
        "bear. Here at most four tasks run at once.",
      changes: { maximumPoolSize: 4 },
    },
  },
  {
    name: "core-zero",
    title: "Zero means one",
    description:
      "Core 0 and maximum 8 looks elastic. Behind an unbounded queue it runs your tasks one " +
      "after another, on a single thread.",
    body: pool({ corePoolSize: 0, maximumPoolSize: 8 }, [...tasks(5, 3), step(10)]),
    cure: {
      label: "Make the core 8, and let it time out",
      result:
        "The five tasks run together, and the pool still falls to no threads when it is quiet.",
      changes: { ...ELASTIC, keepAliveSteps: 5 },
    },
  },
  {
    name: "never-shrinks",
    title: "The pool that never shrinks",
    description:
      "One thread could handle what follows the spike. But the four take turns, so none is idle " +
      "long enough to retire.",
    body: pool({ corePoolSize: 1, maximumPoolSize: 4, keepAliveSteps: 10, queueCapacity: 2 }, [
      ...tasks(6, 2),
      step(4),
      ...trickle,
    ]),
    cure: {
      label: "Shorten the keep-alive to 2",
      result: "A thread retires before its next turn comes, so the pool shrinks to one.",
      changes: { keepAliveSteps: 2 },
    },
  },
  {
    name: "late-task-overtakes",
    title: "Last in, first served",
    description:
      "t2 and t3 fill the queue, so t4 earns a fresh thread. It has finished by the time they " +
      "get to start.",
    body: pool({ corePoolSize: 1, maximumPoolSize: 2, queueCapacity: 2 }, [
      ...tasks(4, 4),
      step(8),
    ]),
    cure: {
      label: "Make core and maximum equal",
      result: "With a core of 2, tasks start in the order in which they came.",
      changes: { corePoolSize: 2 },
    },
  },
  {
    name: "nested-deadlock",
    title: "The pool that waits for itself",
    description:
      "Two pages each hold a thread and wait for a part. The parts wait in the queue for a " +
      "thread. No third one starts, since the queue is not full.",
    body: pool({ corePoolSize: 2, maximumPoolSize: 10, queueCapacity: 100 }, [
      ...[1, 2].map((n) => ({ ...task(`page${n}`, 1), waitsFor: [`part${n}`] })),
      ...[1, 2].map((n) => task(`part${n}`, 1)),
      step(4),
    ]),
    cure: {
      label: "Make the core 3",
      result:
        "The third thread runs the parts. But three pages at once would stop this pool too, so " +
        "the lasting cure is a separate pool for the parts.",
      changes: { corePoolSize: 3 },
    },
  },
  {
    name: "stop-does-not-stop",
    title: "shutdownNow only asks",
    description:
      "t2 obeys the interrupt and t3 is handed back. t1 pays no attention, and the pool cannot " +
      "terminate until it is done.",
    body: pool({ corePoolSize: 2, maximumPoolSize: 2, queueCapacity: 5 }, [
      { ...task("t1", 6), interruptible: false },
      ...tasks(2, 6, 2),
      { op: "shutdownNow" },
      step(6),
    ]),
    cure: {
      label: "Make t1 obey the interrupt",
      result:
        "No setting helps, but with tasks that check for an interrupt, the pool ends in one step.",
      changes: { commands: [...tasks(3, 6), { op: "shutdownNow" }, step(1)] },
    },
  },
];

/** @typedef {typeof EXAMPLES[number]} Example */

/**
 * An id that says where an executor came from, and that others are unlikely to have taken.
 * @param {string} stem
 */
export const freshId = (stem) =>
  `${stem.slice(0, 94)}-${Math.random().toString(36).slice(2, 7).padEnd(5, "0")}`;

/** @type {(example: Example, cured: boolean) => {stem: string, body: Example["body"]}} */
const variant = ({ name, body, cure }, cured) =>
  cured ? { stem: `${name}-cured`, body: { ...body, ...cure.changes } } : { stem: name, body };

/**
 * The example that this id suggests. Anyone may use such an id, so only the history can tell.
 * @param {string} id
 */
export const exampleOf = (id) =>
  EXAMPLES.flatMap((example) =>
    [false, true].map((cured) => ({ example, cured, ...variant(example, cured) })),
  ).find(({ stem }) => id.slice(0, -5) === `${stem}-`);

/**
 * Creates an executor and goes to its page. The curl line leaves the id to the server, since this
 * one is taken by the time that anyone pastes it.
 * @param {ViewContext} context
 * @param {string} id if it is empty, the server picks one
 * @param {object} body
 * @param {string} query for the page's address
 */
export async function createExecutor(context, id, body, query = "") {
  const unnamed = { method: "POST", path: "executors", body };
  const { data } = await request(id ? { method: "PUT", path: `executors/${id}`, body } : unnamed);
  const report = { label: "Create", outcome: data.id, curl: curlLine(unnamed) };
  context.goTo(`#/executors/${data.id}${query}`, report);
}

/**
 * Creates an executor that has run the example, and replays it.
 * @param {ViewContext} context
 * @param {Example} example
 */
export function watchExample(context, example, cured = false) {
  const { stem, body } = variant(example, cured);
  return createExecutor(context, freshId(stem), body, "?step=0&play");
}
