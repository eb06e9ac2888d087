// Choosing a trace, and the options that say how to read it.
/** @import { Values } from "./forms.js" */
/** @import { Choice } from "./problem.js" */
import { fill, h } from "./dom.js";
import { approximate, listOf } from "./format.js";
import { fieldGrid, pick, readValues, selectField, textField, writeValues } from "./forms.js";
import { icon } from "./icons.js";
import { Problem } from "./problem.js";
import { button, hint, notice } from "./widgets.js";

const UNITS = { "": "Not set", ns: "ns", us: "µs", ms: "ms", s: "s" };
const COLUMN = { placeholder: "name or position" };
const KINDS = "An access log, JMeter or k6 results, spans, or any CSV or JSON lines";

/** @type {Record<string, (name: string) => HTMLElement>} */
const TRACE_OPTIONS = {
  durationUnit: (name) => selectField("Unit of durations", name, UNITS),
  stamp: (name) =>
    selectField("A stamp marks", name, {
      "": "Not set",
      START: "The start",
      END: "The end",
    }),
  timeUnit: (name) => selectField("Unit of times", name, UNITS),
  timeFormat: (name) => textField("Time format", name, { placeholder: "%d/%m/%Y %H:%M:%S" }),
  startColumn: (name) => textField("Start column", name, COLUMN),
  endColumn: (name) => textField("End column", name, COLUMN),
  durationColumn: (name) => textField("Duration column", name, COLUMN),
  where: (name) => textField("Only rows where", name, { placeholder: "column:value" }),
  skipBadRows: (name) => selectField("Bad rows", name, { "": "Stop at one", true: "Skip them" }),
  spread: (name) => selectField("Coarse stamps", name, { "": "Scatter", false: "Keep as written" }),
};
const OPTION_NAMES = Object.keys(TRACE_OPTIONS);

/** @param {Values} values */
export const traceOptionsOf = (values) => pick(values, OPTION_NAMES);

/** The options stay out of sight until they have a value, or someone asks for them. */
function optionFields() {
  const fields = new Map(OPTION_NAMES.map((name) => [name, TRACE_OPTIONS[name](name)]));
  const grid = fieldGrid([...fields.values()]);
  const showAll = button("Say how to read it…", () => reveal(OPTION_NAMES), { class: "quiet" });

  /** @param {string[]} names */
  function reveal(names) {
    for (const name of names) fields.get(name)?.removeAttribute("hidden");
    showAll.hidden = [...fields.values()].every((field) => !field.hidden);
  }

  function clear() {
    for (const [name, field] of fields) {
      field.hidden = true;
      writeValues(field, { [name]: "" });
    }
    showAll.hidden = false;
  }
  clear();
  return { grid, showAll, reveal, clear, given: () => Object.keys(readValues(grid)) };
}

/**
 * @param {Problem} problem one with choices, which its message also spells out at its end
 * @param {(choice: Choice) => void} choose
 */
function choiceQuestion({ message, field, choices }, choose) {
  const isOfServer = field === "durationUnit" || field === "stamp";
  return h(
    "fieldset",
    { class: "choices" },
    h("legend", {}, isOfServer ? "Which server wrote this?" : "Which do you mean?"),
    hint(message.split(` ${choices[0].label}: `)[0]),
    choices.map((choice) => button(choice.label, () => choose(choice))),
  );
}

/**
 * A browser will not send a file that was edited since it was chosen, and fetch hides why.
 * @param {File} file
 */
const isReadable = (file) =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

/**
 * @param {() => void} onChosen
 * @param {string} kinds the files that it takes
 */
export function tracePicker(onChosen, kinds = KINDS) {
  const input = h("input", { type: "file", "aria-label": "Trace file" });
  // The file that the options are for. It is a field so that a link carries it.
  const fileName = h("input", { type: "hidden", name: "file" });
  const caption = h("span");
  const remark = h("div", { class: "stack" });
  const question = h("div", { class: "stack" });
  const options = optionFields();
  let hadFile = false;

  /** Shows what the fields hold, as after a link has filled them in. */
  function refresh() {
    const files = [...(input.files ?? [])];
    const bytes = files.reduce((total, { size }) => total + size, 0);
    const wanted = fileName.value && `Choose ${fileName.value}`;
    const size = files[0] && `${approximate(bytes / 1000)} kB`;
    const note =
      size ?? (wanted && !hadFile ? "A link holds the file's name, but not the file" : kinds);
    const title = listOf(files.map(({ name }) => name)) || wanted || "Drop a trace, or choose one";
    fill(caption, h("b", {}, title), h("small", {}, note));
    options.reveal(options.given());
  }

  /** @param {string} name */
  function changeFile(name) {
    const before = fileName.value;
    fileName.value = name;
    if (!before || before === name) return;
    const hasOptions = options.given().length > 0;
    if (hadFile) {
      options.clear(); // those that suited the last file could silently misread this one
      if (hasOptions) fill(remark, notice("info", "", `The options for ${before} were cleared.`));
    } else {
      const check = hasOptions && "Check that its options, below, suit this file.";
      fill(remark, notice("warning", `The link was made for ${before}.`, check));
    }
  }

  input.addEventListener("change", () => {
    const file = input.files?.[0];
    fill(remark);
    fill(question);
    if (file) changeFile(file.name);
    hadFile ||= Boolean(file);
    refresh();
    onChosen();
  });

  /** The file to send. Sending it ends any question about the last attempt. */
  async function file() {
    fill(question);
    const chosen = input.files?.[0];
    if (!chosen) return undefined;
    if (!(await isReadable(chosen))) {
      input.value = "";
      refresh();
      const detail = `${chosen.name} has changed or cannot be read. Choose it again.`;
      throw new Problem({ code: "UNREADABLE", detail });
    }
    if (chosen.size > 0) return chosen;
    const detail = `${chosen.name} is empty. Choose another file.`;
    throw new Problem({ code: "UNREADABLE", detail });
  }

  /** @param {Choice} choice */
  function choose(choice) {
    const values = choice.options.map(({ name, value = "" }) => [name, value]);
    writeValues(options.grid, Object.fromEntries(values));
    refresh();
    input.form?.requestSubmit();
  }

  /**
   * Asks a problem's question, if it has one, or else shows the options that it names.
   * @param {Problem} problem
   * @returns {boolean} whether that has said all that there is to say
   */
  function explain(problem) {
    if (problem.choices.length === 0) {
      options.reveal([problem.field ?? "", ...problem.options.map(({ name }) => name)]);
      return false;
    }
    fill(question, choiceQuestion(problem, choose));
    question.querySelector("button")?.focus({ preventScroll: true });
    question.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** @param {File[]} chosen */
  function setFile(...chosen) {
    const transfer = new DataTransfer();
    for (const each of chosen) transfer.items.add(each);
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  refresh();
  const zone = h("label", { class: "drop-zone" }, icon("upload"), caption, input);
  const node = h(
    "div",
    { class: "stack tight" },
    zone,
    fileName,
    remark,
    question,
    options.grid,
    options.showAll,
  );
  return { node, input, reveal: options.reveal, refresh, file, setFile, explain };
}

/**
 * @param {(...files: File[]) => void} onDrop
 * @param {AbortSignal} signal
 */
export function acceptDrops(onDrop, signal) {
  /** @param {DragEvent} event */
  function handle(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const { files } = event.dataTransfer;
    if (event.type === "drop" && files.length > 0) onDrop(...files);
  }
  document.addEventListener("dragover", handle, { signal });
  document.addEventListener("drop", handle, { signal });
}
