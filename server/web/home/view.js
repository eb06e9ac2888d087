// The first page: examples to try, the server's executors, and a form for a new one.
/** @import { ViewContext } from "../shared/types.js" */
import { curlLine, request } from "../shared/client.js";
import { MODELS, configFields, timeOutField, withCapacity } from "../shared/config-fields.js";
import { h } from "../shared/dom.js";
import { EXAMPLES, freshId } from "../shared/examples.js";
import * as forms from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { card, pageHeading } from "../shared/widgets.js";
import { executorList } from "./executor-list.js";

/**
 * Creates an executor and goes to its page.
 * @param {ViewContext} context
 * @param {string} id if it is empty, the server picks one
 * @param {object} body
 * @param {string} query for the page's address
 */
async function create(context, id, body, query = "") {
  const call = { method: id ? "PUT" : "POST", path: id ? `executors/${id}` : "executors", body };
  const { data } = await request(call);
  const report = { label: "create", outcome: data.id, curl: curlLine(call) };
  context.goTo(`#/executors/${data.id}${query}`, report);
}

/**
 * @param {ViewContext} context
 * @param {typeof EXAMPLES[number]} example
 */
function exampleCard(context, { name, title, description, body }) {
  const settings = `${body.model} · core ${body.corePoolSize} · max ${body.maximumPoolSize}`;
  return forms.form(
    () => create(context, freshId(name), body, "?step=0&play"),
    h(
      "button",
      { class: "example" },
      h("strong", {}, title),
      h("span", {}, description),
      h("small", {}, h("code", {}, settings), h("b", {}, icon("play"), "Watch")),
    ),
  );
}

/** @param {ViewContext} context */
function creationForm(context) {
  const threadNames = forms.textField("Thread names", "threads", { value: "a, b" });
  const timeOut = timeOutField();
  const form = forms.form(
    ({ id = "", threads: names, ...config }) => {
      const threads = names && String(names).match(/[^\s,]+/g);
      return create(context, String(id), { ...withCapacity(config), ...(threads && { threads }) });
    },
    forms.textField("Name", "id", { ...forms.NAME_RULE, placeholder: "random" }),
    forms.selectField("Model", "model", { ...MODELS, MANUAL: "Manual: you add the threads" }),
    forms.fieldGrid(
      configFields(),
      forms.numberField("Tidying steps", "terminatedHookSteps", { placeholder: 0 }),
    ),
    threadNames,
    timeOut,
    h("button", { class: "primary" }, icon("plus"), "Create executor"),
  );
  const fitModel = () => {
    const manual = forms.readValues(form).model === "MANUAL";
    forms.showPart(threadNames, manual);
    forms.showPart(timeOut, !manual);
  };
  forms.writeValues(form, { queueCapacity: 8 });
  form.addEventListener("change", fitModel);
  fitModel();
  return form;
}

/** @param {ViewContext} context */
export function homeView(context) {
  const examples = EXAMPLES.map((example) => exampleCard(context, example));
  const creation = card("New executor", null, creationForm(context));
  return h(
    "div",
    { class: "stack" },
    pageHeading(
      "Thread pools you can step through",
      "Start with one of six things that real pools do and few people expect, or build your own.",
    ),
    h("section", { class: "examples", "aria-label": "Examples" }, examples),
    h("div", { class: "columns" }, executorList(context), creation),
  );
}
