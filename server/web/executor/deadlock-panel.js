// A deadlock: which task waits for which, and the way out.
/** @import { Actions } from "./actions.js" */
/** @import { Session } from "./session.js" */
/** @import { Deadlock, State, Wait } from "../shared/types.js" */
import { fill, h } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { button, card, hint } from "../shared/widgets.js";
import { ignoreProblem } from "./actions.js";
import { taskLink } from "./tasks-panel.js";

const WAITS_SHOWN = 12;

const EXPLANATIONS = {
  CIRCLE: {
    why: "These tasks wait for each other, in a circle.",
    cure: "More threads do not help. Remove one of these waits from the code.",
  },
  STARVATION: {
    why: "Running tasks wait for queued ones, and no thread is left to run those.",
    cure:
      "Give the tasks that are waited for a pool of their own. More threads help only until " +
      "more tasks wait at once.",
  },
};

/**
 * @param {Session} session
 * @param {State} state
 * @param {Wait} wait
 */
function waitItem(session, { threads }, { taskId, threadName, awaitedTaskId }) {
  const isRunning = threads.some((thread) => thread.taskId === awaitedTaskId);
  return h(
    "li",
    {},
    taskLink(session, taskId),
    ` holds ${threadName} and waits for `,
    taskLink(session, awaitedTaskId),
    !isRunning && ", which is queued",
  );
}

/**
 * @param {Actions} actions
 * @param {State} state
 * @param {Deadlock} deadlock
 */
function explanation(actions, state, { kind, taskCount, waits }) {
  const { why, cure } = EXPLANATIONS[kind];
  const items = waits.slice(0, WAITS_SHOWN).map((wait) => waitItem(actions.session, state, wait));
  const { taskId } = waits[0];
  const escape = () => ignoreProblem(actions.completeTask(taskId, true));
  return [
    h("p", {}, why),
    h(
      "ol",
      { class: kind === "CIRCLE" && taskCount === items.length ? "waits circle" : "waits" },
      items,
    ),
    taskCount > items.length && hint(`and ${count(taskCount - items.length)} more`),
    h("p", {}, cure),
    h(
      "div",
      { class: "buttons changes" },
      button(`Get out now: fail ${taskId}`, escape, { "data-once": true }),
    ),
  ];
}

/** @param {Actions} actions */
export function deadlockPanel(actions) {
  const content = h("div", { class: "stack tight" });
  const node = card("Deadlock", null, content);
  node.classList.add("deadlock");
  let shown = "";
  actions.session.onMoment(({ state }) => {
    const { deadlock } = state;
    node.hidden = !deadlock;
    if (!deadlock || shown === JSON.stringify(deadlock)) return;
    shown = JSON.stringify(deadlock);
    fill(content, explanation(actions, state, deadlock));
  });
  return node;
}
