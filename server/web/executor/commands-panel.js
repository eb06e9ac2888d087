// A control for every command.
/** @import { Actions } from "./actions.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Values } from "../shared/forms.js" */
import { isReadOnly } from "../shared/access.js";
import { configFields, fitCapacity, timeOutField, withCapacity } from "../shared/config-fields.js";
import { h } from "../shared/dom.js";
import * as forms from "../shared/forms.js";
import { button, card } from "../shared/widgets.js";
import { inFormWords } from "../shared/wording.js";
import { ignoreProblem } from "./actions.js";

const { form, fieldGrid, numberField, textField, NAME_RULE } = forms;

/** @type {(title: string, ...content: Child[]) => HTMLDetailsElement} */
const group = (title, ...content) => h("details", {}, h("summary", {}, title), ...content);

/** @param {Actions} actions */
function submitForm(actions) {
  /** @param {Values} values */
  function submit({ copies, taskId, durationSteps, open, waitsFor, interruptible }) {
    const task = {
      taskId,
      ...(open ? { open } : { durationSteps }),
      waitsFor: String(waitsFor ?? "").match(/[^\s,]+/g) ?? undefined,
      ...(!interruptible && { interruptible }),
    };
    if (copies === 1) return actions.command("submitTask", "POST", "/tasks", task);
    const commands = Array.from({ length: Number(copies) }, (_, index) => ({
      op: "submitTask",
      ...task,
      taskId: taskId && `${taskId}-${index + 1}`,
    }));
    return actions.command("submitTask", "POST", "/commands?events=true", { commands });
  }
  const duration = numberField("Duration in steps", "durationSteps", {
    value: 5,
    min: 1,
    required: true,
  });
  const open = forms.checkField("Runs until ended", "open");
  open.addEventListener("change", () => {
    forms.controlsOf(duration)[0].disabled = Boolean(forms.readValues(open).open);
  });
  return form(
    submit,
    fieldGrid(
      duration,
      numberField("How many", "copies", { value: 1, min: 1, max: 1000, required: true }),
      textField("Task id", "taskId", { ...NAME_RULE, placeholder: "automatic" }),
      textField("Waits for", "waitsFor", { placeholder: "other tasks' ids" }),
      open,
      forms.checkField("Interruptible", "interruptible", { checked: true }),
    ),
    h("button", { class: "primary" }, "Submit task"),
  );
}

/** @type {(label: string, verb: string, send: (name: string) => unknown) => HTMLElement} */
const nameForm = (label, verb, send) =>
  form(
    ({ name }) => send(String(name)),
    h(
      "div",
      { class: "inline" },
      textField(label, "name", { ...NAME_RULE, required: true }),
      h("button", {}, verb),
    ),
  );

/** @param {Actions} actions */
const runForm = (actions) =>
  form(
    (values) => actions.step(values),
    fieldGrid(
      numberField("Steps at most", "steps", { value: 100, min: 1 }),
      forms.selectField("Stop early", "until", {
        "": "Never",
        EVENT: "At an event",
        IDLE: "When idle",
        TERMINATED: "When terminated",
      }),
    ),
    h("button", {}, "Run"),
  );

/** @param {Actions} actions */
function retuneGroup(actions) {
  /** @type {Values} */
  let current = {};
  const timeOut = timeOutField();
  // Only what changed is sent: in the JDK, even setting the same core size wakes idle threads.
  const retune = form(
    (values) => {
      const changes = Object.entries(withCapacity(values)).filter(([k, v]) => current[k] !== v);
      return actions.command("configure", "PATCH", "", Object.fromEntries(changes));
    },
    fieldGrid(configFields()),
    timeOut,
    h("button", {}, "Apply"),
  );
  actions.session.onMoment(({ state: { config } }) => {
    /** @type {Values} */
    const next = { ...config };
    const typed = withCapacity(forms.readValues(retune));
    // A setting follows the pool only while the user has not typed over it.
    const followers = Object.keys(next).filter(
      (name) =>
        !(name in current) || (next[name] !== current[name] && typed[name] === current[name]),
    );
    const queueCapacity = config.queueCapacity < 0 ? "" : config.queueCapacity;
    forms.writeValues(retune, forms.pick({ ...next, queueCapacity }, followers));
    current = next;
    fitCapacity(retune, config.model);
    forms.showPart(timeOut, config.model !== "MANUAL");
  });
  return group("Retune", retune);
}

/** @param {Actions["session"]} session */
function whyOff({ cursor, problem }) {
  if (isReadOnly()) return "Needs the full token";
  if (problem?.code === "UNREACHABLE") return "Off until the server answers";
  return cursor ? "Go to Now, or branch" : "";
}

/** @param {Actions} actions */
export function commandsPanel(actions) {
  /** @type {(label: string, op: string, route: string) => HTMLElement} */
  const plain = (label, op, route) =>
    button(label, () => ignoreProblem(actions.command(op, "POST", route)));

  const addThread = nameForm("Thread name", "Add thread", (threadName) =>
    actions.command("addThread", "POST", "/threads", { threadName }),
  );
  const prestart = plain("Prestart core threads", "prestartCoreThreads", "/prestart");
  const cancel = nameForm("Queued task", "Cancel task", (taskId) => actions.cancelTask(taskId));
  const controls = h(
    "fieldset",
    { class: "commands" },
    submitForm(actions),
    addThread,
    group("Run many steps", runForm(actions)),
    retuneGroup(actions),
    group("Cancel a task", cancel),
    h(
      "div",
      { class: "buttons" },
      prestart,
      plain("Shut down", "shutdown", "/shutdown"),
      plain("Shut down now", "shutdownNow", "/shutdown-now"),
    ),
  );
  const why = h("span", { class: "hint" });
  actions.inFormWords = (message) => inFormWords(controls, message);

  const { session } = actions;
  session.onChange(() => {
    const manual = session.present?.config.model === "MANUAL";
    addThread.hidden = !manual;
    prestart.hidden = manual;
    why.textContent = whyOff(session);
    controls.disabled = !session.takesCommands;
  });
  return card("Commands", why, controls);
}
