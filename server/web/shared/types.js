// The shapes of the API's replies, for the type checker. openapi.yaml describes them in full.

/**
 * @typedef {object} Config
 * @property {"MANUAL" | "JDK" | "TOMCAT"} model
 * @property {number} corePoolSize
 * @property {number} maximumPoolSize
 * @property {number} keepAliveSteps
 * @property {number} queueCapacity -1 is unbounded
 * @property {string} rejectionPolicy
 * @property {boolean} allowCoreThreadTimeOut
 * @property {number} terminatedHookSteps
 */

/**
 * @typedef {"poolSize" | "activeCount" | "queueSize" | "largestPoolSize" | "largestQueueSize"
 *   | "submitted" | "completed" | "interrupted" | "rejected" | "discarded" | "dropped"
 *   | "callerRan" | "cancelled" | "drained"} Counter
 * @typedef {object} Warning
 * @property {string} code
 * @property {string} detail
 * @property {import("./problem.js").NamedOption[]} [options]
 * @property {true} [underminesAnswer]
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {number} version
 * @property {number} step
 * @property {number} lastSeq
 * @property {string} runState
 * @property {number} ctl
 * @property {Config} config
 * @property {Record<Counter, number> & {failed?: number}} stats
 * @property {Warning[]} warnings
 */

/**
 * @typedef {object} Thread
 * @property {string} threadName
 * @property {"IDLE" | "RUNNING" | "STOPPING"} state
 * @property {string} [taskId]
 * @property {number | null} [remainingSteps] null while the task is open or waits
 * @property {boolean} [open]
 * @property {string[]} [waitingFor]
 * @property {number} [idleSteps]
 */

/**
 * @typedef {{taskId: string, threadName: string, awaitedTaskId: string}} Wait
 * @typedef {{kind: "CIRCLE" | "STARVATION", taskCount: number, waits: Wait[]}} Deadlock
 * @typedef {Summary & {threads: Thread[], queue: string[], deadlock?: Deadlock}} State
 */

/**
 * @typedef {object} PoolEvent
 * @property {number} seq
 * @property {number} step
 * @property {string} type
 * @property {string} [threadName]
 * @property {string} [taskId]
 * @property {string} [runState]
 * @property {Record<string, {from: unknown, to: unknown}>} [changes] of the settings
 */

/** @typedef {{reason: string, detail: string}} Rejection */

/**
 * @typedef {object} Task
 * @property {string} taskId
 * @property {string} status
 * @property {number | null} durationSteps null if the task is open
 * @property {string[]} [waitsFor]
 * @property {string[]} [waitingFor] those of `waitsFor` that still hold it up
 * @property {number} submittedAt
 * @property {number | null} startedAt
 * @property {number | null} endedAt
 * @property {string | null} threadName
 * @property {Rejection} [rejection]
 */

/**
 * @typedef {object} CommandReply
 * @property {number} version
 * @property {number} step
 * @property {unknown} [result]
 * @property {{result: unknown, rejection?: Rejection}[]} [results] of a batch
 * @property {Rejection} [rejection]
 * @property {PoolEvent[]} [events]
 * @property {string} [reason]
 * @property {string} [stopReason]
 * @property {Deadlock} [deadlock]
 * @property {boolean} [truncated]
 */

/**
 * @typedef {Omit<Config, "keepAliveSteps" | "terminatedHookSteps">
 *   & {keepAliveMillis: number}} SimulatedPool
 * @typedef {Record<"mean" | "p50" | "p99" | "max", number | null>} Percentiles
 * @typedef {{bucketMillis: number} & Record<"arrivals" | "losses" | "peakThreads"
 *   | "peakBusyThreads" | "peakQueue" | "maxWaitMillis", number[]>} Series
 */

/**
 * @typedef {object} Run
 * @property {SimulatedPool} pool
 * @property {number} durationFactor
 * @property {number} submitted
 * @property {number} callerRan
 * @property {number} lostFraction
 * @property {Percentiles} waitMillis
 * @property {Percentiles} responseMillis
 * @property {number} largestPoolSize
 * @property {number} largestQueueSize
 * @property {number | null} utilization
 * @property {Warning[]} warnings
 * @property {boolean} [meetsObjective]
 * @property {Series} [series]
 */

/**
 * @typedef {object} Workload
 * @property {number} tasks
 * @property {number} spanMillis
 * @property {number | null} offeredLoad
 * @property {number} peakConcurrency
 * @property {Record<string, string | number | null>} [source] how a trace was read
 */

/** @typedef {{title: string, language: string, text: string, note: string}} Snippet */

/**
 * @typedef {object} Sizing
 * @property {string} summary
 * @property {string} advice
 * @property {Snippet[]} deploy
 * @property {number | null} threadsToDeploy null if no size is known to be safe
 * @property {number | null} threads
 * @property {number | null} threadsIfSlower
 * @property {Run | null} run
 * @property {Run | null} oneFewer
 * @property {Workload} workload
 * @property {string[]} assumptions
 * @property {Warning[]} warnings
 */

/**
 * @typedef {object} Report
 * @property {string} label
 * @property {string} outcome
 * @property {string} curl
 * @property {boolean} [failed] the request did
 * @property {boolean} [refused] the request worked, and the pool said no
 */

/**
 * What the router hands to a view.
 * @typedef {object} ViewContext
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborts when the user leaves
 * @property {(report: Report) => void} report shows an action's outcome
 * @property {(hash: string, report: Report) => void} goTo shows it on another view, unless the user
 *   has left already
 */

export {};
