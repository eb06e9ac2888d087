// The sizing form's sections, and the question that their values ask.
/** @import { Values } from "../shared/forms.js" */
/** @import { Question } from "./study.js" */
import { MODELS, capacityField, policyField, withCapacity } from "../shared/config-fields.js";
import { h } from "../shared/dom.js";
import {
  controlsOf,
  fieldGrid,
  numberField,
  pick,
  readValues,
  selectField,
} from "../shared/forms.js";
import { hint } from "../shared/widgets.js";
import { traceOptionsOf } from "../shared/trace-picker.js";
import { workloadOf } from "./traffic-fields.js";

const LIMIT = { step: "any", placeholder: "no limit" };
const GROWTH = { step: "any", value: 1, required: true };

/** @type {(title: string, ...content: HTMLElement[]) => HTMLElement} */
const section = (title, ...content) => h("fieldset", {}, h("legend", {}, title), content);

const objectiveSection = () =>
  section(
    "Objective",
    fieldGrid(
      numberField("p99 wait, ms", "p99WaitMillis", { ...LIMIT, value: 50 }),
      numberField("Tasks lost, %", "lostPercent", { step: "any", max: 100, placeholder: 0 }),
      numberField("p99 response, ms", "p99ResponseMillis", LIMIT),
      numberField("Mean wait, ms", "meanWaitMillis", LIMIT),
    ),
  );

const poolSection = () =>
  section("Pool", selectField("Model", "model", MODELS), fieldGrid(capacityField(), policyField()));

function todaySection() {
  const core = numberField("Core threads", "today-corePoolSize");
  const node = section(
    "Today's settings",
    hint("Optional: see how the pool that you have would cope. It has the model chosen above."),
    fieldGrid(
      core,
      numberField("Maximum threads", "today-maximumPoolSize", { min: 1, placeholder: "as core" }),
      capacityField("today-queueCapacity"),
    ),
  );
  node.addEventListener("input", () => {
    controlsOf(core)[0].required = Object.keys(readValues(node)).length > 0;
  });
  return node;
}

/** @param {HTMLElement} traffic its controls */
export const questionFields = (traffic) => [
  section("Traffic", traffic, numberField("Multiply the traffic by", "loadFactor", GROWTH)),
  objectiveSection(),
  poolSection(),
  todaySection(),
];

/**
 * @param {Values} values
 * @param {File | undefined} trace
 * @returns {Question}
 */
export function questionOf(values, trace) {
  const today = Object.entries(values)
    .filter(([name]) => name.startsWith("today-"))
    .map(([name, value]) => [name.slice("today-".length), value]);
  return {
    objective: {
      ...pick(values, ["p99WaitMillis", "p99ResponseMillis", "meanWaitMillis"]),
      // Shifting the decimal point is exact, where 0.07 / 100 is not.
      lostFraction: Number(`${Number(values.lostPercent ?? 0).toFixed(12)}e-2`),
    },
    pool: pick(values, ["model", "queueCapacity", "rejectionPolicy"]),
    today: today.length > 0 ? withCapacity(Object.fromEntries(today)) : null,
    loadFactor: Number(values.loadFactor),
    traffic: trace ? { trace, options: traceOptionsOf(values) } : { workload: workloadOf(values) },
  };
}
