// A draft's guesses. They are read from its comments, so they survive a link, a file and a paste.

/**
 * @typedef {object} Guess
 * @property {string} path of the value below the comment; in a list, it names no setting
 * @property {string} why
 * @property {number} first the index of the comment's first line
 * @property {number} last the index of the value's line
 */

const START = /^\s*# GUESS: ?/;
const COMMENT = /^\s*# ?/;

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

/** @param {string} yaml */
export function guessesIn(yaml) {
  const lines = yaml.split("\n");
  /** @type {Guess[]} */
  const guesses = [];
  lines.forEach((line, first) => {
    if (!START.test(line)) return;
    let last = first + 1;
    while (COMMENT.test(lines[last] ?? "") && !START.test(lines[last])) last++;
    const words = lines
      .slice(first, last)
      .map((each) => each.replace(START, "").replace(COMMENT, ""));
    guesses.push({ path: pathAt(lines, last), why: words.join(" "), first, last });
  });
  return guesses;
}

/**
 * A value that the user has set is no longer a guess, so its comment goes.
 * @param {string} yaml
 * @param {string[]} paths
 */
export function withoutGuesses(yaml, paths) {
  const settled = guessesIn(yaml).filter(({ path }) => paths.includes(path));
  const isKept = (/** @type {number} */ index) =>
    !settled.some(({ first, last }) => index >= first && index < last);
  return yaml
    .split("\n")
    .filter((_, index) => isKept(index))
    .join("\n");
}
