// The part of the sizing form that says what the traffic is: a description, or a trace.
/** @import { Values } from "./forms.js" */
import { fill, h } from "./dom.js";
import { rough } from "./format.js";
import * as forms from "./forms.js";
import { icon } from "./icons.js";
import { Problem } from "./problem.js";
import { button } from "./widgets.js";

const { fieldGrid, numberField, selectField, textField, showPart } = forms;

const AMOUNT = { step: "any", required: true };
const UNITS = { "": "Not set", ns: "ns", us: "µs", ms: "ms", s: "s" };
const COLUMN = { placeholder: "name or position" };

/** @type {Record<string, string[]>} */
const DURATION_FIELDS = {
  LOGNORMAL: ["p50Millis", "p99Millis"],
  EXPONENTIAL: ["meanMillis"],
  CONSTANT: ["meanMillis"],
  UNIFORM: ["minMillis", "maxMillis"],
};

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

/** @type {(values: Values, names: string[]) => Values} */
export const pick = (values, names) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));

/** @param {Values} values */
export const traceOptionsOf = (values) => pick(values, Object.keys(TRACE_OPTIONS));

/**
 * The described traffic as a workload. A spike goes in the middle, and adds to the length.
 * @param {Values} values
 */
export function workloadOf(values) {
  const { ratePerSecond, minutes, spikeRate, spikeSeconds, distribution } = values;
  const half = { ratePerSecond, seconds: Number(minutes) * 30 };
  const phases =
    spikeRate && spikeSeconds
      ? [half, { ratePerSecond: spikeRate, seconds: spikeSeconds }, half]
      : [{ ratePerSecond, seconds: Number(minutes) * 60 }];
  return {
    arrivals: { distribution: "POISSON", phases },
    durations: { distribution, ...pick(values, DURATION_FIELDS[String(distribution)]) },
  };
}

function description() {
  const durations = {
    p50Millis: numberField("Median, ms", "p50Millis", { ...AMOUNT, value: 50 }),
    p99Millis: numberField("p99, ms", "p99Millis", { ...AMOUNT, value: 400 }),
    meanMillis: numberField("Mean, ms", "meanMillis", { ...AMOUNT, value: 50 }),
    minMillis: numberField("Shortest, ms", "minMillis", { ...AMOUNT, value: 20 }),
    maxMillis: numberField("Longest, ms", "maxMillis", { ...AMOUNT, value: 200 }),
  };
  const optional = { step: "any", placeholder: "none" };
  const spike = [
    numberField("Spike, tasks a second", "spikeRate", optional),
    numberField("Spike length, s", "spikeSeconds", optional),
  ];
  const node = h(
    "div",
    { class: "stack tight" },
    fieldGrid(
      numberField("Tasks a second", "ratePerSecond", { ...AMOUNT, value: 200 }),
      numberField("For how many minutes", "minutes", { ...AMOUNT, value: 10 }),
      spike,
    ),
    selectField("Task durations", "distribution", {
      LOGNORMAL: "Long-tailed (log-normal)",
      EXPONENTIAL: "Exponential",
      UNIFORM: "Uniform",
      CONSTANT: "Constant",
    }),
    fieldGrid(Object.values(durations)),
  );
  function fit() {
    const { distribution, spikeRate, spikeSeconds } = forms.readValues(node);
    for (const [name, field] of Object.entries(durations)) {
      showPart(field, DURATION_FIELDS[String(distribution)]?.includes(name) ?? false);
    }
    for (const control of spike.flatMap(forms.controlsOf)) {
      control.required = Boolean(spikeRate || spikeSeconds); // half a spike is not ignored
    }
  }
  return { node, fit };
}

/** @param {() => void} onChosen */
function tracePicker(onChosen) {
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
    const note = file ? `${rough(file.size / 1000)} kB` : kinds;
    fill(caption, h("b", {}, file?.name ?? "Drop a trace, or choose one"), h("small", {}, note));
    for (const [name, field] of options) {
      field.hidden = true;
      forms.writeValues(field, { [name]: "" });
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

/** @param {() => void} onTraceChosen */
export function trafficFields(onTraceChosen) {
  /** @type {(value: string, label: string) => HTMLElement} */
  const choice = (value, label) =>
    h("label", {}, h("input", { type: "radio", name: "traffic", value }), label);
  const choices = h(
    "div",
    { class: "segments", role: "radiogroup", "aria-label": "Source of traffic" },
    choice("described", "Describe it"),
    choice("trace", "Use a trace"),
  );
  const described = description();
  const trace = tracePicker(onTraceChosen);
  const node = h("div", { class: "stack tight" }, choices, described.node, trace.node);
  const usesTrace = () => forms.readValues(choices).traffic === "trace";

  /** Shows the controls that go with the choices made so far. */
  function fit() {
    if (!usesTrace()) forms.writeValues(choices, { traffic: "described" });
    showPart(described.node, !usesTrace());
    showPart(trace.node, usesTrace());
    trace.input.required = usesTrace();
    if (!usesTrace()) described.fit();
  }
  node.addEventListener("input", fit);

  return {
    node,
    fit,
    file: async () => (usesTrace() ? trace.file() : undefined),
    /** @param {Problem} problem shows the option at fault, and others that the message suggests */
    askAbout: ({ field = "", message }) =>
      trace.reveal([field, ...(message.match(/\w+(?==)/g) ?? [])]),
    /** @param {FileList} files */
    drop(files) {
      forms.writeValues(choices, { traffic: "trace" });
      fit();
      trace.input.files = files;
      trace.input.dispatchEvent(new Event("change"));
    },
  };
}
