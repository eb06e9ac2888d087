// Forms whose controls carry the API's field names, so that a refusal lands on the right control.
/** @import { Attributes, Child } from "./dom.js" */
/** @import { Problem } from "./problem.js" */
/** @import { Warning } from "./types.js" */
import { h } from "./dom.js";
import { asProblem } from "./problem.js";
import { notice, warningTitle } from "./widgets.js";
import { inFormWords, lastName } from "./wording.js";

/** @typedef {Record<string, string | number | boolean>} Values */

export const NAME_RULE = {
  pattern: "[A-Za-z0-9_\\-]{1,100}",
  title: "Up to 100 letters, digits, hyphens and underscores",
};

let lastId = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
function field(label, control) {
  control.id = `field-${++lastId}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control);
}

/** @type {(label: string, name: string, attributes?: Attributes) => HTMLElement} */
export const textField = (label, name, attributes = {}) =>
  field(label, h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes }));

/** @type {typeof textField} */
export const numberField = (label, name, attributes = {}) =>
  textField(label, name, { type: "number", min: 0, ...attributes });

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, string>} choices what to show for each value
 */
export function selectField(label, name, choices) {
  const options = Object.entries(choices).map(([value, text]) => h("option", { value }, text));
  return field(label, h("select", { name }, options));
}

/** @type {typeof textField} */
export function checkField(label, name, attributes = {}) {
  const node = field(label, h("input", { name, type: "checkbox", ...attributes }));
  node.classList.add("check");
  return node;
}

/** @param {...(Child | Child[])} fields */
export const fieldGrid = (...fields) => h("div", { class: "fields" }, ...fields);

/** @param {Element} scope */
export const controlsOf = (scope) =>
  /** @type {HTMLInputElement[]} */ ([...scope.querySelectorAll("input[name], select[name]")]);

/**
 * Shows a part of a form, or takes it out of sight, validation and `readValues`.
 * @param {HTMLElement} part
 * @param {boolean} applies
 */
export function showPart(part, applies) {
  part.hidden = !applies;
  for (const control of controlsOf(part)) control.disabled = !applies;
}

/**
 * What the controls hold. Blank ones are left out, so that the server's defaults apply.
 * @param {Element} scope
 */
export function readValues(scope) {
  /** @type {Values} */
  const values = {};
  for (const { name, type, value, checked, disabled } of controlsOf(scope)) {
    if (disabled || value === "" || (type === "radio" && !checked)) continue;
    if (type === "checkbox") values[name] = checked;
    else values[name] = type === "number" ? Number(value) : value;
  }
  return values;
}

/** @type {(values: Values, names: string[]) => Values} */
export const pick = (values, names) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));

/**
 * @param {Element} scope
 * @param {Values} values
 */
export function writeValues(scope, values) {
  for (const control of controlsOf(scope)) {
    if (!(control.name in values)) continue;
    const value = String(values[control.name]);
    if (control.type === "checkbox") control.checked = value === "true";
    else if (control.type === "radio") control.checked = value === control.value;
    else control.value = value;
  }
}

/** @param {HTMLFormElement} form */
export function clearProblem(form) {
  for (const message of form.querySelectorAll(".problem")) message.remove();
  for (const control of controlsOf(form)) {
    if (!control.getAttribute("aria-describedby")?.startsWith("problem-")) continue;
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

/**
 * Puts a message under a control, until `clearProblem`.
 * @param {HTMLElement} control
 * @param {HTMLElement} message
 */
function attach(control, message) {
  message.classList.add("problem");
  message.id = `problem-${++lastId}`;
  control.setAttribute("aria-describedby", message.id);
  control.parentElement?.after(message);
}

/** @type {typeof attach} */
export function markInvalid(control, message) {
  control.setAttribute("aria-invalid", "true");
  attach(control, message);
}

/**
 * Repeats each warning's title under the first control that the warning names.
 * @param {HTMLFormElement} form
 * @param {Warning[]} warnings
 * @param {string} prefix of the controls' names, where the form has a field twice
 */
export function showWarnings(form, warnings, prefix = "") {
  const controls = controlsOf(form).filter((control) => !control.closest("[hidden]"));
  for (const { code, options = [] } of warnings) {
    const [control] = options.flatMap(({ name }) =>
      controls.filter((each) => each.name === prefix + name),
    );
    if (control) attach(control, notice("warning", warningTitle(code)));
  }
}

/**
 * Explains a failure under the control that caused it, or else at the form's end.
 * @param {HTMLFormElement} form
 * @param {Problem} problem
 * @param {HTMLElement} [suspect] the control to blame if the problem names none on show
 */
export function showProblem(form, problem, suspect) {
  const message = notice("error", "", inFormWords(form, problem));
  const name = lastName(problem.field ?? "");
  const control =
    controlsOf(form).find((each) => each.name === name && each.checkVisibility()) ?? suspect;
  if (control) {
    markInvalid(control, message);
    control.focus();
  } else {
    message.classList.add("problem");
    form.append(message);
  }
  message.scrollIntoView({ block: "nearest" });
}

/**
 * A form that runs one submission at a time and shows why one failed.
 * @param {(values: Values) => unknown} submit
 * @param {...(Child | Child[])} content
 */
export function form(submit, ...content) {
  const node = h("form", {}, ...content);
  node.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (node.ariaBusy) return;
    clearProblem(node);
    node.ariaBusy = "true";
    try {
      await submit(readValues(node));
    } catch (error) {
      showProblem(node, asProblem(error));
    } finally {
      node.ariaBusy = null;
    }
  });
  return node;
}
