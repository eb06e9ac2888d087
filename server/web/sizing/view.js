// The sizing page: the question on one side, and progress or the answer on the other.
/** @import { Values } from "../shared/forms.js" */
/** @import { ViewContext } from "../shared/types.js" */
import { fill, h, keepInAddress } from "../shared/dom.js";
import * as forms from "../shared/forms.js";
import { asProblem } from "../shared/problem.js";
import { button, pageHeading, placeholder } from "../shared/widgets.js";
import { questionFields, questionOf } from "./question.js";
import { sizingResult } from "./result.js";
import { study } from "./study.js";
import { trafficFields } from "./traffic-fields.js";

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

/** @param {ViewContext} context */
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
  async function ask(values) {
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
      const problem = asProblem(error);
      traffic.askAbout(problem);
      fill(output, blank("error", "No answer yet", "The form says what stands in the way."));
      forms.showProblem(form, problem);
    }
  }

  const form = forms.form(
    (values) => void ask(values), // not awaited, so that a new question replaces a running one
    questionFields(traffic.node),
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
