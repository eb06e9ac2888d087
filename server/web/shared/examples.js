// Six ways in which real pools surprise people, each as a body that creates the executor.

/** @type {(count: number, durationSteps: number, first?: number) => object[]} */
const tasks = (count, durationSteps, first = 1) =>
  Array.from({ length: count }, (_, index) => ({
    op: "submitTask",
    taskId: `t${first + index}`,
    durationSteps,
  }));

const step = (/** @type {number} */ steps) => ({ op: "step", steps });

const trickle = tasks(15, 1, 7).flatMap((task) => [task, step(2)]);

export const EXAMPLES = [
  {
    name: "never-grows",
    title: "The pool that never grows",
    description:
      "Eight threads are allowed, yet two do all the work. The JDK goes past the core size only " +
      "when the queue is full, and an unbounded queue never is.",
    body: {
      model: "JDK",
      corePoolSize: 2,
      maximumPoolSize: 8,
      commands: [...tasks(10, 5), step(12)],
    },
  },
  {
    name: "tomcat-grows-first",
    title: "Tomcat grows first",
    description:
      "With the settings that keep the JDK at two threads, Tomcat does the opposite: it starts " +
      "all eight, and only then lets a task wait.",
    body: {
      model: "TOMCAT",
      corePoolSize: 2,
      maximumPoolSize: 8,
      commands: [...tasks(10, 5), step(7)],
    },
  },
  {
    name: "core-zero",
    title: "Zero means one",
    description:
      "Core 0 and maximum 8 looks elastic. Behind an unbounded queue it runs your tasks one " +
      "after another, on a single thread.",
    body: {
      model: "JDK",
      corePoolSize: 0,
      maximumPoolSize: 8,
      commands: [...tasks(5, 3), step(10)],
    },
  },
  {
    name: "never-shrinks",
    title: "The pool that never shrinks",
    description:
      "One thread could handle what follows the spike. But the four take turns, so none is idle " +
      "long enough to retire.",
    body: {
      model: "JDK",
      corePoolSize: 1,
      maximumPoolSize: 4,
      keepAliveSteps: 10,
      queueCapacity: 2,
      commands: [...tasks(6, 2), step(4), ...trickle],
    },
  },
  {
    name: "late-task-overtakes",
    title: "Last in, first served",
    description:
      "t2 and t3 fill the queue, so t4 earns a fresh thread. It has finished by the time they " +
      "get to start.",
    body: {
      model: "JDK",
      corePoolSize: 1,
      maximumPoolSize: 2,
      queueCapacity: 2,
      commands: [...tasks(4, 4), step(8)],
    },
  },
  {
    name: "stop-does-not-stop",
    title: "shutdownNow only asks",
    description:
      "t2 obeys the interrupt and t3 is handed back. t1 pays no attention, and the pool cannot " +
      "terminate until it is done.",
    body: {
      model: "JDK",
      corePoolSize: 2,
      maximumPoolSize: 2,
      queueCapacity: 5,
      commands: [
        { op: "submitTask", taskId: "t1", durationSteps: 6, interruptible: false },
        ...tasks(2, 6, 2),
        { op: "shutdownNow" },
        step(6),
      ],
    },
  },
];

/**
 * An id that says where an executor came from, and that others are unlikely to have taken.
 * @param {string} stem
 */
export const freshId = (stem) =>
  `${stem.slice(0, 94)}-${Math.random().toString(36).slice(2, 7).padEnd(5, "0")}`;

/**
 * The example from which `freshId` made this id, if any.
 * @param {string} id
 */
export const exampleOf = (id) => EXAMPLES.find(({ name }) => id.slice(0, -5) === `${name}-`);
