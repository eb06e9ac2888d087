// The pieces that every view is made of.
/** @import { Attributes, Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { fill, h } from "./dom.js";
import { capitalized, count } from "./format.js";
import { icon } from "./icons.js";

/**
 * @param {string} title
 * @param {string} lead
 */
export const pageHeading = (title, lead) =>
  h("header", { class: "page-heading" }, h("h1", {}, title), h("p", {}, lead));

/**
 * @param {string} title
 * @param {Child | Child[]} aside what goes beside the title
 * @param {...(Child | Child[])} content
 */
export const card = (title, aside, ...content) =>
  h(
    "section",
    { class: "card", "aria-label": title },
    h("header", {}, h("h2", {}, title), aside),
    ...content,
  );

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick: () => onclick(), ...attributes }, label);

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "icon-button", "aria-label": label, title: label });

/**
 * @param {"info" | "warning" | "error"} kind
 * @param {string} title
 * @param {...Child} content
 */
export const notice = (kind, title, ...content) =>
  h(
    "div",
    { class: `notice ${kind}`, role: kind === "error" && "alert" },
    icon(kind),
    h("p", {}, h("strong", {}, title), " ", ...content),
  );

/** @type {Record<string, string>} */
const WARNING_TITLES = {
  BACKGROUND_LOSS: "Background tasks are lost",
  BURSTS_SMOOTHED: "Bursts are left out",
  CALLER_RAN: "Callers ran tasks themselves",
  CAN_DEADLOCK: "It can deadlock",
  COARSE_TIMESTAMPS: "The times are coarse",
  DOUBTFUL_TRACE: "The trace may be misread",
  DURATIONS_INCLUDE_WAIT: "Durations may include waiting",
  FAILED_ROWS: "Some requests failed",
  FAILURE_HIDDEN: "A failure may be hidden",
  LASTING_LOAD_ASSUMED: "The load is taken to last",
  LIMITS_UNKNOWN: "Some limits are unknown",
  LIMIT_NOT_FOUND: "No limit was found",
  LOCK_WIDENED: "A lock may have been widened",
  MAX_UNREACHABLE: "The maximum is never reached",
  MAY_BE_SAMPLED: "The trace may be a sample",
  NEVER_RECOVERS: "It never recovers",
  NO_THREADS: "No thread can take the queue",
  ONE_SCRAPE: "There is only one scrape",
  OVERLOADED: "The pool is overloaded",
  QUEUE_HIDES_OVERLOAD: "The queue hides an overload",
  QUEUES_BEFORE_GROWING: "The pool queues before it grows",
  RECORDED_WAITING: "The recording includes queueing",
  RECOVERY_UNCLEAR: "Recovery is unclear",
  SHORT_TRACE: "The trace is short",
  SILENT_LOSS: "Tasks can vanish unnoticed",
  SKIPPED_ROWS: "Some rows were skipped",
  SOURCES_IN_STEP: "Sources send at the same moments",
  SPIKE_HIDDEN: "The average hides a spike",
  TRACE_SATURATED: "The recorded pool was full",
  UNSTABLE_ANSWER: "Much of the answer is chance",
  USERS_IN_STEP: "Users come in waves",
  WAITS_FOR_LOST_TASK: "A task waits for one that was lost",
};

/**
 * A warning's code as a heading in plain words.
 * @param {string} code
 */
export const warningTitle = (code) =>
  `${WARNING_TITLES[code] ?? capitalized(code.toLowerCase().replaceAll("_", " "))}.`;

/** @type {(reply: {warnings: {code: string}[]}, code: string) => boolean} */
export const hasWarning = ({ warnings }, code) => warnings.some((each) => each.code === code);

/** @param {{warnings: {underminesAnswer?: true}[]}} reply */
export const isUndermined = ({ warnings }) => warnings.some((each) => each.underminesAnswer);

/**
 * Stands in for content that is empty, missing or on its way.
 * @param {IconName} name
 * @param {string} title
 * @param {...Child} content
 */
export const placeholder = (name, title, ...content) =>
  h(
    "div",
    { class: "placeholder", role: "status" },
    icon(name),
    h("strong", {}, title),
    content.map((part) => (typeof part === "string" ? h("p", {}, part) : part)),
  );

/**
 * @param {string} title
 * @param {string} why
 */
export const notFound = (title, why) =>
  placeholder("search", title, why, h("a", { class: "button", href: "#/" }, "All executors"));

/** @param {string} [text] */
export const hint = (text) => h("p", { class: "hint" }, text);

/** @param {string} runState */
export const stateBadge = (runState) => h("span", { class: `badge ${runState}` }, runState);

/**
 * @param {string} label
 * @param {string} value
 * @param {string} [note]
 */
export const statistic = (label, value, note) =>
  h("div", {}, h("dt", {}, label), h("dd", {}, value, note && h("small", {}, ` ${note}`)));

/**
 * Text to take away, with a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function codeBlock(label, text) {
  const code = h("pre", { tabindex: 0, role: "group", "aria-label": label }, text);
  const copy = iconButton("copy", `Copy ${label}`, async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(copy, icon("check"));
      setTimeout(() => fill(copy, icon("copy")), 1500);
    } catch {
      // Pages served over plain HTTP get no clipboard, so leave the text ready for Ctrl+C.
      getSelection()?.selectAllChildren(code);
    }
  });
  return h("div", { class: "code" }, code, copy);
}

/**
 * A table row, headed by its first cell.
 * @param {Child[]} cells
 */
export const rowCells = ([first, ...rest]) => [
  h("th", { scope: "row" }, first),
  ...rest.map((cell) => h("td", {}, cell)),
];

/**
 * A table that scrolls sideways where it does not fit.
 * @param {string} label
 * @param {string[]} columns
 * @param {Child[][] | HTMLTableSectionElement} rows
 */
export function table(label, columns, rows) {
  const headings = columns.map((column) => h("th", { scope: "col" }, column));
  const body = Array.isArray(rows)
    ? h("tbody", {}, ...rows.map((cells) => h("tr", {}, rowCells(cells))))
    : rows;
  return h(
    "div",
    { class: "table", tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, headings)), body),
  );
}

/**
 * Pages through a list that is all in memory, and hides itself while one page holds it.
 * @param {string} noun
 * @param {number} size
 * @param {() => void} onTurn
 */
export function pager(noun, size, onTurn) {
  let page = 0;
  const turn = (/** @type {number} */ by) => {
    page += by;
    onTurn();
  };
  const range = h("span");
  const previous = iconButton("back", `Previous ${noun}`, () => turn(-1));
  const next = iconButton("forward", `Next ${noun}`, () => turn(1));
  const node = h("div", { class: "pager", hidden: true }, range, previous, next);

  /**
   * @template Item
   * @param {Item[]} items
   */
  function slice(items) {
    page = Math.max(0, Math.min(page, Math.ceil(items.length / size) - 1));
    const end = Math.min(items.length, (page + 1) * size);
    range.textContent = `${count(page * size + 1)}–${count(end)} of ${count(items.length)}`;
    previous.disabled = page === 0;
    next.disabled = end === items.length;
    node.hidden = items.length <= size;
    return items.slice(page * size, end);
  }
  return { node, slice };
}
