// The shapes of a scenario and of its replies, as far as the page reads them.
/** @import { Snippet, Warning } from "../shared/types.js" */

/**
 * @typedef {"pools" | "resources" | "cpus"} Kind
 * @typedef {"run" | "remedies" | "capacity" | "tune"} Question
 * @typedef {Record<string, unknown>} Settings values by path
 * @typedef {{p99ResponseMillis?: number, failedFraction?: number}} Objective
 * @typedef {{hold?: string, call?: string, submit?: string, computeMillis?: unknown, cpu?: string,
 *   steps?: Step[]}} Step
 * @typedef {{atSeconds: number, seconds: number, slow: string, factor: number}} Incident
 * @typedef {{task: string, users?: number, objective?: Objective,
 *   arrivals?: {ratePerSecond?: number}}} Source
 */

/**
 * @typedef {object} Scenario
 * @property {number} seconds
 * @property {number} [loadFactor]
 * @property {Record<string, object>} [pools]
 * @property {Record<string, object>} [resources]
 * @property {Record<string, object>} [cpus]
 * @property {Record<string, {pool?: string, steps: Step[]}>} tasks
 * @property {Record<string, Source>} sources
 * @property {Incident[]} [incidents]
 * @property {Objective} [objective]
 * @property {Record<string, unknown[]>} [vary]
 */

/** @typedef {{yaml: string, scenario: Scenario}} Checked a text that the server has accepted */

/**
 * @typedef {object} SourceResult
 * @property {number} requests
 * @property {number} attempts
 * @property {number} failedFraction
 * @property {number} requestsPerSecond
 * @property {number} goodputPerSecond
 * @property {Record<string, number>} failures
 * @property {{mean: number, p99: number} | null} responseMillis
 * @property {Record<string, number> | null} breakdown
 */

/**
 * @typedef {{utilization: number, capacity: number, largestQueueSize?: number}} PartResult
 * @typedef {Record<string, Record<string, (number | null)[]>>} Buckets by name, then by measure
 * @typedef {{bucketMillis: number, replications: number} & Record<Kind | "sources", Buckets>} Series
 */

/**
 * @typedef {object} Run
 * @property {Settings} settings
 * @property {boolean} [meetsObjective]
 * @property {{source: string, limit: string}[]} [misses]
 * @property {string | null} bottleneck
 * @property {number | null} recoverySeconds
 * @property {number} wastedFraction
 * @property {{among: string[]} | null} deadlock
 * @property {Record<string, SourceResult>} sources
 * @property {Record<string, PartResult>} pools
 * @property {Record<string, PartResult>} resources
 * @property {Record<string, PartResult>} cpus
 * @property {Series} [series]
 * @property {Warning[]} warnings
 */

/**
 * @typedef {{summary: string, assumptions: string[], warnings: Warning[]}} Reply
 * @typedef {Reply & {runs: Run[]}} RunReply
 * @typedef {Reply & {loadFactor: number | null, requestsPerSecond: number | null,
 *   run: Run | null}} CapacityReply
 * @typedef {Reply & {settings: Settings | null, settingsIfSlower: Settings | null,
 *   deploy: Snippet[]}} TuneReply
 * @typedef {{settings: Settings, description: string, meetsObjective: boolean,
 *   holdsOnOtherSeeds: boolean | null, deploy: Snippet[], run: Run}} Remedy
 * @typedef {Reply & {remedies: Remedy[], tried: {description: string, reason: string}[],
 *   run: Run}} RemediesReply
 */

/**
 * @typedef {object} Change what an answer proposes
 * @property {Settings} settings
 * @property {Snippet[]} deploy
 * @property {boolean} [isLucky] it meets the objective on the scenario's seed, but not on others
 */

/**
 * @typedef {object} Actions what the buttons of an answer do
 * @property {(question: Question) => void} ask
 * @property {(change: Change) => void} apply
 * @property {() => void} undo
 * @property {() => void} keep
 */

export {};
