// A simulated pool as Java code and as Spring Boot properties.
/** @import { SimulatedPool } from "../shared/types.js" */

/** @type {Record<string, string>} */
const POLICY_CLASSES = {
  ABORT: "AbortPolicy",
  CALLER_RUNS: "CallerRunsPolicy",
  DISCARD: "DiscardPolicy",
  DISCARD_OLDEST: "DiscardOldestPolicy",
};

const JAVA_MAX_INT = 2 ** 31 - 1;
const VIRTUAL_THREADS = "# These have no effect when spring.threads.virtual.enabled is true.";

/** @param {SimulatedPool} pool */
const handler = (pool) => `new ThreadPoolExecutor.${POLICY_CLASSES[pool.rejectionPolicy]}()`;

/** @param {SimulatedPool} pool */
const springCapacity = ({ queueCapacity }) => (queueCapacity < 0 ? JAVA_MAX_INT : queueCapacity);

/** @param {SimulatedPool} pool */
const capacityArgument = ({ queueCapacity }) => (queueCapacity < 0 ? "" : queueCapacity);

/** @type {(pool: SimulatedPool, queue: string) => string} */
const construction = (pool, queue) => `ThreadPoolExecutor executor = new ThreadPoolExecutor(
    ${pool.corePoolSize}, ${pool.maximumPoolSize}, ${pool.keepAliveMillis}, TimeUnit.MILLISECONDS,
    ${queue},
    ${handler(pool)});`;

/** @param {SimulatedPool} pool */
function jdkSnippets(pool) {
  const queue =
    pool.queueCapacity === 0
      ? "new SynchronousQueue<>()"
      : `new LinkedBlockingQueue<>(${capacityArgument(pool)})`;
  // Unlike the JDK, Spring Boot lets core threads time out unless it is told otherwise.
  const properties = `${VIRTUAL_THREADS}
spring.task.execution.pool.core-size=${pool.corePoolSize}
spring.task.execution.pool.max-size=${pool.maximumPoolSize}
spring.task.execution.pool.queue-capacity=${springCapacity(pool)}
spring.task.execution.pool.allow-core-thread-timeout=${pool.allowCoreThreadTimeOut}`;
  const customizer = `@Bean
ThreadPoolTaskExecutorCustomizer rejectionPolicy() {
    return executor -> executor.setRejectedExecutionHandler(
        ${handler(pool)});
}`;
  const policy = { title: "Spring Boot 3.2 and later: the policy needs a bean", code: customizer };
  return [
    { title: "Java", code: construction(pool, queue) },
    { title: "Spring Boot, for @Async tasks", code: properties },
    ...(pool.rejectionPolicy === "ABORT" ? [] : [policy]),
  ];
}

/** @param {SimulatedPool} pool */
function tomcatSnippets(pool) {
  const java = `// TaskQueue and ThreadPoolExecutor are those of org.apache.tomcat.util.threads.
TaskQueue queue = new TaskQueue(${capacityArgument(pool)});
${construction(pool, "queue")}
queue.setParent(executor);`;
  const properties = [
    VIRTUAL_THREADS,
    `server.tomcat.threads.min-spare=${pool.corePoolSize}`,
    `server.tomcat.threads.max=${pool.maximumPoolSize}`,
    pool.queueCapacity >= 0 && "# From Spring Boot 3.3 on:",
    pool.queueCapacity >= 0 && `server.tomcat.threads.max-queue-capacity=${pool.queueCapacity}`,
    pool.rejectionPolicy !== "ABORT" &&
      `# No property sets ${pool.rejectionPolicy}: with a full queue, this pool aborts.`,
  ];
  return [
    { title: "Java", code: java },
    { title: "Spring Boot, for web requests", code: properties.filter(Boolean).join("\n") },
  ];
}

/**
 * @param {SimulatedPool} pool
 * @returns {{title: string, code: string}[]}
 */
export const snippetsFor = (pool) =>
  pool.model === "TOMCAT" ? tomcatSnippets(pool) : jdkSnippets(pool);
