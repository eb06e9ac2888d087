// The first page: examples to try, the server's executors, and a form for a new one.
/** @import { ViewContext } from "../shared/types.js" */
import { needsFullToken } from "../shared/access.js";
import {
  MODELS,
  configFields,
  fitCapacity,
  timeOutField,
  withCapacity,
} from "../shared/config-fields.js";
import { h } from "../shared/dom.js";
import { EXAMPLES, createExecutor, watchExample } from "../shared/examples.js";
import * as forms from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { card, pageHeading } from "../shared/widgets.js";
import { executorList } from "./executor-list.js";

/**
 * @param {ViewContext} context
 * @param {typeof EXAMPLES[number]} example
 */
function exampleCard(context, example) {
  const { title, description, body } = example;
  const settings = `${body.model} · core ${body.corePoolSize} · max ${body.maximumPoolSize}`;
  return forms.form(
    () => watchExample(context, example),
    h(
      "button",
      { class: "example" },
      h("strong", {}, title),
      h("span", {}, description),
      h("small", {}, h("code", {}, settings), h("b", {}, icon("play"), "Watch")),
    ),
  );
}

/** @type {(href: string, question: string, how: string, action: string) => HTMLElement} */
const questionLink = (href, question, how, action) =>
  h(
    "a",
    { href },
    h("strong", {}, question),
    h("span", {}, how),
    h("b", {}, action, icon("forward")),
  );

/** @param {ViewContext} context */
function creationForm(context) {
  const threadNames = forms.textField("Thread names", "threads", { value: "a, b" });
  const timeOut = timeOutField();
  const form = forms.form(
    ({ id = "", threads: names, ...config }) => {
      const threads = names && String(names).match(/[^\s,]+/g);
      return createExecutor(context, String(id), {
        ...withCapacity(config),
        ...(threads && { threads }),
      });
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
    const model = String(forms.readValues(form).model);
    const manual = model === "MANUAL";
    fitCapacity(form, model);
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
  const creation = card(
    "New executor",
    null,
    needsFullToken(context.signal, creationForm(context)),
  );
  return h(
    "div",
    { class: "stack" },
    pageHeading(
      "Thread pools you can step, rewind and load-test",
      "steppool simulates Java's and Tomcat's thread pools, so you see how yours behaves before " +
        "you deploy it. A step is one tick of its clock, which moves only when you say so.",
    ),
    h(
      "div",
      { class: "questions" },
      questionLink(
        "#/scenarios",
        "Will my service hold?",
        "Load-test a pool with its database and callers. See a retry storm, and cure it.",
        "Run a scenario",
      ),
      questionLink(
        "#/sizing",
        "How many threads?",
        "Describe your traffic or drop a log, and get one pool's size, with settings to copy.",
        "Size a pool",
      ),
    ),
    h("h2", {}, "Or step through what real pools do and few people expect"),
    needsFullToken(
      context.signal,
      h("section", { class: "examples", "aria-label": "Examples" }, examples),
    ),
    h("div", { class: "columns" }, executorList(context), creation),
  );
}
