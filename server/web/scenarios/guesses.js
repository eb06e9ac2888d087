// A draft's guesses. Read from its comments, they survive a link, a file and a paste.
import { lastName } from "../shared/wording.js";

/**
 * @typedef {object} Guess
 * @property {string} path of the value below the comment; in a list, it names no setting
 * @property {string} why
 * @property {number} first the index of the comment's first line
 * @property {number} last the index of the value's line
 */

const COMMENT = /^\s*# ?/;
const NOTE = /^\s*# GUESS: ?/;

/**
 * The keys that lead to a line, going by indentation, which is enough for what a draft writes.
 * @param {string[]} lines
 * @param {number} index
 */
function pathAt(lines, index) {
  const keys = [];
  for (let depth = Infinity; index >= 0 && depth > 0; index--) {
    const [, indent, key] = /^( *)([^\s#][^:]*)/.exec(lines[index] ?? "") ?? [];
    if (!key || indent.length >= depth) continue;
    depth = indent.length;
    keys.unshift(key.replaceAll('"', ""));
  }
  return keys.join(".");
}

/** @type {(yaml: string) => Guess[]} */
function notesIn(yaml) {
  const lines = yaml.split("\n");
  return lines.flatMap((line, first) => {
    if (!NOTE.test(line)) return [];
    let last = first + 1;
    while (COMMENT.test(lines[last] ?? "") && !NOTE.test(lines[last])) last++;
    const rest = lines.slice(first + 1, last).map((each) => each.replace(COMMENT, ""));
    return {
      path: pathAt(lines, last),
      why: [line.replace(NOTE, ""), ...rest].join(" "),
      first,
      last,
    };
  });
}

/** @param {string} yaml */
export function guessesIn(yaml) {
  const guesses = notesIn(yaml);
  return guesses.map((guess) => {
    if (guess.why !== "As above.") return guess;
    const alike = guesses.find(({ path }) => lastName(path) === lastName(guess.path));
    return { ...guess, why: alike?.why ?? guess.why };
  });
}

/** @type {(guess: Guess, path: string) => boolean} a guess at a mapping covers its own values */
export const covers = (guess, path) => [path, path.replace(/\.[^.]*$/, "")].includes(guess.path);

/**
 * A value that the user has set is no longer a guess, so its comment goes.
 * @param {string} yaml
 * @param {string[]} paths
 */
export function withoutGuesses(yaml, paths) {
  const settled = guessesIn(yaml).filter((guess) => paths.some((path) => covers(guess, path)));
  const isKept = (/** @type {number} */ index) =>
    !settled.some(({ first, last }) => index >= first && index < last);
  return yaml
    .split("\n")
    .filter((_, index) => isKept(index))
    .join("\n");
}
