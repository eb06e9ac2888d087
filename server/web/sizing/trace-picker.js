// Choosing a trace, and the options that say how to read it.
/** @import { Values } from "../shared/forms.js" */
import { fill, h } from "../shared/dom.js";
import { approximate } from "../shared/format.js";
import { fieldGrid, pick, selectField, textField, writeValues } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { Problem } from "../shared/problem.js";
import { button } from "../shared/widgets.js";

const UNITS = { "": "Not set", ns: "ns", us: "µs", ms: "ms", s: "s" };
const COLUMN = { placeholder: "name or position" };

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

/** @param {Values} values */
export const traceOptionsOf = (values) => pick(values, Object.keys(TRACE_OPTIONS));

/** @param {() => void} onChosen */
export function tracePicker(onChosen) {
  const input = h("input", { type: "file", "aria-label": "Trace file" });
  const caption = h("span");
  const options = new Map(Object.entries(TRACE_OPTIONS).map(([name, make]) => [name, make(name)]));
  const showAll = button("Say how to read it…", () => reveal([...options.keys()]), {
    class: "quiet",
  });

  /** @param {string[]} names */
  function reveal(names) {
    for (const name of names) options.get(name)?.removeAttribute("hidden");
    showAll.hidden = [...options.values()].every((field) => !field.hidden);
  }

  // Options that suited the last file could silently misread the next.
  function reset() {
    const file = input.files?.[0];
    const kinds = "JMeter, k6, hey, an access log, or any CSV of times and durations";
    const note = file ? `${approximate(file.size / 1000)} kB` : kinds;
    fill(caption, h("b", {}, file?.name ?? "Drop a trace, or choose one"), h("small", {}, note));
    for (const [name, field] of options) {
      field.hidden = true;
      writeValues(field, { [name]: "" });
    }
    showAll.hidden = false;
  }
  input.addEventListener("change", () => {
    reset();
    onChosen();
  });
  reset();

  /** A browser will not send a file that was edited since it was chosen, and fetch hides why. */
  async function file() {
    const chosen = input.files?.[0];
    try {
      await chosen?.slice(0, 1).arrayBuffer();
      return chosen;
    } catch {
      input.value = "";
      reset();
      const detail = `${chosen?.name} has changed or cannot be read. Choose it again.`;
      throw new Problem({ code: "UNREADABLE", detail });
    }
  }

  const zone = h("label", { class: "drop-zone" }, icon("upload"), caption, input);
  const node = h("div", { class: "stack tight" }, zone, fieldGrid([...options.values()]), showAll);
  return { node, input, reveal, file };
}
