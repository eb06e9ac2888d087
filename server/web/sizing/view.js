// The sizing page: the question on one side, and progress or the answer on the other.
/** @import { Study } from "./study.js" */
/** @import { Values } from "../shared/forms.js" */
/** @import { ViewContext } from "../shared/types.js" */
import { needsFullToken } from "../shared/access.js";
import { h, keepInAddress } from "../shared/dom.js";
import * as forms from "../shared/forms.js";
import { outputPane } from "../shared/output-pane.js";
import { asProblem } from "../shared/problem.js";
import { acceptDrops } from "../shared/trace-picker.js";
import { pageHeading } from "../shared/widgets.js";
import { inFormWords } from "../shared/wording.js";
import { questionFields, questionOf } from "./question.js";
import { sizingResult } from "./result.js";
import { study } from "./study.js";
import { trafficFields } from "./traffic-fields.js";

/** @typedef {{study: Study, asked: string}} Answer `asked` is the form as it was, from `queryOf` */

/** @type {{query: string, values: Values, file?: File, answer: Answer | null} | null} as it was left */
let kept = null;

/**
 * The form as an address holds it. A default that the user cleared is kept too, as a blank.
 * @param {HTMLFormElement} form
 */
function queryOf(form) {
  const values = forms.readValues(form);
  const given = forms
    .controlsOf(form)
    .filter(({ name, type, defaultValue }) => name in values || (type === "number" && defaultValue))
    .filter(({ disabled }) => !disabled);
  const entries = given.map(({ name }) => [name, String(values[name] ?? "")]);
  return new URLSearchParams(Object.fromEntries(entries)).toString();
}

/**
 * What every control holds, the ones that do not apply just now included.
 * @param {HTMLFormElement} form
 */
function allValues(form) {
  const controls = forms
    .controlsOf(form)
    .filter(({ type, checked }) => type !== "radio" || checked);
  return Object.fromEntries(controls.map(({ name, value }) => [name, value]));
}

/** @param {ViewContext} context */
export function sizingView({ query, signal }) {
  /** @type {Answer | null} */
  let answer = null;
  const traffic = trafficFields(() => {
    answer = null;
    forms.clearProblem(form);
    invite();
  });
  const submit = h("button", { class: "primary" }, "Find the size");
  const form = forms.form(
    (values) => void ask(values), // not awaited, so that a new question replaces a running one
    questionFields(traffic.node),
    h("div", { class: "submit-bar" }, needsFullToken(signal, submit)),
  );
  const output = outputPane("Sizing progress", () => form.requestSubmit(), signal);
  const invite = () =>
    output.showBlank(
      "chart",
      "Your answer appears here",
      "steppool runs your traffic through pools of many sizes, and finds the one that meets your " +
        "objective. Try the figures as they are, or drop a trace anywhere on this page.",
    );
  const markIfStale = () => output.markStale(Boolean(answer) && answer?.asked !== queryOf(form));

  function updateAddress() {
    if (!signal.aborted) keepInAddress(Object.fromEntries(new URLSearchParams(queryOf(form))));
  }

  /** @param {Answer} given */
  function show(given) {
    answer = given;
    const { sizing } = given.study;
    traffic.reveal(sizing.warnings.flatMap(({ options = [] }) => options.map(({ name }) => name)));
    output.showAnswer((life) =>
      sizingResult(given.study, (message) => inFormWords(form, message), life),
    );
    markIfStale();
    forms.showWarnings(form, given.study.warnings);
    forms.showWarnings(form, given.study.today?.run.warnings ?? [], "today-");
  }

  /** @param {Values} values */
  async function ask(values) {
    answer = null;
    const asked = queryOf(form);
    const progress = output.showProgress();
    updateAddress();
    try {
      const question = questionOf(values, await traffic.file());
      show({ study: await study(question, progress.show, progress.signal), asked });
      output.focus();
    } catch (error) {
      if (progress.signal.aborted) return;
      const problem = asProblem(error);
      // An objective that is too loose has no one field at fault, so the first limit stands for it.
      if (problem.options[0]?.name === "p99WaitMillis") problem.field = "p99WaitMillis";
      output.showNoAnswer();
      if (!traffic.explain(problem)) forms.showProblem(form, problem, traffic.suspectFor(problem));
    }
  }

  invite();
  // A link to another question starts afresh. Any other way back finds the page as it was left.
  const last = query.size === 0 || query.toString() === kept?.query ? kept : null;
  forms.writeValues(form, last?.values ?? Object.fromEntries(query));
  traffic.restore(last?.file);
  if (last?.answer) show(last.answer);
  if (last) updateAddress();
  signal.addEventListener("abort", () => {
    kept = { query: queryOf(form), values: allValues(form), file: traffic.chosenFile(), answer };
  });

  form.classList.add("card", "sizing-form");
  form.addEventListener("input", markIfStale);
  form.addEventListener("change", updateAddress);
  acceptDrops(traffic.drop, signal);
  return h(
    "div",
    { class: "stack" },
    pageHeading(
      "How many threads?",
      "Size a pool for your traffic before production does it for you.",
    ),
    h("div", { class: "columns reversed" }, form, output.node),
  );
}
