// Puts the API's messages into a form's words.

/**
 * A warning, a problem or any other text from the API.
 * @typedef {object} Message
 * @property {string} detail
 * @property {string} [field] the one at fault, whose name may also be a plain word
 * @property {import("./problem.js").NamedOption[]} [options] those that the text names
 */

const QUOTED = /"[^"]*"/;
const NAME = /\w+(?:\[\d+\])?(?:\.\w+(?:\[\d+\])?)*/;
const SENTENCE_END = /(?<=\.) (?=[A-Z]|curl )/;
const FOR_A_SHELL = /curl -|^In a URL|put @ before|taken as a trace|^Other seeds/;
const URL_CLAUSE = /; in a URL, write each % as %25/;

/** @type {Map<string, string>} words for those who call the API, and what a page says instead */
const PLAIN_WORDS = new Map([
  ["lostFraction", "lost fraction"],
  ["the same atMillis", "the same start"],
  ["The body", "The input"],
  ["the body", "the input"],
  ["write a workload in JSON", "choose “Describe it” under Sizing"],
  ["POST /scenarios/draft, or steppool draft", "drop it on the Scenarios page"],
]);

/** @param {string} path such as `commands[3].taskId`, which gives taskId */
export const lastName = (path) => /([\w-]+)(\[\d+\])?$/.exec(path)?.[1] ?? "";

/** @param {string} text */
const literal = (text) => text.replace(/[^\w\s]/g, "\\$&");

/** @param {string} name in camel case */
export const spaced = (name) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** @param {string} text */
function withoutShellAdvice(text) {
  const [first, ...rest] = text.replace(URL_CLAUSE, "").split(SENTENCE_END);
  return [first, ...rest.filter((sentence) => !FOR_A_SHELL.test(sentence))].join(" ");
}

/** @param {string} text in which labels have taken the place of options that one passes */
const withFormVerbs = (text) =>
  text
    .replace(/ = “column:value”/g, "")
    .replace(/\buse (“[^”]*”) = /g, "set $1 to ")
    .replace(/(\b[Pp]ass “[^”]*”) = /g, "$1 to ")
    .replace(/\bPass (?=“)/g, "Set ")
    .replace(/\bpass (?=“|the right “)/g, "set ")
    .replace(/\bPass (?=the )/g, "Enter ")
    .replace(/\bpass (?=its |that )/g, "enter ");

/**
 * Labels take the place of the names of fields and of choices, and advice for a shell is left out.
 * Quoted text is the user's own, and stays as it is.
 * @param {Element} scope holds the controls
 * @param {Message} message
 */
export function inFormWords(scope, { detail, field = "", options = [] }) {
  const controls = /** @type {HTMLInputElement[]} */ ([...scope.querySelectorAll("[name]")]);
  /** @type {(within: Element | undefined, value: string) => string | undefined} */
  const choiceIn = (within, value) =>
    [...(within?.querySelectorAll("option") ?? [])].find((each) => each.value === value)?.text;
  // A form that has a field twice puts a prefix and a hyphen before the second one's name.
  const controlFor = (/** @type {string} */ name) =>
    controls.find((control) => control.name === name) ??
    controls.find((control) => control.name.endsWith(`-${name}`));

  /** @param {string} name */
  function labelFor(name) {
    const label = controlFor(name)?.labels?.[0]?.textContent;
    return label ? `“${label}”` : spaced(name);
  }

  /** @type {(word: string, offset: number, text: string) => string} */
  function reword(word, offset, text) {
    if (word.startsWith('"') || PLAIN_WORDS.has(word)) return PLAIN_WORDS.get(word) ?? word;
    if (offset === 0 && word === "workload") return "The traffic";
    const [, option, value] = /^(\w+)=(.*)/s.exec(word) ?? [];
    if (option) return `${labelFor(option)} = “${choiceIn(controlFor(option), value) ?? value}”`;
    const name = lastName(word);
    const isField = offset === 0 && name === lastName(field).split("-").at(-1);
    const isCamelCase = /^[a-z]\w*[A-Z]/.test(name);
    if (isField && controlFor(lastName(field))) return labelFor(lastName(field));
    const isOption = options.some((each) => each.name === name);
    if (isCamelCase && (controlFor(name) || isOption)) return labelFor(name);
    if (isOption && controlFor(name) && text.endsWith("pass ", offset)) return labelFor(name);
    const choice = /^[A-Z]{3}[A-Z_]+$/.test(word) && choiceIn(scope, word);
    return choice ? `“${choice}”` : word;
  }

  const settings = options.flatMap(({ name, value }) => (value ? literal(`${name}=${value}`) : []));
  const words = new RegExp(
    [QUOTED.source, ...settings, ...PLAIN_WORDS.keys(), NAME.source].join("|"),
    "g",
  );
  const text = withoutShellAdvice(detail).replace(words, reword);
  return options.length > 0 ? withFormVerbs(text) : text;
}
