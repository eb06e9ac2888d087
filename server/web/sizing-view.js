// The sizing page: the question on one side, and progress or the answer on the other.
/** @import { Values } from "./forms.js" */
/** @import { Question } from "./study.js" */
/** @import { Visit } from "./types.js" */
import { MODELS, capacityField, policyField, withCapacity } from "./config-fields.js";
import { fill, h, keepInAddress } from "./dom.js";
import * as forms from "./forms.js";
import { asProblem } from "./problem.js";
import { sizingResult } from "./sizing-result.js";
import { study } from "./study.js";
import { pick, traceOptionsOf, trafficFields, workloadOf } from "./traffic-fields.js";
import { button, pageHeading, placeholder } from "./widgets.js";

const { fieldGrid, numberField, hint } = forms;
const LIMIT = { step: "any", placeholder: "no limit" };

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
  section(
    "Pool",
    forms.selectField("Model", "model", MODELS),
    fieldGrid(capacityField(), policyField()),
  );

function todaySection() {
  const core = numberField("Core threads", "today-corePoolSize");
  const node = section(
    "Today's settings",
    hint("Optional: see how the pool that you have would cope."),
    fieldGrid(
      core,
      numberField("Maximum threads", "today-maximumPoolSize", { min: 1, placeholder: "as core" }),
      capacityField("today-queueCapacity"),
    ),
  );
  node.addEventListener("input", () => {
    forms.controlsOf(core)[0].required = Object.keys(forms.readValues(node)).length > 0;
  });
  return node;
}

/**
 * @param {Values} values
 * @param {File | undefined} trace
 * @returns {Question}
 */
function questionOf(values, trace) {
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

/** @param {() => void} cancel */
function progressCard(cancel) {
  const bar = h("progress", { "aria-label": "Sizing progress" });
  const stage = h("strong", { role: "status" });
  const node = h("div", { class: "card placeholder" }, stage, bar, button("Cancel", cancel));
  /** @type {(text: string, fraction?: number) => void} */
  const show = (text, fraction) => {
    if (stage.textContent !== `${text}…`) stage.textContent = `${text}…`;
    if (fraction !== undefined) bar.value = fraction;
  };
  return { node, show };
}

/** @type {(...parts: Parameters<typeof placeholder>) => HTMLElement} */
const blank = (...parts) => h("div", { class: "card" }, placeholder(...parts));

const invitation = () =>
  blank(
    "chart",
    "Your answer appears here",
    "steppool runs your traffic through pools of many sizes, and finds the one that meets your " +
      "objective. Try the figures as they are, or drop a trace anywhere on this page.",
  );

/**
 * @param {(files: FileList) => void} onDrop
 * @param {AbortSignal} signal
 */
function acceptDrops(onDrop, signal) {
  /** @param {DragEvent} event */
  function handle(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") onDrop(event.dataTransfer.files);
  }
  document.addEventListener("dragover", handle, { signal });
  document.addEventListener("drop", handle, { signal });
}

/** @param {Visit} visit */
export function sizingView({ query, signal }) {
  const output = h("div", { class: "sizing-output", tabindex: -1 }, invitation());
  let current = new AbortController();

  const traffic = trafficFields(() => {
    current.abort();
    forms.clearProblem(form);
    fill(output, invitation());
  });

  function cancel() {
    current.abort();
    fill(output, blank("close", "Cancelled", "The server has stopped working on it."));
    output.focus();
  }

  /** @param {Values} values */
  async function submit(values) {
    current.abort();
    current = new AbortController();
    const lifetime = AbortSignal.any([signal, current.signal]);
    const progress = progressCard(cancel);
    fill(output, progress.node);
    output.scrollIntoView({ block: "nearest" });
    // A default that the user cleared is kept too, as a blank.
    const given = forms
      .controlsOf(form)
      .filter(({ name, defaultValue }) => name in values || defaultValue);
    keepInAddress(Object.fromEntries(given.map(({ name }) => [name, String(values[name] ?? "")])));
    try {
      const question = questionOf(values, await traffic.file());
      const result = await study(question, progress.show, lifetime);
      fill(output, sizingResult(result, lifetime));
      output.focus({ preventScroll: true });
      output.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (lifetime.aborted) return;
      traffic.askAbout(asProblem(error));
      fill(output, blank("error", "No answer yet", "The form says what stands in the way."));
      throw error;
    }
  }

  const growth = { step: "any", value: 1, required: true };
  const form = forms.form(
    submit,
    section("Traffic", traffic.node, numberField("Multiply the traffic by", "loadFactor", growth)),
    objectiveSection(),
    poolSection(),
    todaySection(),
    h("div", { class: "submit-bar" }, h("button", { class: "primary" }, "Find the size")),
  );
  form.classList.add("card", "sizing-form");
  forms.writeValues(form, Object.fromEntries(query));
  traffic.fit();
  acceptDrops(traffic.drop, signal);

  return h(
    "div",
    { class: "stack" },
    pageHeading(
      "How many threads?",
      "Size a pool for your traffic before production does it for you.",
    ),
    h("div", { class: "columns reversed" }, form, output),
  );
}
