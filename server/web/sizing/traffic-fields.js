// The part of the sizing form that says what the traffic is: a description, or a trace.
/** @import { Values } from "../shared/forms.js" */
/** @import { Problem } from "../shared/problem.js" */
import { h } from "../shared/dom.js";
import * as forms from "../shared/forms.js";
import { tracePicker } from "../shared/trace-picker.js";

const { fieldGrid, numberField, pick, selectField, showPart } = forms;

const AMOUNT = { step: "any", required: true };
const MINUTES_IN_A_YEAR = 525_600;
const INPUT_FAULTS = ["INVALID", "MALFORMED", "TOO_LARGE", "UNREADABLE"];

/** @type {Record<string, string[]>} */
const DURATION_FIELDS = {
  LOGNORMAL: ["p50Millis", "p99Millis"],
  EXPONENTIAL: ["meanMillis"],
  CONSTANT: ["meanMillis"],
  UNIFORM: ["minMillis", "maxMillis"],
};

/**
 * The described traffic as a workload. A spike goes in the middle, and adds to the length.
 * @param {Values} values
 */
export function workloadOf(values) {
  const { ratePerSecond, minutes, spikeRate, spikeSeconds, distribution } = values;
  const half = { ratePerSecond, seconds: Number(minutes) * 30 };
  const phases = spikeSeconds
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
    numberField("Spike length, s", "spikeSeconds", { ...optional, max: MINUTES_IN_A_YEAR * 60 }),
  ];
  const node = h(
    "div",
    { class: "stack tight" },
    fieldGrid(
      numberField("Tasks a second", "ratePerSecond", { ...AMOUNT, value: 200 }),
      numberField("For how many minutes", "minutes", {
        ...AMOUNT,
        value: 10,
        min: 0.01,
        max: MINUTES_IN_A_YEAR,
      }),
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
    if (usesTrace()) trace.refresh();
    else described.fit();
  }
  node.addEventListener("input", fit);

  return {
    node,
    reveal: trace.reveal,
    explain: trace.explain,
    chosenFile: () => trace.input.files?.[0],
    file: async () => (usesTrace() ? trace.file() : undefined),
    /** @param {Problem} problem one that may be about the traffic as a whole */
    suspectFor({ code }) {
      if (!INPUT_FAULTS.includes(code)) return undefined;
      return usesTrace() ? trace.input : forms.controlsOf(described.node)[0];
    },
    /** @param {File} [file] goes with the values that the fields have been given */
    restore(file) {
      fit();
      if (file) trace.setFile(file);
    },
    /** @param {File} file */
    drop(file) {
      forms.writeValues(choices, { traffic: "trace" });
      fit();
      trace.setFile(file);
    },
  };
}
