// Every task that was ever submitted: a search, a filter by status, and one task's whole story.
/** @import { Actions } from "./actions.js" */
/** @import { Session } from "./session.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Task } from "../shared/types.js" */
import { request } from "../shared/client.js";
import { fill, h, keyedList } from "../shared/dom.js";
import { capitalized, count, plural } from "../shared/format.js";
import { NAME_RULE } from "../shared/forms.js";
import { asProblem } from "../shared/problem.js";
import { button, card, hint, iconButton, table } from "../shared/widgets.js";
import { ignoreProblem } from "./actions.js";
import { inWords } from "./outcome.js";

const PAGE_SIZE = 10;
const QUIET = { asksForToken: false }; // the session asks, and a second dialog would nag
const COLUMNS = ["Task", "Status", "Submitted", "Started", "Ended", "Thread"];
const STATUSES = [
  ...["QUEUED", "RUNNING", "COMPLETED", "FAILED", "INTERRUPTED", "REJECTED"],
  ...["DISCARDED", "DROPPED", "CALLER_RAN", "CANCELLED", "DRAINED"],
];

/** @type {Record<string, string>} */
const WHY = {
  DROPPED: "A newer task pushed it out of the full queue.",
  DRAINED: "Shut down now took it out of the queue.",
  INTERRUPTED: "Shut down now interrupted it.",
};

/**
 * A task's id, which opens its story.
 * @param {Session} session
 * @param {string} taskId
 */
export const taskLink = (session, taskId) =>
  button(h("code", {}, taskId), () => session.select(taskId), { class: "link", title: taskId });

/**
 * @param {Session} session
 * @param {string[]} ids
 * @param {number} limit how many are named
 */
export function taskLinks(session, ids, limit = 3) {
  const links = ids.slice(0, limit).flatMap((id) => [", ", taskLink(session, id)]);
  return [...links.slice(1), ids.length > limit && ` and ${count(ids.length - limit)} more`];
}

/**
 * @param {Actions} actions
 * @param {string} taskId a running task's
 */
export const endButtons = (actions, taskId) =>
  ["Complete", "Fail"].map((verb) =>
    button(verb, () => ignoreProblem(actions.completeTask(taskId, verb === "Fail")), {
      class: "changes",
      "aria-label": `${verb} ${taskId}`,
      "data-once": true,
    }),
  );

/**
 * @param {Session} session
 * @param {Task} task
 */
function waits(session, { waitsFor, waitingFor }) {
  const ids = waitingFor ?? waitsFor;
  const lead = waitingFor ? "It waits for " : "It was set to wait for ";
  return ids && h("p", {}, lead, taskLinks(session, ids, Infinity), ".");
}

/**
 * @param {Session} session
 * @param {Task} task
 */
function story(session, { submittedAt, startedAt, endedAt, threadName, status }) {
  const at = (/** @type {number} */ step) =>
    button(`step ${count(step)}`, () => session.seek({ atStep: step }), { class: "link" });
  const parts = ["Submitted at ", at(submittedAt)];
  if (startedAt !== null) {
    const wait =
      startedAt > submittedAt ? ` waited ${plural(startedAt - submittedAt, "step")},` : "";
    parts.push(`,${wait} started on ${threadName} at `, at(startedAt));
  }
  if (endedAt !== null) parts.push(`, ${inWords(status)} at `, at(endedAt));
  return h("p", {}, parts, ".");
}

/**
 * @param {Session} session
 * @param {string} [status]
 */
const taskHeader = (session, status) =>
  h(
    "header",
    {},
    h("h3", {}, h("code", {}, session.selected), status && `: ${inWords(status)}`),
    iconButton("close", "Close this task", () => session.select(null)),
  );

/**
 * @param {Actions} actions
 * @param {Task} task
 */
function taskDetails(actions, task) {
  const { taskId, status, rejection } = task;
  const { session } = actions;
  const cancel = () => ignoreProblem(actions.cancelTask(taskId));
  return [
    taskHeader(session, status),
    story(session, task),
    waits(session, task),
    h("p", {}, rejection?.detail ?? WHY[status]),
    h(
      "div",
      { class: "buttons changes" },
      status === "QUEUED" && button("Cancel it", cancel),
      status === "RUNNING" && endButtons(actions, taskId),
    ),
  ];
}

/**
 * Runs a read whenever `key` has changed, one at a time, so that a busy executor cannot pile them up.
 * @param {() => string} key
 * @param {() => Promise<void>} read
 * @param {(message: string) => void} onProblem
 */
