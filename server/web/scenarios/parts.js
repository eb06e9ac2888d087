// Reading a scenario and a run: values by path, parts, and figures over all sources.
/** @import { Kind, PartResult, Run, Settings } from "./types.js" */

/** @type {Record<Kind, {noun: string, unit: string}>} */
export const KINDS = {
  pools: { noun: "Pool", unit: "thread" },
  resources: { noun: "Resource", unit: "permit" },
  cpus: { noun: "CPU", unit: "core" },
};

/** @typedef {PartResult & {kind: Kind, name: string, path: string, hue: string}} Part */

const HUES = 6;

/**
 * The name of a colour of the style sheet.
 * @param {number} index
 */
export const hueOf = (index) => `series-${(index % HUES) + 1}`;

/**
 * A run's pools, resources and CPUs. Each has the same colour in every chart.
 * @param {Run} run
 * @returns {Part[]}
 */
export const partsOf = (run) =>
  /** @type {Kind[]} */ (Object.keys(KINDS))
    .flatMap((kind) => Object.entries(run[kind]).map(([name, part]) => ({ ...part, kind, name })))
    .map((part, index) => ({ ...part, path: `${part.kind}.${part.name}`, hue: hueOf(index) }));

/**
 * Every plain value in a tree, by its path. A null is as good as absent.
 * @param {unknown} tree
 * @returns {Settings}
 */
export function flatten(tree, path = "", /** @type {Settings} */ values = {}) {
  if (Array.isArray(tree)) {
    tree.forEach((item, index) => flatten(item, `${path}[${index}]`, values));
  } else if (tree && typeof tree === "object") {
    for (const [key, item] of Object.entries(tree)) {
      flatten(item, path ? `${path}.${key}` : key, values);
    }
  } else if (tree !== null) {
    values[path] = tree;
  }
  return values;
}

/** @param {unknown} value of a setting */
export const valueText = (value) =>
  typeof value === "object" ? JSON.stringify(value) : String(value ?? "not set");

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Percentiles do not add up, so `p99` is that of the slowest source.
 * @param {Run} run
 */
export function totalsOf(run) {
  const sources = Object.values(run.sources);
  const requests = sum(sources.map((each) => each.requests));
  const failed = sum(sources.map((each) => each.failedFraction * each.requests));
  const p99s = sources.flatMap((each) => each.responseMillis?.p99 ?? []);
  return {
    requestsPerSecond: sum(sources.map((each) => each.requestsPerSecond)),
    goodputPerSecond: sum(sources.map((each) => each.goodputPerSecond)),
    failedFraction: requests > 0 ? failed / requests : null,
    p99: p99s.length > 0 ? Math.max(...p99s) : null,
  };
}
