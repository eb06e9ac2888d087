// The first page: examples to try, the server's executors, and a form for a new one.
/** @import { Visit } from "./types.js" */
import { create } from "./actions.js";
import { MODELS, configFields, timeOutField, withCapacity } from "./config-fields.js";
import { h } from "./dom.js";
import { EXAMPLES, freshId } from "./examples.js";
import { executorList } from "./executor-list.js";
import * as forms from "./forms.js";
import { icon } from "./icons.js";
import { card, pageHeading } from "./widgets.js";

/** @param {typeof EXAMPLES[number]} example */
function exampleCard({ name, title, story, body }) {
  const settings = `${body.model} · core ${body.corePoolSize} · max ${body.maximumPoolSize}`;
  return forms.form(
    () => create(freshId(name), body, "?step=0&play"),
    h(
      "button",
      { class: "example" },
      h("strong", {}, title),
      h("span", {}, story),
      h("small", {}, h("code", {}, settings), h("b", {}, icon("play"), "Watch")),
    ),
  );
}

function creationForm() {
  const threads = forms.textField("Thread names", "threads", { value: "a, b" });
  const timeOut = timeOutField();
  const form = forms.form(
    ({ id = "", threads: names, ...config }) => {
      const threads = names && String(names).match(/[^\s,]+/g);
      return create(String(id), { ...withCapacity(config), ...(threads && { threads }) });
    },
    forms.textField("Name", "id", { ...forms.NAME_RULE, placeholder: "random" }),
    forms.selectField("Model", "model", { ...MODELS, MANUAL: "Manual: you add the threads" }),
    forms.fieldGrid(
      configFields(),
      forms.numberField("Tidying steps", "terminatedHookSteps", { placeholder: 0 }),
    ),
    threads,
    timeOut,
    h("button", { class: "primary" }, icon("plus"), "Create executor"),
  );
  const fitModel = () => {
    const manual = forms.readValues(form).model === "MANUAL";
    forms.showPart(threads, manual);
    forms.showPart(timeOut, !manual);
  };
  forms.writeValues(form, { queueCapacity: 8 });
  form.addEventListener("change", fitModel);
  fitModel();
  return form;
}

/** @param {Visit} visit */
export function homeView(visit) {
  return h(
    "div",
    { class: "stack" },
    pageHeading(
      "Thread pools you can step through",
      "Start with one of six things that real pools do and few people expect, or build your own.",
    ),
    h("section", { class: "examples", "aria-label": "Examples" }, EXAMPLES.map(exampleCard)),
    h("div", { class: "columns" }, executorList(visit), card("New executor", null, creationForm())),
  );
}