function reader(key, read, onProblem) {
  let done = "";
  let reading = false;
  return async () => {
    if (reading) return;
    reading = true;
    while (done !== key()) {
      done = key();
      await read().catch((error) => onProblem(asProblem(error).message));
    }
    reading = false;
  };
}

/** @param {Session} session what a task's record depends on */
const revision = ({ present, problem }) => `${present?.lastSeq} ${present?.version} ${!problem}`;

/** @param {Actions} actions */
function selectedTask(actions) {
  const { session } = actions;
  const node = h("section", { class: "task", "aria-label": "Task", tabindex: -1, hidden: true });
  let shown = "";
  let opened = session.selected;
  /** @type {(key: string, content: Child[]) => void} */
  function show(key, content) {
    if (key !== shown) fill(node, content);
    if (opened !== session.selected) node.focus();
    [shown, opened] = [key, session.selected];
  }
  const update = reader(
    () => `${session.selected} ${revision(session)}`,
    async () => {
      const { selected, path, signal } = session;
      node.hidden = !selected;
      if (!selected || session.ended) return;
      const { data } = await request({ path: `${path}/tasks/${selected}`, ...QUIET }, signal);
      if (selected === session.selected) show(JSON.stringify(data), taskDetails(actions, data));
    },
    (message) => show(message, [taskHeader(session), hint(message)]),
  );
  session.onChange(() => {
    if (!session.selected) opened = null;
    if (session.moment) update();
  });
  return node;
}

/**
 * @param {Session} session
 * @param {Task} task
 */
function row(session, { taskId }) {
  const cells = COLUMNS.slice(1).map(() => h("td"));
  const update = (/** @type {Task} */ { status, submittedAt, startedAt, endedAt, threadName }) =>
    [
      h("span", { class: `event ${status}` }, capitalized(inWords(status))),
      ...[submittedAt, startedAt, endedAt].map((step) => (step === null ? "" : count(step))),
      h("code", {}, threadName),
    ].forEach((content, index) => fill(cells[index], content));
  return { node: h("tr", {}, h("th", { scope: "row" }, taskLink(session, taskId)), cells), update };
}

/** @param {() => void} onChange */
function filters(onChange) {
  const search = h("input", {
    ...NAME_RULE,
    type: "search",
    placeholder: "Part of an id…",
    "aria-label": "Find a task",
    oninput: onChange,
  });
  const status = h(
    "select",
    { "aria-label": "Status", onchange: onChange },
    h("option", { value: "" }, "Any status"),
    STATUSES.map((value) => h("option", { value }, capitalized(inWords(value)))),
  );
  return { search, status };
}

/** @param {Actions} actions */
export function tasksPanel(actions) {
  const { session } = actions;
  /** @type {string[]} the id after which each page past the first starts */
  let trail = [];
  let nextId = "";
  const turnTo = (/** @type {string[]} */ pages) => {
    trail = pages;
    update();
  };
  const { search, status } = filters(() => turnTo([]));
  const previous = iconButton("back", "Earlier tasks", () => turnTo(trail.slice(0, -1)));
  const next = iconButton("forward", "Later tasks", () => turnTo([...trail, nextId]));
  const body = h("tbody");
  const list = table("Task list", COLUMNS, body);
  const showRows = keyedList(
    body,
    (/** @type {Task} */ t) => t.taskId,
    (t) => row(session, t),
  );
  const none = hint();
  const ofPresent = hint("These are the tasks as they stand now, not at the moment on show.");

  async function read() {
    if (session.ended) return;
    const contains = search.value || undefined;
    const query = {
      contains,
      status: status.value || undefined,
      after: trail.at(-1),
      limit: PAGE_SIZE,
    };
    const { data } = search.validity.valid
      ? await request({ path: `${session.path}/tasks`, query, ...QUIET }, session.signal)
      : { data: { tasks: [], next: null } };
    showRows(data.tasks);
    nextId = data.next;
    previous.disabled = trail.length === 0;
    next.disabled = !data.next;
    list.hidden = data.tasks.length === 0;
    none.hidden = !list.hidden;
    none.textContent = contains || query.status ? "No task matches." : "None has been submitted.";
  }
  const key = () => `${search.value} ${status.value} ${trail.at(-1)} ${revision(session)}`;
  const update = reader(key, read, (message) => {
    list.hidden = true;
    none.hidden = false;
    none.textContent = message;
  });
  session.onChange(() => {
    ofPresent.hidden = session.cursor === null;
    if (session.moment) update();
  });
  const pager = h("div", { class: "pager" }, previous, next);
  const node = card("Tasks", [search, status, pager], ofPresent, selectedTask(actions), list, none);
  node.classList.add("tasks");
  return node;
}
