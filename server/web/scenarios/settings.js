// Which of a scenario's settings the form offers, and in what words.
/** @import { Scenario, Source } from "./types.js" */
import { MODELS, POLICIES } from "../shared/config-fields.js";

/**
 * @typedef {object} Setting
 * @property {string} key its path within its group
 * @property {string} label
 * @property {string} [absent] what holds when it is not set
 * @property {Record<string, string>} [choices] the first holds when it is not set
 * @property {boolean} [isPercent] a fraction, which people type as a percentage
 */

/** @typedef {{noun: string, name?: string, path: string, settings: Setting[]}} Group */

/** @type {Setting[]} */
const POOL = [
  { key: "corePoolSize", label: "Core threads" },
  { key: "maximumPoolSize", label: "Maximum threads", absent: "as core" },
  { key: "queueCapacity", label: "Queue capacity", absent: "unbounded" },
  { key: "maxQueueMillis", label: "Longest queueing (ms)", absent: "no limit" },
  { key: "model", label: "Model", choices: MODELS },
  { key: "rejectionPolicy", label: "When full", choices: POLICIES },
];

/** @type {Setting[]} */
const RESOURCE = [
  { key: "size", label: "Permits" },
  { key: "timeoutMillis", label: "Longest wait (ms)", absent: "no limit" },
];

/** @type {Setting[]} */
const CALLER = [
  { key: "timeoutMillis", label: "Time-out (ms)", absent: "none" },
  { key: "retries", label: "Retries", absent: "0" },
  { key: "retryBudget", label: "Retry budget (%)", absent: "no limit", isPercent: true },
];

/** @type {Setting[]} */
const INCIDENT = [
  { key: "atSeconds", label: "Starts at (s)" },
  { key: "seconds", label: "Lasts (s)" },
  { key: "factor", label: "Times slower" },
];

/** @type {Setting[]} */
const OBJECTIVE = [
  { key: "p99ResponseMillis", label: "p99 response (ms)", absent: "any" },
  { key: "meanResponseMillis", label: "Mean response (ms)", absent: "any" },
  { key: "failedFraction", label: "Failed (%)", absent: "0", isPercent: true },
  { key: "recoverySeconds", label: "Recovery (s)", absent: "any" },
];

/** @type {Setting[]} */
const TRAFFIC = [
  { key: "loadFactor", label: "Times the traffic", absent: "1" },
  { key: "seconds", label: "Seconds to simulate" },
];

/**
 * Phases and listed arrivals have no one rate, so they are left to the YAML.
 * @param {Source} source
 * @returns {Setting[]}
 */
function rateOf({ users, arrivals }) {
  if (users) return [{ key: "users", label: "Users" }];
  if (!arrivals?.ratePerSecond) return [];
  return [{ key: "arrivals.ratePerSecond", label: "Requests a second" }];
}

/**
 * @param {Scenario} scenario
 * @returns {Group[]}
 */
export function groupsOf(scenario) {
  /** @type {(kind: "pools" | "resources" | "cpus", noun: string, settings: Setting[]) => Group[]} */
  const parts = (kind, noun, settings) =>
    Object.keys(scenario[kind] ?? {}).map((name) => ({
      noun,
      name,
      path: `${kind}.${name}`,
      settings,
    }));
  const sources = Object.entries(scenario.sources);
  const ownObjectives = sources.filter(([, { objective }]) => objective);
  const sharesObjective = ownObjectives.length < sources.length;
  return [
    ...parts("pools", "Pool", POOL),
    ...parts("resources", "Resource", RESOURCE),
    ...parts("cpus", "CPU", [{ key: "cores", label: "Cores" }]),
    ...sources.map(([name, source]) => ({
      noun: "Source",
      name,
      path: `sources.${name}`,
      settings: [...rateOf(source), ...CALLER],
    })),
    ...(scenario.incidents ?? []).map(({ slow }, index) => ({
      noun: "Incident in",
      name: slow,
      path: `incidents[${index}]`,
      settings: INCIDENT,
    })),
    ...(sharesObjective ? [{ noun: "Objective", path: "objective", settings: OBJECTIVE }] : []),
    ...ownObjectives.map(([name]) => ({
      noun: "Objective of",
      name,
      path: `sources.${name}.objective`,
      settings: OBJECTIVE,
    })),
    { noun: "Traffic", path: "", settings: TRAFFIC },
  ];
}

/** @type {(group: Group, setting: Setting) => string} */
export const pathOf = (group, { key }) => (group.path ? `${group.path}.${key}` : key);
