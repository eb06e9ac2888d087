// Numbers and settings as people read them.

const WHOLE = new Intl.NumberFormat("en");
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const UNKNOWN = "–";

/** @param {number} value */
export const count = (value) => WHOLE.format(value);

/** @param {number | null} value */
export const approximate = (value) => (value === null ? UNKNOWN : ROUGH.format(value));

/** @param {number | null} fraction */
export const percent = (fraction) =>
  fraction === null ? UNKNOWN : `${approximate(fraction * 100)}%`;

/**
 * @param {number} value
 * @param {string} noun
 */
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number | null} millis */
export function duration(millis) {
  if (millis === null) return UNKNOWN;
  if (millis < 1000) return `${approximate(millis)} ms`;
  if (millis < 120_000) return `${approximate(millis / 1000)} s`;
  if (millis < 7_200_000) return `${approximate(millis / 60_000)} min`;
  return `${approximate(millis / 3_600_000)} h`;
}

/** @param {number} limit a queue's capacity */
export const capacity = (limit) => (limit < 0 ? "unbounded" : count(limit));

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listOf = (items) => LIST.format(items);

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
